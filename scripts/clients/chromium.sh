#!/bin/sh
# Debian's Chromium, which the browser tests drive through Playwright, and a font for Chinese.
set -eu

if command -v chromium >/dev/null 2>&1 || [ -n "${CHROMIUM:-}" ]; then
    exit 0
fi
if ! command -v apt-get >/dev/null 2>&1; then
    echo "Chromium is not on PATH. Install it, or set CHROMIUM to a Chromium or Chrome program." >&2
    exit 1
fi

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

as_root apt-get update -qq
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    -o DPkg::Lock::Timeout=120 chromium fonts-dejavu-core fonts-wqy-microhei
