"""C source that is being rewritten without moving any byte."""

import re

from codecairn.languages.texts import spaces

_COMMENT = rb"/\*[^*]*(?:\*(?!/)[^*]*)*(?:\*/)?|//[^\n\\]*(?:\\.[^\n\\]*)*"
_LITERAL = (
    rb'"(?<=R")([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z)'
    rb'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
    rb"|'(?<![0-9a-fA-F]')(?:[^'\\\n]|\\.){1,10}'"
)
_NOT_CODE = _COMMENT + b"|" + _LITERAL


class Text:
    def __init__(self, source: bytes) -> None:
        self.source = bytearray(source)
        #: The same without comments, the insides of literals, and directives once they are read.
        self.code = bytearray(without_prose(source))

    def blank(self, start: int, end: int) -> None:
        self.source[start:end] = self.code[start:end] = spaces(self.source[start:end])

    def put(self, at: int, text: bytes) -> None:
        self.source[at : at + len(text)] = self.code[at : at + len(text)] = text


def without_prose(source: bytes) -> bytes:
    """Comments become spaces, and literals keep only their quotes."""
    return re.sub(_NOT_CODE, _emptied, source, flags=re.DOTALL)


def _emptied(match: re.Match[bytes]) -> bytes:
    found = match[0]
    if found[0] == ord("/"):
        # With no line ends, so that a comment does not end the directive that it is in.
        return b" " * len(found)
    return b'"' + b" " * (len(found) - 2) + b'"'
