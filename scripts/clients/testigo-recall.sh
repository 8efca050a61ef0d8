#!/bin/sh
# testigo-recall's own MCP server, in its own environment: it needs version 1 of the MCP SDK.
set -eu
[ -x "$CLIENTS/testigo-recall/bin/testigo-recall-mcp" ] && exit 0
rm -rf "$CLIENTS/testigo-recall"
if command -v uv >/dev/null; then
    uv venv --quiet "$CLIENTS/testigo-recall"
    uv pip install --quiet --python "$CLIENTS/testigo-recall" testigo-recall-mcp==0.5.7
else
    python3 -m venv "$CLIENTS/testigo-recall"
    "$CLIENTS/testigo-recall/bin/pip" install --quiet testigo-recall-mcp==0.5.7
fi
