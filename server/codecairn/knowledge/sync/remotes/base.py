"""What every store of knowledge files does, and the ways in which it fails."""

import ipaddress
import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct

from codecairn.base.errors import SourceUnavailable

T = TypeVar("T")

#: Seconds before the second and third attempt at something that failed in passing.
RETRY_DELAYS = (0.3, 1.5)

_LONGEST_BLOCK_SECONDS = 24 * 3600


class Passing(SourceUnavailable):
    """A failure that trying again may cure: a 5xx, a timeout, a cut download."""


class Conflict(SourceUnavailable):
    """Someone else replaced the file since it was read."""


class RateLimited(SourceUnavailable):
    def __init__(self, service: str, seconds: float) -> None:
        seconds = min(max(seconds, 1), _LONGEST_BLOCK_SECONDS)
        self.retry_at = time.time() + seconds
        until = time.strftime("%H:%M:%S UTC", time.gmtime(self.retry_at))
        super().__init__(
            f"{service}'s rate limit is reached until {until}",
            "Wait until then; signed-in requests have a higher limit.",
        )


class RemoteFile(Struct, frozen=True):
    name: str
    version: str  # differs whenever the content may
    size: int
    address: str = ""
    sha256: str = ""


class Page(Struct, frozen=True):
    """An answer kept so that its ETag can be offered next time."""

    etag: str
    body: str
    next_url: str = ""


class Remote(ABC):
    kind: Literal["local", "github", "azure"]
    #: How answers name it.
    label: str
    #: Tells it from every other store, whatever the credential.
    address: str
    #: What the connection signs in with, or "". It may be a secret.
    credential: str = ""

    def __init__(self) -> None:
        #: Seconds that a request may wait for a rate limit to pass.
        self.patience = 0.0
        #: Set from another thread to end waits and downloads early.
        self.cancelled = threading.Event()

    @abstractmethod
    def files(self, pages: dict[str, Page]) -> list[RemoteFile]:
        """Every `.db` file. `pages` is the store's to keep between listings."""

    @abstractmethod
    def find(self, name: str) -> RemoteFile | None:
        """The file that an upload under this name would replace."""

    @abstractmethod
    def download(self, file: RemoteFile, target: Path) -> None:
        """Write exactly the listed version, whole, or raise."""

    @abstractmethod
    def upload(self, name: str, source: Path, replacing: RemoteFile | None) -> None:
        """Raises Conflict unless `replacing` is still current. A failure leaves it usable."""

    def close(self) -> None:  # noqa: B027
        """Drop any connections. Using it again opens new ones."""

    def persisting(self, attempt: Callable[[], T]) -> T:
        """The result of `attempt`, tried again after a passing failure or a short rate limit."""
        for delay in RETRY_DELAYS:
            self.check_cancelled()
            try:
                return attempt()
            except Passing:
                self.cancelled.wait(delay)
            except RateLimited as limit:
                if limit.retry_at - time.time() > self.patience:
                    raise
                self.cancelled.wait(limit.retry_at - time.time())
        self.check_cancelled()
        return attempt()

    def check_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise SourceUnavailable("the sync was stopped", "It resumes at the next start.")


def is_knowledge_name(name: str) -> bool:
    return name.lower().endswith(".db")


def protects_secrets(url: str) -> bool:
    """Whether a credential sent to this address cannot be read on the way."""
    parts = urlsplit(url)
    try:
        return parts.scheme == "https" or ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        return parts.hostname == "localhost"


def proxy_for(url: str, proxies: Mapping[str, str]) -> str | None:
    """The proxy that a connection's own variables name for an address."""
    from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

    parts = urlsplit(url)
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass_environment(parts.netloc, proxies):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def may_use_system_proxy() -> bool:
    """Not if the process has proxy variables: those are of the client that started the server."""
    from urllib.request import getproxies_environment

    return not getproxies_environment()


def silence_http_libraries() -> None:
    """They log addresses, even in warnings, and an address can be signed."""
    for name in ("azure", "urllib3", "httpx2", "httpcore2"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The header's wait in seconds, whether it gives a number or a date."""
    from email.utils import parsedate_to_datetime

    value = headers.get("retry-after", "").strip()
    try:
        return (
            int(value)
            if value.isdigit()
            else parsedate_to_datetime(value).timestamp() - time.time()
        )
    except ValueError:
        return None


def cut_short(name: str, received: int, size: int) -> Passing:
    return Passing(f"{name} arrived with {received} bytes in place of {size}", "Try again.")


def conflict(name: str) -> Conflict:
    return Conflict(f"{name} was replaced by someone else meanwhile", "Try again.")
