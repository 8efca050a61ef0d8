"""An indexed file: its facts, its text and, once resolved, its edges."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from sys import intern
from typing import Protocol
from weakref import ref

from msgspec import Struct
from msgspec.msgpack import Decoder, encode
from msgspec.structs import replace

from codecairn.base.compression import compress, decompress
from codecairn.base.paths import name_of
from codecairn.facts.edges import Edge, Resolution
from codecairn.facts.glimpses import glimpse_of
from codecairn.facts.roles import is_test_path
from codecairn.facts.symbols import HIDDEN, Body, Declarations, Facts, Head, Symbol

ID_MASK = (1 << 62) - 1

_TEXTS_AT_ONCE = 200
#: Lines are counted this many bytes at a time.
_STRIDE = 1024
_LARGEST_KEPT_TEXT = 100_000
_HEAD = Decoder(Head)
_BODY = Decoder(Body)
_DECLARATIONS = Decoder(Declarations)


class Packed(Struct, array_like=True, frozen=True, gc=False):
    """A file's facts and text as workers return them and the store keeps them. No path is in it."""

    digest: bytes  # of the language and the text
    language: str
    head: bytes
    body: bytes
    text: bytes


class Outline(Struct, array_like=True, gc=False):
    """What is known of a file while none of it is unpacked."""

    digest: bytes
    language: str
    is_test: bool
    head: Head  # without its symbols and flows


class Saved(Struct, array_like=True, frozen=True, gc=False):
    """A resolved file as it is saved, apart from its facts."""

    edges: bytes
    reads: bytes
    mark: bytes  # a digest of the edges and the facts
    visible: int  # how many symbols
    namespaces: tuple[str, ...]
    size: int  # about how many bytes it takes when all of it is unpacked


class Source(Protocol):
    """Where a saved file's parts come from."""

    @property
    def lock(self) -> AbstractContextManager[object]: ...

    @property
    def fits_whole(self) -> bool: ...

    def packed(self, file: "File") -> Packed: ...

    def packed_texts(self, digests: list[bytes]) -> dict[bytes, bytes]:
        """By digest, the packed texts of those of them that are saved."""

    def resolution(self, file: "File", saved: Saved, symbols: list[Symbol]) -> Resolution: ...

    def edges_to(self, saved: Saved, target: int) -> list[Edge]: ...

    def place(self, file: "File", symbols: list[Symbol]) -> None: ...


class File:
    """One version of one file. An edit makes a new `File`.

    Once it is saved, its symbols, facts and edges may be let go. They come back when asked for.
    """

    __slots__ = (
        "_flows",
        "_in_use",
        "_packed",
        "_resolution",
        "_symbols",
        "_text",
        "digest",
        "errors",
        "is_test",
        "language",
        "mended",
        "outline",
        "package",
        "path",
        "problem",
        "saved",
        "source",
        "unsaved",
    )

    def __init__(self, path: str, facts: Packed | Outline) -> None:
        """With only an outline, it must be given its `source` and its `saved` edges."""
        self.path = path
        self.source: Source | None = None
        #: None while the file's edges are not those that were saved.
        self.saved: Saved | None = None
        self._packed: Packed | None = None
        self._symbols: list[Symbol] | None = None
        self._resolution: Resolution | None = None
        self._text = self._flows = b""
        self._in_use: tuple[ref[Symbol], ...] = ()
        if isinstance(facts, Packed):
            head = _HEAD.decode(decompress(facts.head))
            self._packed, self._resolution = facts, Resolution([], {}, b"")
            self._symbols, self._flows = _located(head.symbols, path), head.flows
            head = replace(head, symbols=[], flows=b"")
            facts = Outline(facts.digest, facts.language, is_test_path(path), head)
        self.outline = facts
        self.digest = facts.digest
        self.language = intern(facts.language)
        self.is_test = facts.is_test
        self.package = facts.head.package
        self.errors = facts.head.errors
        self.problem = facts.head.problem
        #: The text is an editor's, and differs from the disk's.
        self.unsaved = False
        #: The text does not parse, and the symbols that the error swallowed are as last seen.
        self.mended = False

    @property
    def symbols(self) -> list[Symbol]:
        return self._symbols or self._unpack_symbols()

    @property
    def flows(self) -> bytes:
        if self._symbols is None:
            self._unpack_symbols()
        return self._flows

    @property
    def packed(self) -> Packed:
        if (packed := self._packed) is None:
            assert self.source is not None
            packed = self.source.packed(self)
            packed = self._packed = replace(packed, text=self._text or packed.text)
        return packed

    @property
    def packed_text(self) -> bytes:
        """As `packed.text`, without fetching the facts. Unless memory is short, it is kept."""
        if self._text or self._packed:
            return self._text or self.packed.text
        return next(packed_texts([self]))

    @property
    def resolution(self) -> Resolution:
        if (resolution := self._resolution) is None:
            assert self.source is not None and self.saved is not None
            resolution = self.source.resolution(self, self.saved, self._symbols or [])
            self._resolution = resolution
        return resolution

    @resolution.setter
    def resolution(self, resolution: Resolution) -> None:
        self._resolution, self.saved = resolution, None

    @property
    def reads(self) -> bytes:
        """As `resolution.reads`, without unpacking the edges."""
        return self.saved.reads if self.saved else self.resolution.reads

    @property
    def body(self) -> Body:
        return _recent_body(self.packed.body)

    @property
    def declarations(self) -> Declarations:
        """The terms and details of `body`. Without its sites, they unpack in half the time."""
        return _recent_declarations(self.packed.body)

    @property
    def text(self) -> str:
        """Exactly the text that was parsed, with `\\n` as its only line end."""
        return unpack_text(self.packed_text).decode()

    def lines(self, numbers: Iterable[int]) -> dict[int, str]:
        """Some lines by their numbers, without splitting the rest. One that it lacks is empty."""
        data, found = unpack_text(self.packed_text), dict.fromkeys(sorted(numbers), "")
        at, line = 0, 1  # `line` holds the offset `at`
        for number in (number for number in found if number > 0):
            while at < len(data) and line + (ends := data.count(b"\n", at, at + _STRIDE)) < number:
                at, line = at + _STRIDE, line + ends
            while line < number and (end := data.find(b"\n", at)) >= 0:
                at, line = end + 1, line + 1
            if line == number:
                end = data.find(b"\n", at)
                found[number] = data[at : end if end >= 0 else None].decode()
        return found

    def enclosing(self, line: int) -> Symbol:
        """The innermost visible symbol around a line, else the file's top level."""
        around = [s for s in self.symbols if s.start_line <= line <= s.end_line]
        visible = [s for s in around if not s.flags & HIDDEN]
        return min(visible, key=lambda s: s.end_line - s.start_line, default=self.symbols[0])

    def edges_to(self, target: int) -> list[Edge]:
        """The file's edges that end at one symbol. The others stay packed."""
        if self._resolution is None and self.source is not None and self.saved is not None:
            return self.source.edges_to(self.saved, target)
        return [edge for edge in self.resolution.edges if edge.target == target]

    def release(self) -> None:
        """Let go of all that the source can give back."""
        assert self.source is not None
        self._packed, self._text = None, b""
        if self.saved is not None:
            self._resolution = None
        if self._symbols is not None:
            # Symbols are compared by identity, so one that is held elsewhere must come back itself.
            references = list(map(ref, self._symbols))
            self._symbols, self._flows = None, b""
            self._in_use = tuple(reference for reference in references if reference() is not None)

    def _unpack_symbols(self) -> list[Symbol]:
        assert self.source is not None
        with self.source.lock:
            if self._symbols is None:
                head = _HEAD.decode(decompress(self.packed.head))
                symbols, self._flows = _located(head.symbols, self.path), head.flows
                self.source.place(self, symbols)
                for reference in self._in_use:
                    if (symbol := reference()) is not None:
                        symbols[symbol.index] = symbol
                self._symbols, self._in_use = symbols, ()
            return self._symbols


def packed_texts(files: Iterable[File]) -> Iterator[bytes]:
    """The `packed_text` of each of one project's files. Many are fetched together."""
    rest = iter(files)
    while batch := list(islice(rest, _TEXTS_AT_ONCE)):
        absent = [file for file in batch if not (file._text or file._packed)]
        source = absent[0].source if absent else None
        fetched = source.packed_texts([file.digest for file in absent]) if source else {}
        for file in absent if source and source.fits_whole else ():
            file._text = fetched.get(file.digest, b"")
        yield from (file._text or fetched.get(file.digest) or file.packed.text for file in batch)


def pack(language: str, source: bytes, facts: Facts) -> Packed:
    head, body, text = map(compress, (encode(facts.head), encode(facts.body), source))
    return Packed(text_digest(language, source), language, head, body, text)


def unpack(packed: Packed) -> tuple[bytes, Facts]:
    """The text and the facts that were packed, as objects that nothing else holds."""
    head = _HEAD.decode(decompress(packed.head))
    return decompress(packed.text), Facts(head, unpack_body(packed.body))


def text_digest(language: str, source: bytes) -> bytes:
    return blake2b(source, digest_size=16, key=language.encode()).digest()


def stable_hash(text: str) -> int:
    """The same in every process, unlike `hash`."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) & ID_MASK


def unpack_body(packed: bytes) -> Body:
    return _BODY.decode(decompress(packed))


def unpack_text(packed: bytes) -> bytes:
    """One question often reads a text several times."""
    return _recent_text(packed) if len(packed) <= _LARGEST_KEPT_TEXT else decompress(packed)


def forget_unpacked() -> None:
    _recent_text.cache_clear()
    _recent_body.cache_clear()
    _recent_declarations.cache_clear()
    glimpse_of.cache_clear()


def _located(symbols: list[Symbol], path: str) -> list[Symbol]:
    place = stable_hash(path)
    for index, symbol in enumerate(symbols):
        is_plain = symbol.qualified == symbol.name
        symbol.name, symbol.kind = intern(symbol.name), intern(symbol.kind)
        if is_plain:
            symbol.qualified = symbol.name
        symbol.file = path
        symbol.index = index
        symbol.id = symbol.key ^ place
    symbols[0].name = symbols[0].qualified = name_of(path)
    return symbols


_recent_text = lru_cache(maxsize=32)(decompress)
_recent_body = lru_cache(maxsize=24)(unpack_body)


@lru_cache(maxsize=48)
def _recent_declarations(packed: bytes) -> Declarations:
    return _DECLARATIONS.decode(decompress(packed))
