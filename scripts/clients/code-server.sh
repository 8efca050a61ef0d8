#!/bin/sh
# VS Code as a web server, from conda-forge, with the Node that it needs.
set -eu
[ -x "$CLIENTS/code-server/bin/code-server" ] && exit 0
command -v micromamba >/dev/null || {
    echo "code-server is installed with micromamba, which is not on PATH." >&2
    exit 1
}
micromamba create --quiet --yes --prefix "$CLIENTS/code-server" --channel conda-forge code-server=4.114.0
