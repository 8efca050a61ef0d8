"""The text of every file in a project, parsed or not, and which of them hold a word.

Nothing is read or listed until a question needs it or the index is idle, so indexing pays nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, islice
from typing import Protocol

from msgspec import Struct

from codecairn.base.compression import compress, decompress
from codecairn.base.word_index import WordIndex, has_whole
from codecairn.facts.files import File, packed_texts, unpack_text

_FILES_IN_A_STEP = 50
#: The texts that are not in the word index are scanned this many times before they are listed.
_MOST_SCANS = 10
_SPARE_ROWS = 1000


class Text(Struct, eq=False, gc=False):
    """One version of one file. Its only line end is `\\n`."""

    path: str
    #: Compressed, or the indexed file that has it.
    stored: bytes | File
    #: The text is an editor's, and differs from the disk's.
    unsaved: bool = False
    #: Set while `stored` holds the bytes as they were saved. Most files never need decoding.
    decode: Callable[[bytes], str] | None = None

    @property
    def packed(self) -> bytes:
        return self.stored if isinstance(self.stored, bytes) else self.stored.packed_text

    @property
    def identity(self) -> bytes:
        """Equal only for equal texts, and needs no fetching."""
        return self.stored if isinstance(self.stored, bytes) else self.stored.digest

    @property
    def data(self) -> bytes:
        if self.decode is not None:
            decoded = self.decode(decompress(self.packed)).encode()
            self.stored, self.decode = compress(decoded), None
        return unpack_text(self.packed)

    @property
    def text(self) -> str:
        return self.data.decode()


class Unparsed(Protocol):
    """Where the files that are not in the graph come from."""

    def read(self, path: str) -> Text | None:
        """None for what is absent, binary or unreadable."""

    def unsearched(self) -> dict[str, str]:
        """By path, why a file or folder that may hold text was not read."""


class Texts:
    """Use it only where the graph may be read."""

    def __init__(self, files: Mapping[str, File]) -> None:
        self.unparsed: Unparsed | None = None
        #: Grows with every change to a file.
        self.version = 0
        self._files = files
        self._texts: dict[str, Text] = {}
        self._changed: set[str] = set()
        self._scans = 0
        self._forget_words()

    def note(self, paths: Iterable[str]) -> None:
        """These files may have changed, come or gone."""
        for path in paths:
            self._changed.add(path)
            self.version += 1

    def get(self, path: str) -> Text | None:
        if path in self._changed:
            self._load(path)
        return self._texts.get(path)

    def all(self) -> Mapping[str, Text]:
        for path in list(self._changed):
            self._load(path)
        self._changed.clear()  # an emptied set is otherwise as slow to go through as a full one
        return self._texts

    def holding(self, name: str) -> list[Text]:
        """Every text in which a name stands as whole words in any case, and perhaps others."""
        texts = self.all()
        # A process that asks little, as a shell command does, is quicker without the index.
        self._scans += bool(self._unlisted)
        if self._scans > _MOST_SCANS:
            self._list(list(self._unlisted))
            self._scans = 0
        numbers = self._words.holding(name) if self._numbers else []
        scanned = [texts[path] for path in (texts if numbers is None else self._unlisted)]
        listed = (self._paths[number] for number in numbers or () if number in self._paths)
        return [*(texts[path] for path in listed), *_having(scanned, name.encode().lower())]

    def unsearched(self) -> dict[str, str]:
        self.all()
        return self.unparsed.unsearched() if self.unparsed else {}

    def catch_up(self) -> bool:
        """Do a little of the reading and listing that has been put off. False once none is left."""
        for path in list(islice(self._changed, _FILES_IN_A_STEP)):
            self._load(path)
        self._list(list(islice(self._unlisted, _FILES_IN_A_STEP)))
        return bool(self._changed or self._unlisted)

    def _load(self, path: str) -> None:
        self._changed.discard(path)
        if (file := self._files.get(path)) is not None:
            text: Text | None = Text(path, file, file.unsaved)
        else:
            text = self.unparsed.read(path) if self.unparsed else None
        old = self._texts.pop(path, None)
        if text is not None:
            self._texts[path] = text
        if text is not None and old is not None and text.identity == old.identity:
            return
        self._paths.pop(self._numbers.pop(path, 0), None)
        (self._unlisted.add if text else self._unlisted.discard)(path)
        # The word index cannot drop a text, so it is begun again once most of it is outdated.
        if self._listed > 2 * len(self._texts) + _SPARE_ROWS:
            self._forget_words()

    def _list(self, paths: list[str]) -> None:
        numbered = dict(zip(count(self._listed + 1), paths, strict=False))
        self._words.add((number, self._texts[path].data) for number, path in numbered.items())
        self._listed += len(paths)
        self._paths |= numbered
        self._numbers |= {path: number for number, path in numbered.items()}
        self._unlisted.difference_update(paths)
        if not self._unlisted:
            self._unlisted.clear()  # as in `all`, so that it is quick to go through

    def _forget_words(self) -> None:
        self._words = WordIndex()
        self._listed = 0
        self._paths: dict[int, str] = {}
        self._numbers: dict[str, int] = {}
        self._unlisted = set(self._texts)


def _having(texts: list[Text], lowered: bytes) -> Iterator[Text]:
    of_files = packed_texts(text.stored for text in texts if isinstance(text.stored, File))
    for text in texts:
        data = decompress(next(of_files) if isinstance(text.stored, File) else text.stored)
        if text.decode is not None:
            # ASCII is spelt the same in every encoding that has no zero bytes.
            if lowered.isascii() and b"\0" not in data and lowered not in data.lower():
                continue
            data = text.data
        if has_whole(data.lower(), lowered):
            yield text
