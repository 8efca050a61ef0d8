"""Knowledge files as the assets of a GitHub release.

Where releases are immutable, that release can never change. Each version of a file then gets a
release of its own, an "edition", tagged `TAG--FILE--NUMBER`, and the highest number counts.
"""

import hashlib
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urljoin

from msgspec import Struct

from codecairn.base.errors import SourceUnavailable
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.knowledge.sync.remotes.base import (
    Page,
    Passing,
    Remote,
    RemoteFile,
    conflict,
    cut_short,
    is_knowledge_name,
)
from codecairn.knowledge.sync.remotes.github_api import Api, Refused, decoded, repo_named, text_of

T = TypeVar("T")

_PAGE_SIZE = 100
_MAX_PAGES = 1000
# The names that a file has while it is being replaced. Neither ends in `.db`.
_SET_ASIDE = re.compile(r"(.+)\.\d+\.previous")
_DRAFT = re.compile(r"(.+)\.(\d+)-[0-9a-f]+\.upload")
_ABANDONED_SECONDS = 3600


class _Asset(Struct):
    id: int
    name: str
    url: str
    size: int
    state: str = "uploaded"
    updated_at: str = ""
    digest: str | None = None


class _Release(Struct):
    id: int
    upload_url: str = ""
    tag_name: str = ""
    draft: bool = False
    immutable: bool = False
    #: May be cut short, so it is used only for an edition, which has one.
    assets: list[_Asset] = []


class GitHubRelease(Remote):
    kind = "github"

    def __init__(self, repo: str, settings: KnowledgeSettings) -> None:
        super().__init__()
        self._repo = repo_named(repo)
        self._tag = settings.release_tag
        self._base = f"{settings.github_api}/repos/{self._repo}"
        self._api = Api(settings)
        # What is not a repository's name is never shown: it may be a token.
        self.label = f"github:{self._repo}" if self._repo else "a malformed GitHub repository"
        self.address = f"{self._base.lower()}@{settings.release_tag}"
        self.credential = settings.github_token

    def files(self, pages: dict[str, Page]) -> list[RemoteFile]:
        current = self._published(self._release(pages), pages)
        return [_file(name, asset) for name, asset in current.items() if is_knowledge_name(name)]

    def find(self, name: str) -> RemoteFile | None:
        name = _asset_name(name)
        release = self._release_if_any()
        asset = self._published(release, {}).get(name) if release else None
        return _file(name, asset) if asset else None

    def download(self, file: RemoteFile, target: Path) -> None:
        self.persisting(lambda: self._download(file, target))

    def upload(self, name: str, source: Path, replacing: RemoteFile | None) -> None:
        name = _asset_name(name)
        release = self._release_if_any() or self._create_release()
        replace = self._add_edition if release.immutable else self._swap_asset
        replace(release, name, source, replacing)

    def close(self) -> None:
        self._api.close()

    def _swap_asset(
        self, release: _Release, name: str, source: Path, replacing: RemoteFile | None
    ) -> None:
        """GitHub cannot overwrite an asset, so the new one goes up under another name first.

        Renaming the old asset by its id, and the new one to a name that must be free, both fail
        if another publisher came between, which makes the swap conditional.
        """
        interim = f"{name}.{int(time.time())}-{secrets.token_hex(4)}.upload"
        draft = self.persisting(lambda: self._upload_asset(release, interim, source))
        old = None
        try:
            assets = self._assets(release, {})
            found = _expect(_current(assets), name, replacing)
            for asset in assets:
                if asset.name == name and asset.state != "uploaded":
                    self._delete(asset.url)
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
                    self._delete(draft.url)
            raise
        for asset in assets:
            if asset is old or _is_left_over(asset, name):
                self._delete(asset.url)

    def _add_edition(
        self, release: _Release, name: str, source: Path, replacing: RemoteFile | None
    ) -> None:
        """A draft takes the file and is then published, as GitHub advises for immutable releases.

        A tag can be published once, so of two publishers who want the next number, one fails.
        """
        stem = f"{self._tag}--{re.sub(r'[.]+', '-', name)}--"
        earlier = [(n, each) for n, each in self._editions({}) if each.tag_name == f"{stem}{n}"]
        number = max((n for n, each in earlier if not each.draft), default=0) + 1
        wanted = {"tag_name": f"{stem}{number}", "name": name, "make_latest": "false"}
        releases = f"{self._base}/releases"
        draft = self._json("POST", releases, _Release, json=wanted | {"draft": True})
        url = f"{releases}/{draft.id}"
        try:
            self.persisting(lambda: self._upload_asset(draft, name, source))
            # A tag stays used up after its release is deleted. The clock gives a free number.
            for tag in (f"{stem}{number}", f"{stem}{max(number + 1, int(time.time()))}"):
                _expect(self._published(release, {}), name, replacing)
                try:
                    self._json(
                        "PATCH", url, _Release, json=wanted | {"tag_name": tag, "draft": False}
                    )
                    break
                except Refused as refusal:
                    if refusal.status != 422 or tag != wanted["tag_name"]:
                        raise
        except SourceUnavailable as error:
            # It may have been published although the answer was lost.
            with suppress(SourceUnavailable):
                if self._json("GET", url, _Release).draft:
                    self._delete(url)
            if isinstance(error, Refused) and error.status == 404:
                raise conflict(name) from None  # a faster publisher has cleared the draft away
            raise
        for _, old in earlier:
            self._delete(f"{releases}/{old.id}")
            if not old.draft:
                self._delete(f"{self._base}/git/refs/tags/{quote(old.tag_name)}")

    def _published(self, release: _Release, pages: dict[str, Page]) -> dict[str, _Asset]:
        """By name, the present version of each file."""
        current = _current(self._assets(release, pages))
        for _, edition in self._editions(pages) if release.immutable else ():
            current |= {} if edition.draft else _current(edition.assets)
        return current

    def _editions(self, pages: dict[str, Page]) -> list[tuple[int, _Release]]:
        """With their numbers, lowest first."""
        tagged = re.compile(rf"{re.escape(self._tag)}--.+--(\d{{1,18}})")
        releases = self._list(f"{self._base}/releases", list[_Release], pages)
        numbered = ((int(tag[1]), r) for r in releases if (tag := tagged.fullmatch(r.tag_name)))
        return sorted(numbered, key=lambda edition: edition[0])

    def _release(self, pages: dict[str, Page]) -> _Release:
        if not self._repo:
            raise SourceUnavailable("that is not a repository", "Write it as owner/repo.")
        url = f"{self._base}/releases/tags/{quote(self._tag, safe='')}"
        return decoded(self._page(url, pages).body, _Release)

    def _release_if_any(self) -> _Release | None:
        try:
            return self._release({})
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return None

    def _create_release(self) -> _Release:
        wanted = {"tag_name": self._tag, "name": self._tag, "make_latest": "false"}
        try:
            return self._json("POST", f"{self._base}/releases", _Release, json=wanted)
        except Refused as refusal:
            if refusal.status == 422 and (made_meanwhile := self._release_if_any()):
                return made_meanwhile
            raise

    def _assets(self, release: _Release, pages: dict[str, Page]) -> list[_Asset]:
        return self._list(f"{self._base}/releases/{release.id}/assets", list[_Asset], pages)

    def _list(self, address: str, shape: type[list[T]], pages: dict[str, Page]) -> list[T]:
        rows: list[T] = []
        url = f"{address}?per_page={_PAGE_SIZE}"
        seen: set[str] = set()
        while url:
            if url in seen or len(seen) >= _MAX_PAGES:
                raise SourceUnavailable("a list from GitHub never ends", "Check GITHUB_API_URL.")
            seen.add(url)
            page = self._page(url, pages)
            listed = decoded(page.body, shape)
            if len(listed) >= _PAGE_SIZE and not page.next_url:
                # A full last page keeps its ETag when another comes to follow it.
                del pages[url]
            rows += listed
            url = page.next_url
        return rows

    def _page(self, url: str, pages: dict[str, Page]) -> Page:
        def fetch() -> Page:
            known = pages.get(url)
            headers = {"If-None-Match": known.etag} if known and known.etag else {}
            with self._api.request("GET", url, headers) as response:
                link = response.links.get("next", {}).get("url")
                next_url = urljoin(str(response.url), link) if link else ""
                if known and response.status_code == 304:
                    return Page(known.etag, known.body, next_url or known.next_url)
                return Page(response.headers.get("etag", ""), text_of(response), next_url)

        pages[url] = self.persisting(fetch)
        return pages[url]

    def _download(self, file: RemoteFile, target: Path) -> None:
        digest = hashlib.sha256()
        received = 0
        accept = {"Accept": "application/octet-stream"}
        try:
            with self._api.request("GET", file.address, accept) as reply, target.open("wb") as out:
                for chunk in reply.iter_bytes(1 << 16):
                    self.check_cancelled()
                    received += len(chunk)
                    if received > file.size:
                        break
                    digest.update(chunk)
                    out.write(chunk)
        except Refused as refusal:
            if refusal.status == 404:
                raise conflict(file.name) from None
            raise
        if received != file.size:
            raise cut_short(file.name, received, file.size)
        if file.sha256 and file.sha256 != digest.hexdigest():
            raise Passing(f"{file.name} does not match its published checksum", "Try again.")

    def _upload_asset(self, release: _Release, name: str, source: Path) -> _Asset:
        url = f"{release.upload_url.partition('{')[0]}?name={quote(name)}"
        # Uploads have a host of their own, which the API has just named.
        headers = {"Content-Type": "application/octet-stream", **self._api.authorization(url)}
        data = source.read_bytes()
        try:
            with self._api.request("POST", url, headers, content=data) as response:
                asset = decoded(text_of(response), _Asset)
            if asset.size != len(data):
                raise cut_short(name, asset.size, len(data))
        except Passing:
            # A failed upload can leave an empty asset behind.
            with suppress(SourceUnavailable):
                for left in self._assets(release, {}):
                    if left.name == name:
                        self._delete(left.url)
            raise
        return asset

    def _rename(self, asset: _Asset, name: str) -> None:
        try:
            self._json("PATCH", asset.url, _Asset, json={"name": name})
        except Refused as refusal:
            if refusal.status == 404 or "already_exists" in refusal.reason:
                raise conflict(name) from None
            raise

    def _delete(self, url: str) -> None:
        """What cannot be deleted now is harmless, and the next upload clears it away."""
        with suppress(SourceUnavailable), self._api.request("DELETE", url, {}):
            pass

    def _json(self, method: str, url: str, shape: type[T], **body: Any) -> T:
        def send() -> T:
            with self._api.request(method, url, {}, **body) as response:
                return decoded(text_of(response), shape)

        return self.persisting(send)


def _current(assets: list[_Asset]) -> dict[str, _Asset]:
    """By name, the whole assets. One that was set aside stands in until its successor arrives."""
    whole = sorted((a for a in assets if a.state == "uploaded"), key=lambda asset: asset.id)
    aside = {found[1]: asset for asset in whole if (found := _SET_ASIDE.fullmatch(asset.name))}
    return aside | {asset.name: asset for asset in whole}


def _expect(current: dict[str, _Asset], name: str, replacing: RemoteFile | None) -> _Asset | None:
    """The asset to replace. Raises Conflict unless it is the one that was read."""
    found = current.get(name)
    if (found.url if found else None) != (replacing.address if replacing else None):
        raise conflict(name)
    return found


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
