#!/bin/sh
# testigo-recall's own MCP server, in its own environment: it needs version 1 of the MCP SDK.
set -eu
[ -x "$CLIENTS/testigo-recall/bin/testigo-recall-mcp" ] && exit 0
uv venv --quiet --clear --no-project "$CLIENTS/testigo-recall"
uv --no-config pip install --quiet --python "$CLIENTS/testigo-recall" testigo-recall-mcp==0.5.7
