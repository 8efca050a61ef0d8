"""Gives an anchor of format 1 the fingerprint that its code would get today.

A stored fingerprint cannot be converted, so the code that it was taken of has to be found: in the
checkout, or else in git.
"""

from collections.abc import Iterator
from contextlib import suppress

from codecairn.base.errors import CodecairnError
from codecairn.facts.files import File, pack, text_digest
from codecairn.facts.symbols import Symbol
from codecairn.files.git import blobs, git_line
from codecairn.files.text import source_text
from codecairn.languages.extract import extract
from codecairn.languages.registry import packs
from codecairn.memory.anchors.definitions import (
    Population,
    content_of,
    definitions,
    fingerprint_of,
    name_of,
    source_of,
)
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Anchor, Look


class Upgrader:
    def __init__(self, people: Population, store: MemoStore, location: Location) -> None:
        self._people = people
        self._store = store
        self._location = location
        self._originals: dict[str, File | None] = {}

    def fingerprint(self, anchor: Anchor, symbol: Symbol) -> str:
        """For an anchor whose code is now `symbol`. "" while that is known to be edited."""
        people, look = self._people, anchor.look
        file = people.graph.files[symbol.file]
        if source_of(file) == look.source and _is_subject(file, symbol, look):
            return people.fingerprint(symbol)
        if not people.has_same_code(symbol, look):
            return ""
        if look.source not in self._originals:
            self._originals[look.source] = self._original(anchor)
        if original := self._originals[look.source]:
            for then in definitions(original):
                if _is_subject(original, then, look):
                    return fingerprint_of(original, then)
        # The old fingerprint saw nothing at all of a file without a syntax tree.
        if not packs()[file.language].parsed and people.content(symbol) != look.content:
            return ""
        return people.fingerprint(symbol)

    def _original(self, anchor: Anchor) -> File | None:
        """The file as it was when the anchor was made, if it was ever committed so."""
        look = anchor.look
        if look.language not in packs():
            return None
        with suppress(CodecairnError):
            for data in self._versions(anchor):
                source = source_text(data).encode()
                if text_digest(look.language, source).hex().startswith(look.source):
                    facts = extract(look.language, source)
                    return File(look.path, pack(look.language, source, facts))
        return None

    def _versions(self, anchor: Anchor) -> Iterator[bytes]:
        root, path = self._location.root, self._location.local(anchor.look.path)
        records = self._store.anchored_to(anchor.key, "memo", 1)
        records += self._store.anchored_to(anchor.key, "fact", 1)
        if path and records:
            since = git_line(root, "rev-list", f"--since={records[0].time}", "HEAD", paths=[path])
            commits = ["HEAD", *since.split(), *filter(None, [records[0].commit])]
            yield from blobs(root, [f"{commit}:./{path}" for commit in commits]).values()


def _is_subject(file: File, symbol: Symbol, look: Look) -> bool:
    return (name_of(symbol), content_of(file, symbol)) == (look.name, look.content)
