#!/bin/sh
# Claude Code's command line, which the tests run against a mock model.
set -eu
[ -x "$CLIENTS/claude-code/node_modules/.bin/claude" ] && exit 0
npm install --prefix "$CLIENTS/claude-code" --no-audit --no-fund @anthropic-ai/claude-code@2.1.358
