"""An indexed file: its facts, its text and, once resolved, its edges."""

from functools import lru_cache
from hashlib import blake2b
from sys import intern

from msgspec import Struct
from msgspec.msgpack import Decoder, encode

from codecairn.base.compression import compress, decompress
from codecairn.facts.edges import Resolution
from codecairn.facts.roles import is_test_path
from codecairn.facts.symbols import HIDDEN, Body, Declarations, Facts, Head, Symbol

ID_MASK = (1 << 62) - 1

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


class File:
    """One version of one file. An edit makes a new `File`."""

    __slots__ = (
        "errors",
        "flows",
        "is_test",
        "language",
        "mended",
        "package",
        "packed",
        "path",
        "problem",
        "resolution",
        "symbols",
        "unsaved",
    )

    def __init__(self, path: str, packed: Packed) -> None:
        head = _HEAD.decode(decompress(packed.head))
        self.path = path
        self.packed = packed
        self.language = packed.language
        self.symbols = head.symbols
        self.package = head.package
        self.errors = head.errors
        self.problem = head.problem
        self.flows = head.flows
        self.is_test = is_test_path(path)
        #: The text is an editor's, and differs from the disk's.
        self.unsaved = False
        #: The text does not parse, and the symbols that the error swallowed are as last seen.
        self.mended = False
        self.resolution = Resolution([], {}, b"")
        place = stable_hash(path)
        for index, symbol in enumerate(self.symbols):
            is_plain = symbol.qualified == symbol.name
            symbol.name, symbol.kind = intern(symbol.name), intern(symbol.kind)
            if is_plain:
                symbol.qualified = symbol.name
            symbol.file = path
            symbol.index = index
            symbol.id = symbol.key ^ place
        self.symbols[0].name = self.symbols[0].qualified = path.rpartition("/")[2]

    @property
    def body(self) -> Body:
        return _recent_body(self.packed.body)

    @property
    def declarations(self) -> Declarations:
        """As `body`, for half the cost."""
        return _recent_declarations(self.packed.body)

    @property
    def text(self) -> str:
        """Exactly the text that was parsed, with `\\n` as its only line end."""
        return decompress(self.packed.text).decode()

    def enclosing(self, line: int) -> Symbol:
        """The innermost visible symbol around a line, else the file's top level."""
        around = [s for s in self.symbols if s.start_line <= line <= s.end_line]
        visible = [s for s in around if not s.flags & HIDDEN]
        return min(visible, key=lambda s: s.end_line - s.start_line, default=self.symbols[0])


def pack(language: str, source: bytes, facts: Facts) -> Packed:
    head, body, text = map(compress, (encode(facts.head), encode(facts.body), source))
    return Packed(text_digest(language, source), language, head, body, text)


def text_digest(language: str, source: bytes) -> bytes:
    return blake2b(source, digest_size=16, key=language.encode()).digest()


def stable_hash(text: str) -> int:
    """The same in every process, unlike `hash`."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) & ID_MASK


def unpack_body(packed: bytes) -> Body:
    return _BODY.decode(decompress(packed))


def forget_unpacked() -> None:
    _recent_body.cache_clear()
    _recent_declarations.cache_clear()


_recent_body = lru_cache(maxsize=24)(unpack_body)


@lru_cache(maxsize=48)
def _recent_declarations(packed: bytes) -> Declarations:
    return _DECLARATIONS.decode(decompress(packed))
