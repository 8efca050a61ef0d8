"""The assets of one GitHub release."""

import hashlib
import logging
import re
import secrets
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote, urljoin, urlsplit

import msgspec
from msgspec import Struct

from codecairn import __version__
from codecairn.knowledge.remotes.base import (
    Page,
    Passing,
    RateLimited,
    Remote,
    RemoteFile,
    conflict,
    cut_short,
    is_knowledge_name,
    protects_secrets,
    retry_after,
)
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.model.errors import SourceUnavailable

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

_PAGE_SIZE = 100
_MAX_PAGES = 1000
_MAX_JSON_BYTES = 32 << 20
_REPO = re.compile(r"(?:https://github\.com/)?(\w[\w.-]*/\.?[\w-][\w.-]*?)(?:\.git)?/?", re.ASCII)
# The names that a file has while it is being replaced. Neither ends in `.db`.
_SET_ASIDE = re.compile(r"(.+)\.\d+\.previous")
_DRAFT = re.compile(r"(.+)\.(\d+)-[0-9a-f]+\.upload")
_ABANDONED_SECONDS = 3600


class _Refused(SourceUnavailable):
    def __init__(self, status: int, what: str, next_step: str) -> None:
        super().__init__(what, next_step)
        self.status = status


class _Release(Struct):
    id: int
    upload_url: str = ""


class _Asset(Struct):
    id: int
    name: str
    url: str
    size: int
    state: str = "uploaded"
    updated_at: str = ""
    digest: str | None = None


class GitHubRelease(Remote):
    kind = "github"

    def __init__(self, repo: str, settings: KnowledgeSettings) -> None:
        super().__init__()
        named = _REPO.fullmatch(repo)
        self._repo = named[1] if named else ""
        self._settings = settings
        self._base = f"{settings.github_api}/repos/{self._repo}"
        self._client: httpx2.Client | None = None
        # A mistyped entry could be a pasted address with a token in it.
        self.label = f"github:{self._repo or repo.rpartition('@')[2][:100]}"
        self.address = f"{self._base.lower()}@{settings.release_tag}"
        self.credential = settings.github_token

    def files(self, pages: dict[str, Page]) -> list[RemoteFile]:
        current = _current(self._assets(self._release(pages), pages))
        return [_file(name, asset) for name, asset in current.items() if is_knowledge_name(name)]

    def find(self, name: str) -> RemoteFile | None:
        name = _asset_name(name)
        release = self._release_if_any()
        asset = _current(self._assets(release, {})).get(name) if release else None
        return _file(name, asset) if asset else None

    def download(self, file: RemoteFile, target: Path) -> None:
        self.persisting(lambda: self._download(file, target))

    def upload(self, name: str, source: Path, replacing: RemoteFile | None) -> None:
        """GitHub cannot overwrite an asset, so the new one goes up under another name first.

        Renaming the old asset by its id, and the new one to a name that must be free, both fail
        if another publisher came between, which makes the swap conditional.
        """
        name = _asset_name(name)
        release = self._release_if_any() or self._create_release()
        draft = self.persisting(lambda: self._upload_draft(release, name, source))
        old = None
        try:
            assets = self._assets(release, {})
            found = _current(assets).get(name)
            if (found.url if found else None) != (replacing.address if replacing else None):
                raise conflict(name)
            for asset in assets:
                if asset.name == name and asset.state != "uploaded":
                    self._delete(asset)
            if old := found:
                self._rename(old, f"{name}.{old.id}.previous")
            self._rename(draft, name)
        except SourceUnavailable:
            if old is not None:
                with suppress(SourceUnavailable):
                    self._rename(old, name)
            # The last rename may have happened although its answer was lost.
            with suppress(SourceUnavailable):
                if self._json("GET", draft.url, _Asset).name != name:
                    self._delete(draft)
            raise
        for asset in assets:
            if asset is old or _is_left_over(asset, name):
                self._delete(asset)

    def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            client.close()

    def _release(self, pages: dict[str, Page]) -> _Release:
        if not self._repo:
            raise SourceUnavailable("that is not a repository", "Write it as owner/repo.")
        url = f"{self._base}/releases/tags/{quote(self._settings.release_tag, safe='')}"
        return _decoded(self._page(url, pages).body, _Release)

    def _release_if_any(self) -> _Release | None:
        try:
            return self._release({})
        except _Refused as refusal:
            if refusal.status != 404:
                raise
            return None

    def _create_release(self) -> _Release:
        tag = self._settings.release_tag
        wanted = {"tag_name": tag, "name": tag, "make_latest": "false"}
        try:
            return self._json("POST", f"{self._base}/releases", _Release, json=wanted)
        except _Refused as refusal:
            if refusal.status == 422 and (made_meanwhile := self._release_if_any()):
                return made_meanwhile
            raise

    def _assets(self, release: _Release, pages: dict[str, Page]) -> list[_Asset]:
        assets: list[_Asset] = []
        url = f"{self._base}/releases/{release.id}/assets?per_page={_PAGE_SIZE}"
        seen: set[str] = set()
        while url:
            if url in seen or len(seen) >= _MAX_PAGES:
                raise SourceUnavailable("the list of assets never ends", "Check GITHUB_API_URL.")
            seen.add(url)
            page = self._page(url, pages)
            listed = _decoded(page.body, list[_Asset])
            if len(listed) >= _PAGE_SIZE and not page.next_url:
                # A full last page keeps its ETag when another comes to follow it.
                del pages[url]
            assets += listed
            url = page.next_url
        return assets

    def _page(self, url: str, pages: dict[str, Page]) -> Page:
        def fetch() -> Page:
            known = pages.get(url)
            headers = {"If-None-Match": known.etag} if known and known.etag else {}
            with self._request("GET", url, headers) as response:
                link = response.links.get("next", {}).get("url")
                next_url = urljoin(str(response.url), link) if link else ""
                if known and response.status_code == 304:
                    return Page(known.etag, known.body, next_url or known.next_url)
                return Page(response.headers.get("etag", ""), _text(response), next_url)

        pages[url] = self.persisting(fetch)
        return pages[url]

    def _download(self, file: RemoteFile, target: Path) -> None:
        digest = hashlib.sha256()
        received = 0
        accept = {"Accept": "application/octet-stream"}
        try:
            with self._request("GET", file.address, accept) as response, target.open("wb") as out:
                for chunk in response.iter_bytes(1 << 16):
                    self.check_cancelled()
                    received += len(chunk)
                    if received > file.size:
                        break
                    digest.update(chunk)
                    out.write(chunk)
        except _Refused as refusal:
            if refusal.status == 404:
                raise conflict(file.name) from None
            raise
        if received != file.size:
            raise cut_short(file.name, received, file.size)
        if file.sha256 and file.sha256 != digest.hexdigest():
            raise Passing(f"{file.name} does not match its published checksum", "Try again.")

    def _upload_draft(self, release: _Release, name: str, source: Path) -> _Asset:
        draft = f"{name}.{int(time.time())}-{secrets.token_hex(4)}.upload"
        url = f"{release.upload_url.partition('{')[0]}?name={quote(draft)}"
        # Uploads have a host of their own, which the API has just named.
        headers = {"Content-Type": "application/octet-stream", **self._authorization(url)}
        data = source.read_bytes()
        try:
            with self._request("POST", url, headers, content=data) as response:
                asset = _decoded(_text(response), _Asset)
            if asset.size != len(data):
                raise cut_short(name, asset.size, len(data))
        except Passing:
            # A failed upload can leave an empty asset behind.
            with suppress(SourceUnavailable):
                for left in self._assets(release, {}):
                    if left.name == draft:
                        self._delete(left)
            raise
        return asset

    def _rename(self, asset: _Asset, name: str) -> None:
        try:
            self._json("PATCH", asset.url, _Asset, json={"name": name})
        except _Refused as refusal:
            if refusal.status in (404, 422):
                raise conflict(name) from None
            raise

    def _delete(self, asset: _Asset) -> None:
        """What cannot be deleted now is harmless, and the next upload clears it away."""
        with suppress(SourceUnavailable), self._request("DELETE", asset.url, {}):
            pass

    def _json(self, method: str, url: str, shape: type[T], **body: Any) -> T:
        def send() -> T:
            with self._request(method, url, {}, **body) as response:
                return _decoded(_text(response), shape)

        return self.persisting(send)

    @contextmanager
    def _request(
        self, method: str, url: str, headers: dict[str, str], **body: Any
    ) -> Iterator["httpx2.Response"]:
        """The client follows redirects, and drops `Authorization` when the origin changes."""
        import httpx2

        try:
            if urlsplit(url)[:2] == urlsplit(self._base)[:2]:
                headers = headers | self._authorization(url)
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

    def _authorization(self, url: str) -> dict[str, str]:
        if not self.credential:
            return {}
        if not re.fullmatch(r"[!-~]+", self.credential):
            raise SourceUnavailable("the token has stray characters", "Set GITHUB_TOKEN again.")
        if not protects_secrets(url):
            raise SourceUnavailable(
                "a token is never sent without HTTPS", "Give GITHUB_API_URL an https address."
            )
        return {"Authorization": f"Bearer {self.credential}"}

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
            if status == 429 or "rate limit" in _text(response).lower():
                raise RateLimited("GitHub", 60)
        if response.request.method != "GET":
            advice = "Publishing needs a GITHUB_TOKEN with write access to Contents."
        elif status == 404:
            advice = (
                f"Check that the release `{self._settings.release_tag}` exists; a private "
                "repository needs a GITHUB_TOKEN with read access to Contents."
            )
        else:
            advice = "Check that GITHUB_TOKEN is valid and has read access to Contents."
        raise _Refused(status, f"GitHub answered {status}", advice)

    def _connected(self) -> "httpx2.Client":
        import httpx2

        if self._client is None:
            # At INFO it logs each address, and that of a download is signed.
            logging.getLogger("httpx2").setLevel(logging.WARNING)
            bundle = self._settings.ca_bundle
            try:
                verify = ssl.create_default_context(cafile=bundle) if bundle else True
            except OSError as error:
                raise SourceUnavailable(
                    f"{bundle} holds no certificates", "Correct CODECAIRN_CA_BUNDLE."
                ) from error
            self._client = httpx2.Client(
                follow_redirects=True,
                timeout=httpx2.Timeout(60, connect=10),
                verify=verify,
                headers={
                    "Accept": "application/vnd.github+json",
                    "User-Agent": f"codecairn/{__version__}",
                    "X-GitHub-Api-Version": "2022-11-28",
                },
            )
        return self._client


def _current(assets: list[_Asset]) -> dict[str, _Asset]:
    """By name, the whole assets. One that was set aside stands in until its successor arrives."""
    whole = sorted((a for a in assets if a.state == "uploaded"), key=lambda asset: asset.id)
    aside = {found[1]: asset for asset in whole if (found := _SET_ASIDE.fullmatch(asset.name))}
    return aside | {asset.name: asset for asset in whole}


def _is_left_over(asset: _Asset, name: str) -> bool:
    if found := _DRAFT.fullmatch(asset.name):
        return found[1] == name and int(found[2]) < time.time() - _ABANDONED_SECONDS
    return bool((found := _SET_ASIDE.fullmatch(asset.name)) and found[1] == name)


def _asset_name(name: str) -> str:
    """GitHub renames assets with unusual characters, after which they could not be found."""
    safe = re.sub(r"[^A-Za-z0-9_.-]+", "-", name).lstrip(".")
    return name if safe == name else f"{hashlib.sha256(name.encode()).hexdigest()[:8]}-{safe}"


def _file(name: str, asset: _Asset) -> RemoteFile:
    algorithm, _, digest = (asset.digest or "").partition(":")
    version = f"{asset.id} {asset.updated_at} {asset.size} {digest}"
    return RemoteFile(name, version, asset.size, asset.url, digest if algorithm == "sha256" else "")


def _text(response: "httpx2.Response") -> str:
    body = bytearray()
    for chunk in response.iter_bytes(1 << 16):
        body += chunk
        if len(body) > _MAX_JSON_BYTES:
            raise SourceUnavailable("GitHub's answer is too long", "Check GITHUB_API_URL.")
    return body.decode(errors="replace")


def _decoded(text: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise SourceUnavailable(
            "the answer is not one of GitHub's API", "Check GITHUB_API_URL and any proxy."
        ) from error
