"""Stands in for the preprocessor, so that the grammar sees plain code.

Every branch of an `#if` is kept where they can follow one another, and otherwise the one that a
default build on 64-bit Linux most likely takes. Marks made of white space tell the walker which
stretches such a build leaves out.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

from codecairn.languages.packs.c.decorations import remove_decorations
from codecairn.languages.packs.c.text import Text, without_prose
from codecairn.languages.platforms import holds
from codecairn.languages.texts import spaces

USUAL_MARK = b"\v\f"
UNUSUAL_MARK = b"\f\v"

_DEEPEST = 40
_LONGEST_CONDITION = 600
_DIRECTIVE = rb"\n[ \t]*(#[ \t]*(\w*)([^\n\\]*(?:\\.[^\n\\]*)*))"
_REFERENCE = rb"const \w+ ?& ?\w+[,)]"
_CPP = (
    rb"\w::[~\w]|\bnamespace\b[\w\s]*\{|\btemplate\s*<|\b(?:public|private|protected):"
    rb"|\n\s*(?:class\s+\w[\w\s]*[:{;]|using\s+\w|virtual\s)|\b" + _REFERENCE
)
#: The macros that a default build on 64-bit Linux is taken to define.
_SET = (
    r"(?:__)?(?:linux|unix|x86_64|amd64|GNUC|GLIBC|STDC\w*|ELF|LP64|KERNEL|SSE2?)(?:__)?$"
    r"|(?!\w*(?:WIN|DEBUG|NO_|DISABLE|_MSC))(?:(?:\w+_)?HA(?:VE|S)_|CONFIG_|\w*VERSION|__has_"
    r"|\w*(?:LINUX|POSIX|UNIX|(?<!SINGLE_)THREAD|DLOPEN)|\w+_(?:MAX|SUPPORTED)$)"
)
_SET_BY_DOTNET = rb"\b(?:DEBUG|TRACE|NET|NETCOREAPP|NET(?:COREAPP)?\d+_\d+_OR_GREATER)\b"


class _Branch(NamedTuple):
    start: int  # of its directive
    end: int
    is_taken: bool
    is_dead: bool  # as under `#if 0`


class _Conditional(NamedTuple):
    #: Whether a default build reaches the place where it stands.
    is_usual: bool
    branches: list[_Branch]


def grammar_for(source: bytes) -> str:
    """A `.h` file may be C++."""
    hinted = any(
        hint in source for hint in (b"::", b"class ", b"namespace", b"template", b"public:")
    ) or re.search(_REFERENCE, source)
    return "cpp" if hinted and re.search(_CPP, b"\n" + without_prose(source)) else "c"


def prepare(source: bytes) -> bytes:
    text = Text(source)
    _read_directives(text, {})
    remove_decorations(text)
    return bytes(text.source)


def without_directives(source: bytes) -> bytes:
    """For C#, whose grammar passes over every branch but the first."""
    if not re.search(rb"#[ \t]*el(?:se|if)\b", source):
        return source
    plain, marked = Text(source), with_marks(source)
    _read_directives(plain, {})
    # Which branches are blanked decides the fingerprints of memos, so only the marks are taken.
    for at in marks_in(bytes(plain.source)):
        if marked[at : at + 2] in (USUAL_MARK, UNUSUAL_MARK):
            plain.source[at : at + 2] = marked[at : at + 2]
    return bytes(plain.source)


def with_marks(source: bytes) -> bytes:
    """C# with its conditions marked as a debug build for the current .NET meets them."""
    text = Text(source)
    _read_directives(text, {name.decode(): "" for name in re.findall(_SET_BY_DOTNET, source)})
    return bytes(text.source)


def marks_in(source: bytes) -> list[int]:
    return [mark.start() for mark in re.finditer(USUAL_MARK + b"|" + UNUSUAL_MARK, source)]


def is_left_out(marked: bytes, marks: list[int], offset: int) -> bool:
    at = bisect_left(marks, offset)
    return at > 0 and marked.startswith(UNUSUAL_MARK, marks[at - 1])


def _read_directives(text: Text, defined: dict[str, str]) -> None:
    open_ones: list[_Conditional] = []
    is_usual = True
    for match in re.finditer(_DIRECTIVE, b"\n" + text.code, re.DOTALL):
        start, end = match.start(1) - 1, match.end() - 1
        word, rest = match[2], match[3]
        if word in (b"define", b"include"):
            if word == b"define":
                _flatten(text, start, end)
                if is_usual and (plain := re.match(rb"\s+(\w+)\s*(\w*)", rest)):
                    defined[plain[1].decode()] = plain[2].decode()
            text.code[start:end] = spaces(text.code[start:end])
            continue
        text.blank(start, end)
        if word.startswith(b"if"):
            open_ones.append(_Conditional(is_usual, []))
        elif not open_ones or not word.startswith((b"el", b"endif")):
            continue
        conditional = open_ones[-1]
        if word == b"endif":
            if len(open_ones) <= _DEEPEST:
                _settle(text, conditional, start)
            open_ones.pop()
            is_usual = conditional.is_usual
        else:
            condition = (
                rest[:_LONGEST_CONDITION].decode(errors="ignore").replace("\\\n", " ").strip()
            )
            earlier = any(branch.is_taken for branch in conditional.branches)
            taken = not earlier and _is_met(word.decode(), condition, defined)
            conditional.branches.append(_Branch(start, end, taken, condition == "0"))
            is_usual = conditional.is_usual and taken
        text.source[start : start + 2] = USUAL_MARK if is_usual else UNUSUAL_MARK


def _flatten(text: Text, start: int, end: int) -> None:
    """The grammar ends a macro at its first comment, so take out all but a last one."""
    if text.source.find(b"/", start, end) < 0:
        return
    last = start + len(text.code[start:end].rstrip())
    for match in re.finditer(rb"/\*.*?\*/|//[^\n]*", bytes(text.source[start:last]), re.DOTALL):
        blanked = spaces(match[0]).replace(b" \n", b"\\\n")
        if match[0].startswith(b"//") and match[0].endswith(b"\\"):
            blanked = blanked[:-1] + b"\\"
        if text.code[start + match.start() : start + match.end()].isspace():
            text.source[start + match.start() : start + match.end()] = blanked


def _settle(text: Text, conditional: _Conditional, end: int) -> None:
    """Blank the branches that cannot stand beside the others."""
    branches = conditional.branches
    ends = [branch.start for branch in branches[1:]] + [end]
    bodies = [text.code[branch.end : stop] for branch, stop in zip(branches, ends, strict=True)]
    live = [body for body, branch in zip(bodies, branches, strict=True) if not branch.is_dead]
    are_balanced = all(
        body.count(b"{") == body.count(b"}") and body.count(b"(") == body.count(b")")
        for body in live
    )
    filled = [body.strip() for body in live if not body.isspace()]
    are_whole = len(filled) < 2 or all(
        (b";" in body or b"}" in body or body.endswith((b",", b":")))
        and not body.startswith(b"else")
        for body in filled
    )
    for (_, start, taken, is_dead), stop in zip(branches, ends, strict=True):
        if is_dead or not (taken or (are_balanced and are_whole)):
            text.blank(start, stop)


def _is_met(word: str, condition: str, defined: dict[str, str]) -> bool:
    if word == "else":
        return True
    if word.endswith("def"):
        return (condition in defined or _is_set(condition)) != word.endswith("ndef")
    condition = re.sub(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))", r"?\1\2", condition)
    condition = re.sub(r"\bIS_ENABLED\b|(?:>>|<<)\s*\w+|(?<=\w)\s*\([^()]*\)", "", condition)
    while (bare := re.sub(r"\(\s*(\??\w+)\s*\)", r"\1", condition)) != condition:
        condition = bare
    return holds(condition, lambda term: _is_true(term, defined))


def _is_true(term: str, defined: dict[str, str]) -> bool:
    if term.startswith("?"):
        return term[1:] in defined or _is_set(term[1:])
    left, operator, right = [*map(str.strip, re.split(r"([<>=!]=?)", term)), "!=", "0"][:3]
    values = [_number(side, defined) for side in (left, right)]
    order = (values[0] > values[1]) - (values[0] < values[1])
    return order in {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,)}.get(
        operator, (-1, 1)
    )


def _number(word: str, defined: dict[str, str]) -> int:
    """A macro that is taken to be set counts as newer than any version that it is compared with."""
    if digits := re.match(r"[0-9]{1,18}", defined.get(word) or word):
        return int(digits[0]) or word.startswith("0x")
    return 1 << 62 if word in defined or word == "__cplusplus" or _is_set(word) else 0


def _is_set(name: str) -> bool:
    return re.match(_SET, name) is not None
