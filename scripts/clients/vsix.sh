#!/bin/sh
# Our own extension, built anew each time so that the tests see the present code.
set -eu
scripts/build-vsix "$CLIENTS/vsix/codecairn.vsix"

# The test of the extension's offer to install its wheel runs offline, from uv's cache.
packed=editor-client/dist/server
uv venv --quiet --clear --no-project --python ">=3.11" "$CLIENTS/vsix/trial"
uv --no-config pip install --quiet --python "$CLIENTS/vsix/trial" \
    --constraint "$packed/constraints.txt" "$packed"/*.whl
rm -rf "$CLIENTS/vsix/trial"
uv cache dir > "$CLIENTS/vsix/uv-cache.txt"
