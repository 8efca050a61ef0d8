"""A file's tokens, with the brackets and chains of names that they form."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec.msgpack import decode, encode

from codecairn.base.compression import compress, decompress
from codecairn.facts.files import File, Packed
from codecairn.languages.tokens import Token, tokens

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "${": "}", "#[": "]", "%i[": "]", "%w[": "]"}
_DOTS = (".", "?.", "::", "->", "?->", "\\")


class Words(list[Token]):
    """Without comments and layout."""

    def __init__(self, file: File) -> None:
        super().__init__(decode(decompress(_packed(file.packed)), type=list[Token]))

    def at(self, line: int, column: int) -> int:
        return bisect_left(self, (line, column), key=lambda word: (word.line, word.column))

    def outermost(self, start: int, end: int) -> Iterator[int]:
        """The places in a range that are outside its brackets, with each opening bracket."""
        while start < end:
            yield start
            start = self.after(start)

    def after(self, at: int) -> int:
        """The next place, past all that an opening bracket holds."""
        return max(at, self.partners.get(at, at)) + 1

    def chain_start(self, at: int) -> int:
        """Where the `a.b(c).d` that ends with this word begins."""
        while at > 0:
            if self.partners.get(at, at) < at:
                at = self.partners[at]
                before = self[at - 1].text if at else ""
                if not (before[-1:].isalnum() or before[-1:] in ("_", ")")):
                    break
                at -= 1
            elif self[at - 1].text in _DOTS:
                at -= 2
            else:
                break
        return max(at, 0)

    @cached_property
    def partners(self) -> dict[int, int]:
        """Each bracket's other half."""
        found, stack = {}, list[int]()
        for at, word in enumerate(self):
            if word.text in _CLOSER_OF:
                stack.append(at)
            elif stack and word.text == _CLOSER_OF[self[stack[-1]].text]:
                found[at] = stack.pop()
                found[found[at]] = at
        return found


@lru_cache(maxsize=512)
def _packed(packed: Packed) -> bytes:
    """Kept small between readings, so that an edit parses only the file that changed."""
    every = tokens(packed.language, decompress(packed.text).decode())
    return compress(encode([w for w in every if w.kind not in ("comment", "layout")]))
