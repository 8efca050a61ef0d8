#!/bin/sh
# Microsoft's emulator of Azure Storage. Later releases ask for a newer Node than 20.
set -eu
[ -x "$CLIENTS/azurite/node_modules/.bin/azurite-blob" ] && exit 0
npm install --prefix "$CLIENTS/azurite" --no-audit --no-fund --ignore-scripts azurite@3.35.0
