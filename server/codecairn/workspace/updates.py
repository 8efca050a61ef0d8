"""Asks GitHub for the latest release, only when called. Nothing is installed."""

import json
import re
import time
from collections.abc import Mapping
from typing import Any, Literal

from packaging.version import InvalidVersion, Version

from codecairn import __version__
from codecairn.base.results import Result

Status = Literal[
    "up_to_date", "update_available", "not_configured", "no_release", "rate_limited", "unreachable"
]

_TIMEOUT_SECONDS = 10
_MAX_REPLY_BYTES = 2 * 1024 * 1024
_REPO = re.compile(r"(?:https?://[^/]+/)?([\w-][\w.-]*/(?!\.+$)[\w.-]+?)(?:\.git)?/?", re.ASCII)


class UpdateCheck(Result, frozen=True, kw_only=True):
    status: Status
    message: str
    current_version: str
    latest_version: str = ""
    url: str = ""


def check_update(environment: Mapping[str, str]) -> UpdateCheck:
    """Every outcome is an answer, not an error. No token is sent."""
    named = _REPO.fullmatch(environment.get("CODECAIRN_UPDATE_REPO", "").strip())
    if named is None:
        advice = "Set CODECAIRN_UPDATE_REPO to the owner/name of a GitHub repository"
        return _answer("not_configured", f"{advice} to check its releases.")
    repo = named[1]
    api = environment.get("GITHUB_API_URL", "").strip().rstrip("/") or "https://api.github.com"
    import httpx2

    try:
        status, headers, body = _get(f"{api}/repos/{repo}/releases/latest")
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        cause = type(error).__name__
        return _answer("unreachable", f"GitHub could not be reached ({cause}). Try again later.")
    limited = headers.get("x-ratelimit-remaining") == "0" or "retry-after" in headers
    if status == 429 or (status == 403 and limited):
        return _answer(
            "rate_limited", f"GitHub's rate limit is used up. Try again {_when(headers)}."
        )
    if status == 404:
        return _answer("no_release", f"{repo} has no published release, or is not public.")
    release = _release(body) if status == 200 else {}
    if not isinstance(tag := release.get("tag_name"), str):
        return _answer("unreachable", f"GitHub's answer (HTTP {status}) named no release.")
    return _compared(tag[:100], str(release.get("html_url") or "")[:500])


def _compared(tag: str, url: str) -> UpdateCheck:
    try:
        latest = Version(re.sub(r"^\D*", "", tag))
    except InvalidVersion:
        return _answer("no_release", f"The latest release, {tag!r}, has no version number.")
    newer = latest > Version(__version__)
    return UpdateCheck(
        status="update_available" if newer else "up_to_date",
        message=f"This is {__version__}, and the latest release is {latest}.",
        current_version=__version__,
        latest_version=str(latest),
        url=url,
    )


def _get(url: str) -> tuple[int, Mapping[str, str], bytes]:
    import httpx2

    headers = {"Accept": "application/vnd.github+json", "User-Agent": f"codecairn/{__version__}"}
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    body = b""
    with httpx2.stream(
        "GET", url, headers=headers, timeout=_TIMEOUT_SECONDS, follow_redirects=True
    ) as reply:
        for chunk in reply.iter_bytes():
            body += chunk
            if len(body) > _MAX_REPLY_BYTES or time.monotonic() > deadline:
                raise TimeoutError
    return reply.status_code, reply.headers, body


def _release(body: bytes) -> dict[str, Any]:
    try:
        release = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return release if isinstance(release, dict) else {}


def _when(headers: Mapping[str, str]) -> str:
    try:
        seconds = int(headers.get("retry-after") or int(headers["x-ratelimit-reset"]) - time.time())
    except (KeyError, ValueError, OverflowError):
        return "later"
    minutes = -(-seconds // 60)
    return f"in {minutes} minutes" if minutes > 1 else "in a minute"


def _answer(status: Status, message: str) -> UpdateCheck:
    return UpdateCheck(status=status, message=message, current_version=__version__)
