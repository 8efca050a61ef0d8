"""The types that JSDoc comments give to JavaScript."""

import re
from typing import NamedTuple

_TAG = re.compile(r"@(\w+)[ \t]*")
_NAME = re.compile(r"[\s*]*\[?([\w$.]+)")
_MARGIN = re.compile(r"\n\s*\*")
_CLOSURE_MARKS = re.compile(r"^\s*\.\.\.|(?:^|(?<=[<(|,]))\s*[?!]|[=?!]\s*$|\.(?=<)")
_SYNONYMS = {"return": "returns", "arg": "param", "prop": "property", "augments": "extends"}
_LONGEST_COMMENT = 10_000


class Tag(NamedTuple):
    tag: str
    type: str  # in TypeScript's syntax
    name: str


def tags_before(source: bytes, offset: int) -> list[Tag]:
    """The tags of the documentation comment that ends just before an offset."""
    nearby = source[max(0, offset - 80) : offset]
    if not (trimmed := nearby.rstrip()).endswith(b"*/"):
        return []
    end = offset - len(nearby) + len(trimmed)
    start = source.rfind(b"/**", max(0, end - _LONGEST_COMMENT), end)
    if start < 0 or source.find(b"*/", start, end) != end - 2:
        return []
    return tags_in(source[start:end].decode(errors="replace"))


def tags_in(comment: str) -> list[Tag]:
    found = []
    comment = comment[:_LONGEST_COMMENT]
    for match in _TAG.finditer(comment):
        start = end = match.end()
        if comment.startswith("{", start):
            end = _closing(comment, start)
        written = _CLOSURE_MARKS.sub("", _MARGIN.sub(" ", comment[start + 1 : max(start, end - 1)]))
        name = _NAME.match(comment, end)
        found.append(Tag(_SYNONYMS.get(match[1], match[1]), written, name[1] if name else ""))
    return found


def type_of(tags: list[Tag], tag: str, name: str = "") -> str:
    return next((t.type for t in tags if t.tag == tag and name in ("", t.name)), "")


def _closing(text: str, start: int) -> int:
    depth = 0
    for brace in re.finditer(r"[{}]", text[start : start + 1000]):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return start + brace.end()
    return start
