"""Patterns as in .gitignore, matched as git matches them.

Git compares bytes, so text is matched here with one character for each UTF-8 byte. No pattern
backtracks without bound, because a cloned repository chooses them.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_STAR = "*"
_FOLDERS = "**"
_TOKEN = re.compile(r"\*+|\\.|\[[!^]?+\]?+(?:\[:[a-z]*:\]|\\.|[^\]\\])*+\]|.", re.DOTALL)
_SET_ITEM = re.compile(r"\[:([a-z]*):\]|(\\.|.)(?:-(\\.|.))?", re.DOTALL)
_NAMED_SETS = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_NEVER = "(?!)"
MAX_PATTERN_LENGTH = 4096


class Rule(NamedTuple):
    line: int
    text: str
    negated: bool
    folders_only: bool
    anchored: bool  # matched against the whole path, not the last name
    glob: str


class Patterns:
    """The rules of one file or setting. The last that matches decides."""

    def __init__(self, lines: Iterable[str], *, fold_case: bool = False) -> None:
        self.rules = [rule for at, line in enumerate(lines, 1) if (rule := _parse(at, line))]
        self._flags = re.DOTALL | re.ASCII | (re.IGNORECASE if fold_case else 0)
        self._matchers: dict[bool, _Matcher] = {}

    def match(self, path: str, name: str, is_folder: bool) -> Rule | None:
        """The rule that decides a path itself, whose last part is `name`."""
        if (matcher := self._matchers.get(is_folder)) is None:
            rules = [rule for rule in self.rules if is_folder or not rule.folders_only]
            matcher = self._matchers[is_folder] = _Matcher(rules, self._flags)
        if not path.isascii():
            path, name = _bytewise(path), _bytewise(name)
        return matcher.match(path, name)

    def lead_below(self, folder: str) -> bool:
        """Whether a rule spells out a way into this folder, as `a/b/*.py` does into `a`."""
        names = _bytewise(folder).split("/")
        rules = (rule for rule in self.rules if rule.anchored and not rule.negated)
        return any(self._leads_below(_segments(rule.glob), names) for rule in rules)

    def _leads_below(self, segments: list[str], names: list[str]) -> bool:
        for depth, (segment, name) in enumerate(zip(segments, names, strict=False)):
            if segment == _FOLDERS:
                return depth > 0
            if not re.fullmatch(segment, name, self._flags):
                return False
        return len(segments) > len(names)


@lru_cache(maxsize=1024)
def ignore_file(text: str, fold_case: bool) -> Patterns:
    return Patterns(text.split("\n"), fold_case=fold_case)


class _Matcher:
    """Most rules are a plain name or `*.ending`, which a table finds faster than a regex."""

    def __init__(self, rules: list[Rule], flags: int) -> None:
        self._fold = bool(flags & re.IGNORECASE)
        self._names: dict[str, Rule] = {}
        self._endings: dict[str, Rule] = {}
        others: dict[bool, list[Rule]] = {False: [], True: []}
        for rule in rules:
            glob = rule.glob.lower() if self._fold else rule.glob
            if not rule.anchored and re.fullmatch(r"[\w.+@ -]+", glob, re.ASCII):
                self._names[glob] = rule
            elif not rule.anchored and re.fullmatch(r"\*\.[\w+-]+", glob, re.ASCII):
                self._endings[glob[1:]] = rule
            else:
                others[rule.anchored].append(rule)
        # The last rule comes first, and an empty group after each tells which one matched.
        self._groups = [
            (anchored, re.compile("|".join(rf"{_regex(r)}\Z()" for r in group[::-1]), flags), group)
            for anchored, group in others.items()
            if group
        ]

    def match(self, path: str, name: str) -> Rule | None:
        key = name.lower() if self._fold else name
        best = self._names.get(key)
        if (rule := self._endings.get(key[key.rfind(".") :])) and (not best or rule > best):
            best = rule
        for anchored, regex, group in self._groups:
            if found := regex.match(path if anchored else name):
                rule = group[-(found.lastindex or 0)]
                if not best or rule > best:
                    best = rule
        return best


def _parse(number: int, line: str) -> Rule | None:
    text = line.rstrip(" ")
    if text != line and (len(text) - len(text.rstrip("\\"))) % 2:
        text += " "
    if text.startswith("#") or len(text) > MAX_PATTERN_LENGTH:
        return None
    glob = text.removeprefix("!").removesuffix("/")
    if not glob:
        return None
    anchored = "/" in glob
    glob = _bytewise(glob.removeprefix("/"))
    return Rule(number, text, text.startswith("!"), text.endswith("/"), anchored, glob)


def _regex(rule: Rule) -> str:
    segments = _segments(rule.glob)
    if segments[-1] == _FOLDERS:
        segments = [*segments, "[^/]+"]
    stretches = [""]
    for segment in segments[:-1]:
        if segment == _FOLDERS:
            stretches.append("")
        else:
            stretches[-1] += f"{segment}/"
    stretches[-1] += segments[-1]
    return _joined(stretches, "(?:[^/]*+/)*")


def _segments(glob: str) -> list[str]:
    """A regex for each part between slashes, or _FOLDERS."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(glob):
        if token in ("/", "\\/"):
            parts.append([])
        else:
            parts[-1].append(token)
    return [_segment(tokens) for tokens in parts]


def _segment(tokens: list[str]) -> str:
    if len(tokens) == 1 and tokens[0].startswith(_FOLDERS):
        return _FOLDERS
    stretches = [""]
    for token in tokens:
        if token.startswith(_STAR):
            stretches.append("")
        elif token in ("[", "\\"):
            return _NEVER
        elif token == "?":
            stretches[-1] += "[^/]"
        else:
            stretches[-1] += _set(token[1:-1]) if token[0] == "[" else re.escape(token[-1])
    return _joined(stretches, "[^/]*")


def _joined(stretches: list[str], gap: str) -> str:
    """The earliest place for a middle stretch is always as good as any, so it is never undone."""
    first, *rest = stretches
    middle = "".join(f"(?>{gap}?{stretch})" for stretch in rest[:-1])
    return first + middle + (gap + rest[-1] if rest else "")


def _set(body: str) -> str:
    negated = body.startswith(("!", "^"))
    items = ""
    for name, low, high in _SET_ITEM.findall(body[negated:]):
        if not low:
            if name not in _NAMED_SETS:
                return _NEVER
            items += _NAMED_SETS[name]
            continue
        items += f"\\x{ord(low[-1]):02x}"
        if high and high[-1] > low[-1]:
            items += f"-\\x{ord(high[-1]):02x}"
    return f"(?!/)[{'^' * negated}{items}]"


def _bytewise(text: str) -> str:
    return text.encode(errors="surrogateescape").decode("latin-1")
