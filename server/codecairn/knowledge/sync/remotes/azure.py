"""The blobs of one Azure container, reached by a SAS, else the `az login` token, else publicly."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from codecairn.base.errors import CodecairnError, SourceUnavailable
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.knowledge.sync.remotes.azure_login import AzureLogin
from codecairn.knowledge.sync.remotes.base import (
    Page,
    Passing,
    RateLimited,
    Remote,
    RemoteFile,
    conflict,
    cut_short,
    is_knowledge_name,
    may_use_system_proxy,
    protects_secrets,
    proxy_for,
    retry_after,
    silence_http_libraries,
)

if TYPE_CHECKING:
    from azure.core.exceptions import AzureError
    from azure.storage.blob import BlobProperties, ContainerClient

T = TypeVar("T")

_SAS, _LOGIN, _PUBLIC = "the SAS", "the `az login` token", "public access"
_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(?:/[\w$.-]+)+")


class AzureContainer(Remote):
    kind = "azure"

    def __init__(self, url: str, settings: KnowledgeSettings) -> None:
        super().__init__()
        address, _, own_sas = url.partition("?")
        address = address.strip().rstrip("/")
        # What is not an address is never shown: it may be a SAS or a connection string.
        self.address = address if _ADDRESS.fullmatch(address) else ""
        self.label = self.address or "a malformed Azure address"
        self._sas = own_sas or settings.azure_sas
        self._login = AzureLogin()
        self.credential = f"{self._sas} {self._login.folder}"
        self._ca_bundle = settings.ca_bundle
        self._proxies = settings.proxies
        #: By way of signing in; None for a way that is not available.
        self._clients: dict[str, ContainerClient | None] = {}
        self._accepted = ""

    def files(self, pages: dict[str, Page]) -> list[RemoteFile]:
        blobs = self._call(lambda container: list(container.list_blobs()))
        return [_file(blob.name, blob) for blob in blobs if is_knowledge_name(blob.name)]

    def find(self, name: str) -> RemoteFile | None:
        from azure.core.exceptions import ResourceNotFoundError

        def look(container: "ContainerClient") -> RemoteFile | None:
            try:
                return _file(name, container.get_blob_client(name).get_blob_properties())
            except ResourceNotFoundError as error:
                if _code(error) != "BlobNotFound":
                    raise
                return None

        return self._call(look, name)

    def download(self, file: RemoteFile, target: Path) -> None:
        def fetch(container: "ContainerClient") -> None:
            with target.open("wb") as out:
                for chunk in container.download_blob(file.name, **_unchanged(file)).chunks():
                    self.check_cancelled()
                    out.write(chunk)
                    if out.tell() > file.size:
                        break
                if out.tell() != file.size:
                    raise cut_short(file.name, out.tell(), file.size)

        self._call(fetch, file.name)

    def upload(self, name: str, source: Path, replacing: RemoteFile | None) -> None:
        """A blob changes only when the whole of it has arrived and the condition holds."""
        condition = {"overwrite": True, **_unchanged(replacing)} if replacing else {}

        def send(container: "ContainerClient") -> None:
            with source.open("rb") as data:
                container.upload_blob(name, data, validate_content=True, **condition)

        self._call(send, name)

    def close(self) -> None:
        clients, self._clients, self._accepted = self._clients, {}, ""
        for client in filter(None, clients.values()):
            client.close()

    def _call(self, action: Callable[["ContainerClient"], T], name: str = "the container") -> T:
        return self.persisting(lambda: self._signed_in(action, name))

    def _signed_in(self, action: Callable[["ContainerClient"], T], name: str) -> T:
        from azure.core.exceptions import AzureError, ClientAuthenticationError

        refusals = []
        for way, container in self._ways():
            try:
                result = action(container)
            except AzureError as error:
                status = getattr(error, "status_code", None) or 0
                if isinstance(error, ClientAuthenticationError) and not status:
                    refusals.append(f"{way} (`az` gave none)")
                elif status in (400, 401, 403, 404, 409) and _code(error) != "BlobAlreadyExists":
                    refusals.append(f"{way} ({f'{status} {_code(error)}'.strip()})")
                else:
                    raise _failure(error, status, name) from None
            except Exception as error:
                if isinstance(error, CodecairnError) or getattr(error, "errno", None):
                    raise
                raise _failure(error, 0, name) from None
            else:
                self._accepted = way
                return result
        raise SourceUnavailable(
            f"Azure refused {', '.join(refusals)}",
            "Check the container's address, then set CODECAIRN_AZURE_SAS (read and list; to "
            "publish, create and write too) or run `az login` over HTTPS with a blob data role.",
        )

    def _ways(self) -> Iterator[tuple[str, "ContainerClient"]]:
        for way in sorted((_SAS, _LOGIN, _PUBLIC), key=lambda way: way != self._accepted):
            if way not in self._clients:
                self._clients[way] = self._client(way)
            if (client := self._clients[way]) is not None:
                yield way, client

    def _client(self, way: str) -> "ContainerClient | None":
        from azure.storage.blob import ContainerClient

        silence_http_libraries()
        try:
            url = self.address
            if not url:
                raise ValueError
            if way == _SAS:
                if not self._sas:
                    return None
                if not protects_secrets(url):
                    raise SourceUnavailable(
                        "a SAS is never sent without HTTPS", "Give the container's https address."
                    )
                url = f"{url}?{self._sas}"
            if way == _LOGIN and not (url.startswith("https://") and self._login.program()):
                return None
            proxy = proxy_for(url, self._proxies)
            return ContainerClient.from_container_url(
                url,
                credential=self._login if way == _LOGIN else None,
                proxies={"http": proxy, "https": proxy} if proxy else None,
                use_env_settings=may_use_system_proxy(),
                # The SDK would repeat a credential to wherever it is sent.
                permit_redirects=False,
                # Its own retries begin with a wait of 15 seconds that cannot be cancelled.
                retry_total=0,
                connection_timeout=10,
                read_timeout=60,
                connection_verify=self._ca_bundle or True,
            )
        except ValueError:
            raise SourceUnavailable(
                "that is not the address of a container",
                "Write it as https://ACCOUNT.blob.core.windows.net/CONTAINER.",
            ) from None


def _file(name: str, blob: "BlobProperties") -> RemoteFile:
    # A listing gives the ETag bare, and a header gives it in quotes.
    return RemoteFile(name, '"' + blob.etag.strip('"') + '"', blob.size)


def _unchanged(file: RemoteFile) -> dict[str, Any]:
    from azure.core import MatchConditions

    return {"etag": file.version, "match_condition": MatchConditions.IfNotModified}


def _code(error: "AzureError") -> str:
    code = getattr(error, "error_code", None) or ""
    name = str(getattr(code, "value", code))
    return name[:60] if name.isalnum() else ""


def _failure(error: Exception, status: int, name: str) -> SourceUnavailable:
    """In our own words, as the SDK's can quote a signed address."""
    if status in (409, 412):
        return conflict(name)
    if status in (429, 503):
        seconds = retry_after(getattr(getattr(error, "response", None), "headers", {}))
        if seconds is not None or status == 429:
            return RateLimited("Azure", 60 if seconds is None else seconds)
    if 300 <= status < 500:
        return SourceUnavailable(f"Azure answered {status}", "Check the container's address.")
    if status >= 500:
        return Passing(f"Azure answered {status}", "Try again later.")
    return Passing(
        f"the request to Azure failed ({type(error).__name__})",
        "Check the network, the container's address and CODECAIRN_CA_BUNDLE.",
    )
