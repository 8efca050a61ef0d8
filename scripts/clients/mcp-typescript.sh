#!/bin/sh
# The MCP Inspector and the TypeScript SDK. Unpinned, Node 20 would get a far older Inspector.
set -eu
[ -x "$CLIENTS/mcp-typescript/node_modules/.bin/mcp-inspector" ] && exit 0
npm install --prefix "$CLIENTS/mcp-typescript" --no-audit --no-fund --ignore-scripts \
    @modelcontextprotocol/inspector@2.12.0 @modelcontextprotocol/sdk@1.32.3
