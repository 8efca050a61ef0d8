"""Edits JSON that may hold comments and trailing commas, leaving all other text as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from codecairn.ecosystems.formats import parse_json

_STRING = r'("(?:[^"\\\n]|\\.)*+")'
_COMMENTS = re.compile(rf"{_STRING}|//[^\n]*|/\*(?s:.*?)\*/")
_TRAILING_COMMAS = re.compile(rf"{_STRING}|,(?=\s*+[}}\]])")
_SPACE = re.compile(r"\s*")
_GAP = re.compile(r"[\s,:]*")
_TO_LINE_END = re.compile(r"(?:[ \t]|//[^\n]*|/\*(?s:.*?)\*/)*")


#: A member's name, or an item's position in a list.
Key = str | int


class _Member(NamedTuple):
    key: Key
    start: int
    value_start: int
    end: int


def load(text: str) -> Any:
    """Raises ValueError, naming the line."""
    return parse_json(text)


def put(text: str, keys: Sequence[Key], value: Any) -> str:
    """Set the value at a path of keys, making the objects and lists on the way."""
    if not _plain(text).strip():
        text = f"{text.rstrip()}\n{{}}\n".lstrip()
    plain = _plain(text)
    opening = plain.index("{")
    for depth, key in enumerate(keys):
        members = _members(plain, opening)
        found = _last(members, key)
        if found and depth + 1 < len(keys) and plain[found.value_start] == _opener(keys[depth + 1]):
            opening = found.value_start
            continue
        for inner in reversed(keys[depth + 1 :]):
            value = [value] if isinstance(inner, int) else {inner: value}
        if found is None:
            return _appended(text, opening, members, key, value)
        written = _written(value, _margin(text, found.start), _indent_unit(plain))
        return text[: found.value_start] + written + text[found.end :]
    return text


def drop(text: str, keys: Sequence[Key]) -> str:
    """Remove the member at a path of keys, however many times it is written."""
    while True:
        plain = _plain(text)
        opening, found = plain.find("{"), None
        for key in keys:
            members = (
                _members(plain, opening) if plain[opening : opening + 1] == _opener(key) else []
            )
            if (found := _last(members, key)) is None:
                return text
            opening = found.value_start
        assert found is not None
        text = _without(text, members, found)
        if isinstance(found.key, int):
            return text


def _opener(key: Key) -> str:
    return "[" if isinstance(key, int) else "{"


def _appended(text: str, opening: int, members: list[_Member], key: Key, value: Any) -> str:
    unit, outer = _indent_unit(_plain(text)), _margin(text, opening)
    margin, after, ending = outer + unit, opening + 1, ""
    if members:
        last = members[-1]
        if "\n" in text[opening : last.start]:
            margin = _margin(text, last.start)
        comma = _comma_after(text, last)
        if comma is None:
            text, comma = f"{text[: last.end]},{text[last.end :]}", last.end
        else:
            ending = ","
        after = comma + 1
    # A comment at the end of the line stays with what it describes.
    after = _skip(_TO_LINE_END, text, after)
    closing = "" if text[after] == "\n" else f"\n{outer}"
    label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
    member = f"\n{margin}{label}{_written(value, margin, unit)}{ending}{closing}"
    return text[:after] + member + text[after:]


def _without(text: str, members: list[_Member], member: _Member) -> str:
    comma = _comma_after(text, member)
    if comma is None and len(members) > 1:
        comma = _comma_after(text, members[-2])
    before, after = text[: member.start], text[member.end :]
    if comma is not None and comma < member.start:
        before = before[:comma] + before[comma + 1 :]
    elif comma is not None:
        after = text[member.end : comma] + text[comma + 1 :]
    if before.rstrip(" \t").endswith("\n") and after.lstrip(" \t").startswith("\n"):
        before, after = before.rstrip(" \t"), after.lstrip(" \t")[1:]
    return before + after


def _members(plain: str, opening: int) -> list[_Member]:
    decode = json.JSONDecoder().raw_decode
    members: list[_Member] = []
    start = _skip(_GAP, plain, opening + 1)
    while plain[start] not in "}]":
        key, after_key = (len(members), start) if plain[opening] == "[" else decode(plain, start)
        value_start = _skip(_GAP, plain, after_key)
        end = decode(plain, value_start)[1]
        members.append(_Member(key, start, value_start, end))
        start = _skip(_GAP, plain, end)
    return members


def _last(members: list[_Member], key: Key) -> _Member | None:
    """Of a key written twice, parsers keep the last."""
    return next((member for member in reversed(members) if member.key == key), None)


def _comma_after(text: str, member: _Member) -> int | None:
    uncommented = _blanked(_COMMENTS, text)
    position = _skip(_SPACE, uncommented, member.end)
    return position if uncommented[position] == "," else None


def _written(value: Any, margin: str, unit: str) -> str:
    inner = margin + unit
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        items = (inner + _written(item, inner, unit) for item in value)
        return "[\n" + ",\n".join(items) + f"\n{margin}]"
    if not isinstance(value, dict) or not value:
        # Escapes read the same in every encoding.
        return json.dumps(value)
    lines = (f"{inner}{json.dumps(k)}: {_written(v, inner, unit)}" for k, v in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{margin}}}"


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_unit(plain: str) -> str:
    found = re.search(r'\n([ \t]+)"', plain)
    return found[1] if found else "  "


def _plain(text: str) -> str:
    """Strict JSON in which everything is at the same position."""
    return _blanked(_TRAILING_COMMAS, _blanked(_COMMENTS, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
