"""The checked copies of one remote source's files, shared by every process of this user."""

import hashlib
import logging
import os
import re
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from codecairn.base.errors import InvalidFile, SourceUnavailable
from codecairn.base.home import user_folder
from codecairn.files.text import write_atomically
from codecairn.knowledge.store.reading import check_file, too_large
from codecairn.knowledge.sync.remotes.base import Page, RateLimited, Remote, RemoteFile
from codecairn.knowledge.sync.remotes.folder import described
from codecairn.knowledge.values import SourceState

T = TypeVar("T")

log = logging.getLogger(__name__)

_REMEMBERED_VISITORS = 32
_RETRY_SECONDS = 120


class _Visit(Struct):
    """How the last sync went for the holder of one credential."""

    at: float = 0
    admitted: bool = False
    problem: str = ""
    retry_at: float = 0


class _Ledger(Struct):
    synced_at: float = 0
    #: By remote name, the version that the copy has.
    copies: dict[str, str] = {}
    #: By remote name, a version that failed its check, and why.
    rejected: dict[str, tuple[str, str]] = {}
    visits: dict[str, _Visit] = {}


class Mirror:
    """Copies are shown only to a connection whose own credential has once listed the source."""

    def __init__(self, remote: Remote, max_bytes: int) -> None:
        self.remote = remote
        self._max_bytes = max_bytes
        self._folder = user_folder("knowledge", "v1", "sources") / _file_name(remote.address)
        self._visitor = _digest(f"{remote.address} {remote.credential}")
        self._read: tuple[str, _Ledger] = ("", _Ledger())
        #: A failure to keep the ledger, which therefore cannot be noted in it.
        self._unsaved = _Visit()

    @property
    def admitted(self) -> bool:
        return self._ledger().visits.get(self._visitor, _Visit()).admitted

    @property
    def is_cached(self) -> bool:
        """Whether a sync that was let in has ended. Until then, the copies may be only a part."""
        return self.admitted and bool(self._visit().at)

    @property
    def blocked_until(self) -> float:
        return self._visit().retry_at

    def due(self, interval: float) -> float:
        """When to sync next. Another connection's sync counts as ours."""
        visit = self._visit()
        wait = min(interval, _RETRY_SECONDS) if visit.problem else interval
        return visit.retry_at or visit.at + wait

    def copies(self) -> list[RemoteFile]:
        found = []
        for name in self._ledger().copies if self.admitted else ():
            with suppress(OSError):
                found.append(described(name, str(self._folder / _file_name(name)), False))
        return found

    def state(self) -> SourceState:
        ledger, visit, admitted = self._ledger(), self._visit(), self.admitted
        files = len(ledger.copies) if admitted else 0
        state = SourceState(
            source=self.remote.label,
            kind=self.remote.kind,
            state="ok" if visit.at else "pending",
            files=files,
            age_seconds=max(0, int(time.time() - ledger.synced_at))
            if admitted and ledger.synced_at
            else None,
            problem=visit.problem,
        )
        if visit.retry_at > time.time():
            return msgspec.structs.replace(state, state="rate_limited")
        if visit.problem:
            return msgspec.structs.replace(state, state="cached" if files else "unavailable")
        return state

    def sync(self, limit: RateLimited | None = None) -> RateLimited | None:
        """Bring the copies up to date, or note why not. Returns a rate limit that it met.

        `limit` is one that another source of the same service met, which binds this one too.
        """
        from filelock import FileLock

        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = FileLock(self._folder / "lock")
            while not self.remote.cancelled.is_set():
                with suppress(TimeoutError), lock.acquire(timeout=0.5), closing(self.remote):
                    return self._sync(limit) if self.blocked_until <= time.time() else None
        except OSError as error:
            problem = f"{self._folder} cannot be written ({error.strerror})."
            self._unsaved = _Visit(time.time(), problem=problem)
        return None

    def _sync(self, limit: RateLimited | None) -> RateLimited | None:
        ledger = self._load("ledger.json", _Ledger)
        # The latest visitor goes last, and the first are forgotten.
        visit = ledger.visits[self._visitor] = ledger.visits.pop(self._visitor, _Visit())
        problems: list[str] = []
        try:
            if limit is not None:
                raise limit
            pages = self._load("pages.json", dict[str, Page])
            files = self.remote.files(pages)
            self._save("pages.json", pages)
            visit.admitted = True
            self._fetch_all(files, ledger, problems)
        except SourceUnavailable as error:
            problems.append(f"{error.what}. {error.next_step}")
            limit = error if isinstance(error, RateLimited) else None
        except OSError as error:
            problems.append(f"a local file cannot be used ({error.strerror or 'not found'}).")
        except Exception as error:
            # Only the type is told: a library's message could quote a credential.
            log.error("syncing %s failed with %s", self.remote.label, type(error).__name__)
            problems.append(f"its answer could not be read ({type(error).__name__}).")
        if not (problems and self.remote.cancelled.is_set()):
            more = f" And {len(problems) - 3} more." if len(problems) > 3 else ""
            visit.at, visit.problem = time.time(), " ".join(problems[-3:]) + more
        if not problems:
            ledger.synced_at = visit.at
        visit.retry_at = limit.retry_at if limit else 0
        for visitor in list(ledger.visits)[:-_REMEMBERED_VISITORS]:
            del ledger.visits[visitor]
        self._save("ledger.json", ledger)
        return limit

    def _fetch_all(self, files: list[RemoteFile], ledger: _Ledger, problems: list[str]) -> None:
        if not files:
            raise SourceUnavailable("it holds no .db file", "Publish one with `kb publish`.")
        for name in ledger.copies.keys() - {file.name for file in files}:
            del ledger.copies[name]
            (self._folder / _file_name(name)).unlink(missing_ok=True)
        failures_in_a_row = 0
        for file in files:
            try:
                self._fetch(file, ledger)
                failures_in_a_row = 0
            except InvalidFile as error:
                problems.append(f"{error.what}. {error.next_step}")
            except SourceUnavailable as error:
                failures_in_a_row += 1
                if isinstance(error, RateLimited) or failures_in_a_row > 5:
                    raise
                problems.append(f"{file.name} was not fetched: {error.what}.")

    def _fetch(self, file: RemoteFile, ledger: _Ledger) -> None:
        copy = self._folder / _file_name(file.name)
        with suppress(OSError):
            if ledger.copies.get(file.name) == file.version and copy.stat().st_size == file.size:
                return
        if file.size > self._max_bytes:
            raise too_large(file.name, file.size, self._max_bytes)
        version, reason = ledger.rejected.get(file.name, ("", ""))
        if version != file.version:
            draft = self._folder / "download.part"
            try:
                self.remote.download(file, draft)
                check_file(draft, self._max_bytes)
                os.replace(draft, copy)
            except InvalidFile as error:
                reason = error.what.replace(draft.name, file.name, 1)
                ledger.rejected[file.name] = file.version, reason
            else:
                ledger.copies[file.name] = file.version
                ledger.rejected.pop(file.name, None)
                # A short-lived command may end before the sync does.
                self._save("ledger.json", ledger)
                return
            finally:
                draft.unlink(missing_ok=True)
        raise InvalidFile(reason, "Publish it again.")

    def _visit(self) -> _Visit:
        saved = self._ledger().visits.get(self._visitor, _Visit())
        return max(saved, self._unsaved, key=lambda visit: visit.at)

    def _ledger(self) -> _Ledger:
        try:
            stamp = described("", str(self._folder / "ledger.json"), False).version
        except OSError:
            return _Ledger()
        if stamp != self._read[0]:
            self._read = stamp, self._load("ledger.json", _Ledger)
        return self._read[1]

    def _load(self, name: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode((self._folder / name).read_bytes(), type=shape)
        except (OSError, msgspec.DecodeError):
            return msgspec.json.decode(b"{}", type=shape)

    def _save(self, name: str, value: object) -> None:
        write_atomically(Path(self._folder, name), msgspec.json.encode(value), 0o600)


def _file_name(name: str) -> str:
    """Readable, unique, and safe whatever a store calls its file."""
    return f"{_digest(name)[:12]}-{re.sub(r'[^A-Za-z0-9_.-]+', '_', name)[-60:].rstrip('.')}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
