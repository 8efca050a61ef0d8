"""From files on disk to their facts, parsing only what no earlier parse covers."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from codecairn.base.errors import CodecairnError
from codecairn.ecosystems.registry import (
    is_indexed,
    is_indexed_by_text,
    manifest_problem,
    may_be_indexed,
)
from codecairn.facts.files import File, Packed
from codecairn.files.paths import read_bytes
from codecairn.files.settings import SETTINGS_FILE, Settings
from codecairn.files.text import is_binary, source_text
from codecairn.files.watch.stamps import Stamp
from codecairn.index.saved.store import IndexStore
from codecairn.index.workers.pool import shared_pool
from codecairn.index.workers.worker import Request, request_for
from codecairn.languages.registry import language_for, language_of, may_be_source

log = logging.getLogger(__name__)

_LARGEST_BYTES = 1 << 28
_MINIFIED_BYTES = 10_000
_MINIFIED_LINE = 1_000


class Entry(Struct, gc=False):
    """What the disk holds at one path."""

    #: None if a later write could leave the same stamp, so that the file must be read again.
    stamp: Stamp | None
    #: The settings that it was read under, as `reading_rules` gives them.
    rules: str = ""
    file: File | None = None
    manifest: str | None = None
    skipped: str = ""
    #: Why its manifest is of no use.
    problem: str = ""


def reading_rules(settings: Settings) -> str:
    """With other rules, the same bytes may give another entry."""
    return f"{settings.max_file_bytes}{sorted(settings.extensions.items())}"


def is_wanted(path: str, settings: Settings) -> bool:
    return _is_named(path, settings) or may_be_source(path) or may_be_indexed(path)


def _is_named(path: str, settings: Settings) -> bool:
    """Whether its path alone makes it source or a manifest."""
    return language_for(path, settings.extensions) is not None or is_indexed(path)


def too_large(size: int, settings: Settings) -> str:
    if size <= settings.max_file_bytes:
        return ""
    return f"it is over {settings.max_file_bytes:,} bytes (`max_file_bytes` in {SETTINGS_FILE})"


def unfit(source: bytes) -> str:
    """Why a text is not worth parsing, or ""."""
    if len(source) > _MINIFIED_BYTES and len(source) > _MINIFIED_LINE * (source.count(b"\n") + 1):
        return f"it is minified: its lines average over {_MINIFIED_LINE:,} bytes"
    return ""


class Reader:
    """May be used from several threads at once."""

    def __init__(self, root: Path, store: IndexStore) -> None:
        self._root = root
        self._store = store
        #: How many files have been parsed, which tests and the benchmark watch.
        self.parses = 0

    def read(
        self,
        stamps: Sequence[tuple[str, Stamp]],
        settings: Settings,
        known: Mapping[str, Entry],
        *,
        in_bulk: bool = False,
    ) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        wanted: dict[str, Request] = {}
        for path, stamp in stamps:
            entries[path], text = self._entry(path, stamp, settings)
            if text is not None:
                language = language_of(path, text, settings.extensions) or ""
                wanted[path] = request_for(path, language, text)
        for path, found in self.facts(wanted, known, in_bulk=in_bulk):
            if isinstance(found, str):
                # The machine may be to blame, so the next start tries the file again.
                entries[path].skipped, entries[path].stamp = found, None
            else:
                entries[path].file = found
        return entries

    def _entry(self, path: str, stamp: Stamp, settings: Settings) -> tuple[Entry, str | None]:
        entry = Entry(None if stamp.is_racy(time.time_ns()) else stamp, reading_rules(settings))
        # Of a file that may be neither source nor a manifest, nothing is reported as skipped.
        is_named = _is_named(path, settings)
        if refusal := too_large(stamp.size, settings):
            entry.skipped = refusal if is_named else ""
            return entry, None
        try:
            data = read_bytes(self._root, path, settings.max_file_bytes)
        except CodecairnError as error:
            return Entry(None, skipped=error.what if is_named else ""), None
        if is_binary(data):
            entry.skipped = "it is binary" if is_named else ""
            return entry, None
        text = source_text(data)
        if is_indexed(path) or is_indexed_by_text(path, text):
            entry.manifest, entry.problem = text, manifest_problem(path, text)
        if language_of(path, text, settings.extensions) is None:
            return entry, None
        entry.skipped = unfit(text.encode())
        return entry, None if entry.skipped else text

    def facts(
        self, wanted: dict[str, Request], known: Mapping[str, Entry], *, in_bulk: bool = False
    ) -> Iterator[tuple[str, File | str]]:
        """Each text's facts, or why it has none. A file in `known` is reused if it is the same."""
        digests = {}
        for path, request in wanted.items():
            digest = request.digest
            before = known[path].file if path in known else None
            if before is not None and before.digest == digest:
                yield path, before
            else:
                digests[path] = digest
        found: dict[bytes, Packed | str] = dict(self._saved(list(digests.values())))
        missing = {digest: wanted[path] for path, digest in digests.items() if digest not in found}
        # Fetching an earlier version may take the graph's lock, which a bulk read must not.
        for path in () if in_bulk else digests.keys() & known.keys():
            if digests[path] in missing and wanted[path].can_reuse and (file := known[path].file):
                wanted[path].earlier = file.packed
        parsed = shared_pool().parse(list(missing.values()))
        self.parses += len(parsed)
        found.update(zip(missing, parsed, strict=True))
        if in_bulk and parsed:
            self._keep([packed for packed in parsed if isinstance(packed, Packed)])
        for path, digest in digests.items():
            packed = found[digest]
            yield path, packed if isinstance(packed, str) else File(path, packed)

    def reparse(self, file: File) -> Packed | None:
        """A file's facts from the disk, unless the disk has another version by now."""
        try:
            text = source_text(read_bytes(self._root, file.path, _LARGEST_BYTES))
        except CodecairnError:
            return None
        request = request_for(file.path, file.language, text)
        if request.digest != file.digest:
            return None
        (packed,) = shared_pool().parse([request])
        self.parses += 1
        if isinstance(packed, str):
            return None
        self._keep([packed])
        return packed

    def _saved(self, digests: list[bytes]) -> dict[bytes, Packed]:
        try:
            return self._store.facts(digests) if digests else {}
        except CodecairnError as error:
            log.warning("the saved facts cannot be read: %s", error)
            return {}

    def _keep(self, facts: list[Packed]) -> None:
        """So that these need not be parsed again, even if a first index is interrupted."""
        try:
            self._store.add_facts(facts)
        except CodecairnError as error:
            log.warning("facts cannot be saved: %s", error)
