#!/bin/sh
# Neovim from conda-forge: distributions often carry one too old for its present LSP client.
set -eu
[ -x "$CLIENTS/neovim/bin/nvim" ] && exit 0
command -v micromamba >/dev/null || {
    echo "Neovim is installed with micromamba, which is not on PATH." >&2
    exit 1
}
micromamba create --quiet --yes --prefix "$CLIENTS/neovim" --channel conda-forge 'nvim>=0.11'
