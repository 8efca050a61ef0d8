"""The definitions in the present checkout, as far as anchors care: what changed, what is new."""

import re
import zlib
from array import array
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice

from codecairn.facts.edges import Edge
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, HIDDEN, REFERS, TYPE_KINDS, Symbol
from codecairn.index.graph import Graph
from codecairn.languages.comparison.fingerprints import Code
from codecairn.memory.anchors import similarity
from codecairn.memory.anchors.first_fingerprint import first_fingerprints
from codecairn.memory.store.records import SCHEME, Look

_MOST_CLUES = 8


class Definitions:
    """A file counts as a definition too: its top level, whose name here is empty."""

    def __init__(self, graph: Graph, prefix: str) -> None:
        self.graph = graph
        self._prefix = prefix
        self._version: int | None = None
        self._files: dict[str, File] = {}
        self._by_content: dict[int, set[int]] = {}
        self._studies: dict[str, _Study] = {}

    @property
    def is_current(self) -> bool:
        return self._version == self.graph.version

    def update(self) -> set[str]:
        """Catch up with the graph, and return the paths whose text changed."""
        files = self.graph.files
        paths = None if self._version is None else self.graph.changed_since(self._version)
        self._version = self.graph.version
        suspects = {*files, *self._files} if paths is None else paths
        changed = {path for path in suspects if files.get(path) is not self._files.get(path)}
        for path in changed:
            self._studies.pop(path, None)
            if old := self._files.pop(path, None):
                for symbol in definitions_in(old):
                    self._by_content[content_of(old, symbol)].discard(symbol.id)
            if new := files.get(path):
                self._files[path] = new
                for symbol in definitions_in(new):
                    self._by_content.setdefault(content_of(new, symbol), set()).add(symbol.id)
        return changed

    def with_content(self, content: int) -> list[Symbol]:
        return [self.graph.symbol(found) for found in self._by_content.get(content, ())]

    def copies(self, content: int) -> int:
        return len(self._by_content.get(content, ()))

    def content(self, symbol: Symbol) -> int:
        return content_of(self.graph.files[symbol.file], symbol)

    def at(self, path: str, name: str) -> list[Symbol]:
        """Several, for overloads."""
        return self._study(path).by_name.get(name, []) if path in self.graph.files else []

    def is_saved(self, symbol: Symbol) -> bool:
        file = self.graph.files[symbol.file]
        return not (file.unsaved or file.mended)

    def fingerprint(self, symbol: Symbol, looks: Iterable[Look] = ()) -> str:
        """A look that was taken of this very text saves parsing the file."""
        here = source_of(self.graph.files[symbol.file]), name_of(symbol), self.content(symbol)
        for look in looks:
            if (look.source, look.name, look.content) == here and not look.has_first_fingerprint:
                return look.fingerprint
        known = self._study(symbol.file).fingerprints
        if symbol.index not in known:
            known[symbol.index] = fingerprint_of(self.graph.files[symbol.file], symbol)
        return known[symbol.index]

    def has_same_code(self, symbol: Symbol, look: Look) -> bool:
        if not look.has_first_fingerprint:
            return self.fingerprint(symbol) == look.fingerprint
        return self._study(symbol.file).first_fingerprints[symbol.index] == look.fingerprint

    def sketch(self, symbol: Symbol) -> str:
        return self._sketched(symbol)[0]

    def callers(self, symbol: Symbol) -> set[int]:
        sources = (self.graph.symbol(e.source) for e in self.graph.incoming(symbol) if _uses(e))
        return {checksum(source.qualified) for source in sources if source is not symbol}

    def siblings(self, symbol: Symbol) -> Collection[int]:
        """The names of the members of its class, its own among them, in order of checksum."""
        return self._study(symbol.file).members.get(symbol.parent, ()) if symbol.parent > 0 else ()

    def follows(self, symbol: Symbol) -> int:
        return self._study(symbol.file).follows.get(symbol.index, 0)

    def look(self, symbol: Symbol) -> Look:
        file, name = self.graph.files[symbol.file], name_of(symbol)
        sketch, words = self._sketched(symbol)
        overloads = [other for other in self.at(symbol.file, name) if other is not symbol]
        namesakes = self.graph.named(symbol.name)
        return Look(
            path=self._prefix + symbol.file,
            name=name,
            kind=symbol.kind,
            language=file.language,
            fingerprint=self.fingerprint(symbol),
            source=source_of(file),
            content=self.content(symbol),
            sketch=sketch,
            words=words,
            signature=signature_of(symbol),
            overloads=tuple(map(signature_of, overloads)),
            callers=_few(self.callers(symbol)),
            siblings=self._few_siblings(symbol),
            follows=self.follows(symbol),
            twins=len(self._by_content[self.content(symbol)]) - 1,
            namesakes=sum(s.qualified == name and s.file != symbol.file for s in namesakes),
        )

    def _sketched(self, symbol: Symbol) -> tuple[str, int]:
        known = self._study(symbol.file).sketches
        if symbol.index not in known:
            self.fingerprint(symbol)  # while the file's tokens are at hand
            known[symbol.index] = _sketch(self.graph.files[symbol.file], symbol)
        return known[symbol.index]

    def _study(self, path: str) -> "_Study":
        if path not in self._studies:
            self._studies[path] = _Study(self.graph.files[path])
        return self._studies[path]

    def _few_siblings(self, symbol: Symbol) -> tuple[int, ...]:
        others = (name for name in self.siblings(symbol) if name != checksum(symbol.name))
        return tuple(islice(others, _MOST_CLUES))


class Census:
    """Every place, name and content that a definition of this project has been seen to have."""

    def __init__(self) -> None:
        self._marks: set[int] = set()

    def __bool__(self) -> bool:
        return bool(self._marks)

    def __contains__(self, mark: int) -> bool:
        return mark in self._marks

    def learn(self, packed: bytes) -> None:
        self._marks.update(array("Q", packed[: len(packed) // 8 * 8]))

    def news(self, files: Iterable[File]) -> bytes:
        """The marks of these files that it lacks, packed."""
        marks: set[int] = set()
        for file in files:
            for symbol in definitions_in(file):
                marks.update((symbol.id, symbol.key, content_of(file, symbol)))
        return array("Q", marks - self._marks).tobytes()


def definitions_in(file: File) -> Iterator[Symbol]:
    return (symbol for symbol in file.symbols if not symbol.index or not symbol.flags & HIDDEN)


def name_of(symbol: Symbol) -> str:
    return symbol.qualified if symbol.index else ""


def content_of(file: File, symbol: Symbol) -> int:
    return symbol.content if symbol.index else int.from_bytes(file.digest[:4])


def signature_of(symbol: Symbol) -> int:
    return checksum("".join(symbol.signature.split()))


def family_of(kind: str) -> str:
    """A function that becomes a method, or a struct that becomes a class, is the same thing."""
    if kind in CALLABLE_KINDS:
        return "callable"
    return "type" if kind in TYPE_KINDS else "file" if kind == "file" else "value"


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def source_of(file: File) -> str:
    return file.digest[:8].hex()


def _uses(edge: Edge) -> bool:
    return edge.kind in (CALLS, REFERS)


def _few(clues: set[int]) -> tuple[int, ...]:
    return tuple(sorted(clues)[:_MOST_CLUES])


class _Study:
    """What has been worked out about one version of a file."""

    def __init__(self, file: File) -> None:
        self.fingerprints: dict[int, str] = {}
        self._file = file
        self.sketches: dict[int, tuple[str, int]] = {}
        self.by_name: dict[str, list[Symbol]] = {}
        #: By index, the checksum of the name that is defined before it.
        self.follows: dict[int, int] = {}
        members: dict[int, list[int]] = {}
        for symbol in definitions_in(file):
            self.by_name.setdefault(name_of(symbol), []).append(symbol)
            earlier = members.setdefault(symbol.parent, [])
            self.follows[symbol.index] = earlier[-1] if earlier else 0
            earlier.append(checksum(symbol.name))
        self.members = {parent: dict.fromkeys(sorted(names)) for parent, names in members.items()}

    @cached_property
    def first_fingerprints(self) -> list[str]:
        return first_fingerprints(self._file)


_code_of = lru_cache(maxsize=4)(Code.of)


def fingerprint_of(file: File, symbol: Symbol) -> str:
    return SCHEME + _code_of(file).fingerprint(symbol)


def _sketch(file: File, symbol: Symbol) -> tuple[str, int]:
    texts = _code_of(file).texts(symbol)
    # Neighbours often share a long signature, which would make any two short bodies look alike.
    body = [text for text in texts[_declaration_length(texts, symbol) :] if text != ";"]
    return similarity.sketch(body, symbol.name), similarity.telling_words(body, symbol.name)


def _declaration_length(texts: list[str], symbol: Symbol) -> int:
    """How many tokens lead up to the name and, for a function, go on to spell its signature."""
    if not symbol.index or symbol.name not in texts:
        return 0
    at = texts.index(symbol.name) + 1
    rest = symbol.signature.partition(symbol.name)[2] if symbol.kind in CALLABLE_KINDS else ""
    brackets, rest = rest.endswith(")"), _squeezed(rest)
    while at < len(texts) and (rest or (brackets and texts[at] in ("(", ")"))):
        # A signature may have comments in it, which are no tokens.
        if (text := _squeezed(texts[at])) not in rest:
            break
        rest, at = rest[rest.index(text) + len(text) :], at + 1
    return at


def _squeezed(text: str) -> str:
    """Without what a formatter may change."""
    return re.sub(r"[\s,'\"()]", "", text)
