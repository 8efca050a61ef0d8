"""Requests to GitHub's API: who is given the token, and what each failure means."""

import re
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from codecairn import __version__
from codecairn.base.errors import SourceUnavailable
from codecairn.base.wording import one_line, shortened
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.knowledge.sync.remotes.base import (
    Passing,
    RateLimited,
    may_use_system_proxy,
    protects_secrets,
    proxy_for,
    retry_after,
    silence_http_libraries,
)

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

_MAX_JSON_BYTES = 32 << 20
_REPO = re.compile(r"(?:https?://[^/@]+/)?(\w[\w.-]*/\.?[\w-][\w.-]*?)(?:\.git)?/?", re.ASCII)


class Refused(SourceUnavailable):
    def __init__(self, status: int, reason: str, next_step: str) -> None:
        super().__init__(f"GitHub answered {status}{f' ({reason})' if reason else ''}", next_step)
        self.status = status
        self.reason = reason


class _Cause(Struct):
    field: str = ""
    code: str = ""
    message: str = ""


class _Complaint(Struct):
    message: str = ""
    errors: list[_Cause | str] = []


def repo_named(text: str) -> str:
    """The `owner/name` in a setting, which may also be the repository's address; else ""."""
    return named[1] if (named := _REPO.fullmatch(text.strip())) else ""


class Api:
    def __init__(self, settings: KnowledgeSettings, timeout: float = 60) -> None:
        self._settings = settings
        self._timeout = timeout
        self._client: httpx2.Client | None = None

    @contextmanager
    def request(
        self, method: str, url: str, headers: dict[str, str], **body: Any
    ) -> Iterator["httpx2.Response"]:
        """The client follows redirects, and drops `Authorization` when the origin changes."""
        import httpx2

        try:
            if urlsplit(url)[:2] == urlsplit(self._settings.github_api)[:2]:
                headers = headers | self.authorization(url)
            with self._connected().stream(method, url, headers=headers, **body) as response:
                self._check(response)
                yield response
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, ValueError):
            raise SourceUnavailable(
                "an address for GitHub is not a URL", "Check GITHUB_API_URL."
            ) from None
        except httpx2.HTTPError as error:
            # The library's own words can quote a header or a signed address.
            raise Passing(
                f"the request to GitHub failed ({type(error).__name__})",
                "Check the network, GITHUB_API_URL and CODECAIRN_CA_BUNDLE.",
            ) from None

    def authorization(self, url: str) -> dict[str, str]:
        if not self._settings.github_token:
            return {}
        if not re.fullmatch(r"[!-~]+", self._settings.github_token):
            raise SourceUnavailable("the token has stray characters", "Set GITHUB_TOKEN again.")
        if not protects_secrets(url):
            raise SourceUnavailable(
                "a token is never sent without HTTPS", "Give GITHUB_API_URL an https address."
            )
        return {"Authorization": f"Bearer {self._settings.github_token}"}

    def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            client.close()

    def _check(self, response: "httpx2.Response") -> None:
        status, headers = response.status_code, response.headers
        if status < 300 or status == 304:
            return
        if status >= 500:
            raise Passing(f"GitHub answered {status}", "Try again later.")
        if status in (403, 429):
            if (seconds := retry_after(headers)) is not None:
                raise RateLimited("GitHub", seconds)
            if headers.get("x-ratelimit-remaining") == "0":
                reset = headers.get("x-ratelimit-reset", "")
                raise RateLimited("GitHub", int(reset) - time.time() if reset.isdecimal() else 60)
        reason = self._reason(response)
        if status == 429 or (status == 403 and "rate limit" in reason.lower()):
            raise RateLimited("GitHub", 60)
        if status == 422:
            advice = "Check the repository's rules for tags and releases, or use another tag."
        elif response.request.method != "GET":
            advice = "Publishing needs a GITHUB_TOKEN with write access to Contents."
        elif status == 404:
            advice = (
                f"Check that the release `{self._settings.release_tag}` exists; a private "
                "repository needs a GITHUB_TOKEN with read access to Contents."
            )
        else:
            advice = "Check that GITHUB_TOKEN is valid and has read access to Contents."
        raise Refused(status, reason, advice)

    def _reason(self, response: "httpx2.Response") -> str:
        """GitHub's own words for a refusal, without the token or an address that they may quote."""
        try:
            complaint = decoded(text_of(response), _Complaint)
        except SourceUnavailable:
            return ""
        causes = (
            cause if isinstance(cause, str) else cause.message or f"{cause.field} {cause.code}"
            for cause in complaint.errors
        )
        words = one_line("; ".join(filter(None, [complaint.message, *causes]))).split(" ")
        token = self._settings.github_token
        safe = (w for w in words if w.isprintable() and "=" not in w and not (token and token in w))
        return shortened(" ".join(safe), 300)

    def _connected(self) -> "httpx2.Client":
        import httpx2

        if self._client is None:
            silence_http_libraries()
            bundle = self._settings.ca_bundle
            try:
                verify = ssl.create_default_context(cafile=bundle) if bundle else True
            except OSError as error:
                raise SourceUnavailable(
                    f"{bundle} holds no certificates", "Correct CODECAIRN_CA_BUNDLE."
                ) from error
            self._client = httpx2.Client(
                follow_redirects=True,
                timeout=httpx2.Timeout(self._timeout, connect=10),
                verify=verify,
                proxy=proxy_for(self._settings.github_api, self._settings.proxies),
                trust_env=may_use_system_proxy(),
                headers={
                    "Accept": "application/vnd.github+json",
                    "User-Agent": f"codecairn/{__version__}",
                    "X-GitHub-Api-Version": "2022-11-28",
                },
            )
        return self._client


def text_of(response: "httpx2.Response") -> str:
    body = bytearray()
    for chunk in response.iter_bytes(1 << 16):
        body += chunk
        if len(body) > _MAX_JSON_BYTES:
            raise SourceUnavailable("GitHub's answer is too long", "Check GITHUB_API_URL.")
    return body.decode(errors="replace")


def decoded(text: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SourceUnavailable(
            "the answer is not one of GitHub's API", "Check GITHUB_API_URL and any proxy."
        ) from error
