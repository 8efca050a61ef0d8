"""Gives an anchor of format 1 the fingerprint that its code would get today.

A stored fingerprint cannot be converted, so the code that it was taken of has to be found: in the
checkout, or else in git.
"""

from functools import lru_cache

from codecairn.base.errors import CodecairnError
from codecairn.facts.files import File, pack, text_digest
from codecairn.facts.symbols import Symbol
from codecairn.files.git import blobs, git_line
from codecairn.files.text import source_text
from codecairn.languages.extract import extract
from codecairn.languages.registry import packs
from codecairn.memory.anchors.definitions import (
    Definitions,
    content_of,
    definitions_in,
    fingerprint_of,
    name_of,
    source_of,
)
from codecairn.memory.anchors.first_fingerprint import first_fingerprints
from codecairn.memory.store.journal import MemoStore
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Anchor, Look

_NEAREST_VERSIONS = 3


class Upgrader:
    def __init__(self, definitions: Definitions, store: MemoStore, location: Location) -> None:
        self._definitions = definitions
        self._store = store
        self._location = location
        #: The committed versions of the file that was asked about last, by a look's `source`.
        self._versions: tuple[str, list[bytes]] = ("", [])

    def fingerprint(self, anchor: Anchor, symbol: Symbol) -> str:
        """For an anchor whose code is now `symbol`. "" while that is known to be edited."""
        definitions, look = self._definitions, anchor.look
        file = definitions.graph.files[symbol.file]
        if source_of(file) == look.source and _is_subject(file, symbol, look):
            return definitions.fingerprint(symbol)
        if not definitions.has_same_code(symbol, look):
            return ""
        if original := self._from_git(anchor):
            return original
        # The old fingerprint saw nothing at all of a file without a syntax tree.
        if not packs()[file.language].parsed and definitions.content(symbol) != look.content:
            return ""
        return definitions.fingerprint(symbol)

    def _from_git(self, anchor: Anchor) -> str:
        """The fingerprint of the anchored code, if a commit has it as it was."""
        look = anchor.look
        if look.language not in packs():
            return ""
        if self._versions[0] != look.source:
            self._versions = look.source, self._committed(anchor)
        for source in self._versions[1]:
            file = _parsed(look.path, look.language, source)
            for then in definitions_in(file):
                if _is_subject(file, then, look) and (
                    source_of(file) == look.source
                    or first_fingerprints(file)[then.index] == look.fingerprint
                ):
                    return fingerprint_of(file, then)
        return ""

    def _committed(self, anchor: Anchor) -> list[bytes]:
        """The anchor's file as it was then, or else in the commits nearest to that time."""
        look, root = anchor.look, self._location.root
        records = self._store.anchored_to(anchor.key, "memo", 1)
        records += self._store.anchored_to(anchor.key, "fact", 1)
        if not (records and (path := self._location.local(look.path))):
            return []
        since = git_line(root, "rev-list", f"--since={records[0].time}", "HEAD", paths=[path])
        commits = filter(None, [records[0].commit, *reversed(since.split()), "HEAD"])
        try:
            found = blobs(root, [f"{commit}:./{path}" for commit in commits])
        except CodecairnError:
            return []
        sources = list(dict.fromkeys(source_text(data).encode() for data in found.values()))
        exact = [s for s in sources if text_digest(look.language, s)[:8].hex() == look.source]
        return exact or sources[:_NEAREST_VERSIONS]


@lru_cache(maxsize=_NEAREST_VERSIONS)
def _parsed(path: str, language: str, source: bytes) -> File:
    return File(path, pack(language, source, extract(language, source)))


def _is_subject(file: File, symbol: Symbol, look: Look) -> bool:
    return (name_of(symbol), content_of(file, symbol)) == (look.name, look.content)
