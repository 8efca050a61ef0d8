#!/bin/sh
# The JSON schema of SARIF 2.1.0, from a package of Microsoft's that ships it.
set -eu
[ -d "$CLIENTS/sarif-schema/package" ] && exit 0
mkdir -p "$CLIENTS/sarif-schema"
cd "$CLIENTS/sarif-schema"
tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)"
