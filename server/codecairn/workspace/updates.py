"""Asks GitHub for the latest release, only when called. Nothing is installed."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import Literal

from msgspec import Struct

from codecairn import __version__
from codecairn.base.errors import SourceUnavailable
from codecairn.base.results import Result
from codecairn.knowledge.settings import KnowledgeSettings

Status = Literal[
    "up_to_date", "update_available", "not_configured", "no_release", "rate_limited", "unreachable"
]

_TIMEOUT_SECONDS = 10


class UpdateCheck(Result, frozen=True, kw_only=True):
    status: Status
    message: str
    current_version: str
    latest_version: str = ""
    url: str = ""


class _Release(Struct):
    tag_name: str
    html_url: str = ""


def check_update(environment: Mapping[str, str], settings: KnowledgeSettings) -> UpdateCheck:
    """Every outcome is an answer, not an error. No token is sent."""
    from codecairn.knowledge.sync.remotes.base import RateLimited
    from codecairn.knowledge.sync.remotes.github_api import (
        Api,
        Refused,
        decoded,
        repo_named,
        text_of,
    )

    repo = repo_named(environment.get("CODECAIRN_UPDATE_REPO", ""))
    if not repo:
        advice = "Set CODECAIRN_UPDATE_REPO to the owner/name of a GitHub repository"
        return _answer("not_configured", f"{advice} to check its releases.")
    url = f"{settings.github_api}/repos/{repo}/releases/latest"
    api = Api(replace(settings, github_token=""), _TIMEOUT_SECONDS)
    try:
        with closing(api), api.request("GET", url, {}) as response:
            release = decoded(text_of(response), _Release)
    except RateLimited as limit:
        minutes = math.ceil((limit.retry_at - time.time()) / 60)
        when = f"{minutes} minutes" if minutes > 1 else "a minute"
        return _answer("rate_limited", f"GitHub's rate limit is used up. Try again in {when}.")
    except SourceUnavailable as error:
        if isinstance(error, Refused) and error.status == 404:
            return _answer("no_release", f"{repo} has no published release, or is not public.")
        return _answer("unreachable", f"No release could be read: {error.what}. Try again later.")
    return _compared(release.tag_name[:100], release.html_url[:500])


def _compared(tag: str, url: str) -> UpdateCheck:
    from packaging.version import InvalidVersion, Version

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


def _answer(status: Status, message: str) -> UpdateCheck:
    return UpdateCheck(status=status, message=message, current_version=__version__)
