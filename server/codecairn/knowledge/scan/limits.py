"""The values of limits, timeouts and retry counts."""

import re
from collections.abc import Iterator

from codecairn.base.wording import listed
from codecairn.base.words import split_words
from codecairn.facts.symbols import HIDDEN, VALUE_KINDS, Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.knowledge.harmless import TIME_WORDS, is_limit
from codecairn.knowledge.redaction import WITHHELD
from codecairn.knowledge.scan.documentation import sentences_of
from codecairn.knowledge.scan.source import Source, runs_code
from codecairn.knowledge.values import Entry

_NAME = re.compile(r"\$?[A-Za-z_]\w{1,100}")
_ARITHMETIC = re.compile(r"(?:[A-Za-z_]\w*|\.?\d[\w.]*|[\s*+/<().:=,-])+")
_FIXED = re.compile(r"\b(?:const|final|readonly|val)\b")
_ATTEMPT = re.compile(r"_?(?:attempt|retry|retries|try|tries)\w*")
_TIME_MODULES = frozenset(["datetime", "time"])


def limit_entries(source: Source) -> Iterator[Entry]:
    constants = {
        (s.line, s.name.lstrip("$")): s
        for s in source.file.symbols
        if s.kind in VALUE_KINDS | {"macro"} and not s.flags & HIDDEN
    }
    for node in source.syntax.of_kind(Kind.ASSIGNMENT, Kind.PAIR, Kind.LOOP):
        key, value, entry = node.name_node, node.child("value"), None
        if node.kind == Kind.LOOP:
            entry = _retry_loop(source, node)
        elif key and value and node.text in ("", "=", ":=") and _names_a_limit(key.text):
            shown = source.quote.code(value, 80, about=key.text)
            if WITHHELD not in shown and _is_quantity(shown):
                entry = _limit(source, node, shown, constants.get((key.line, key.text.lstrip("$"))))
        if entry is not None:
            yield entry


def _names_a_limit(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and (is_limit(name) or split_words(name)[:1] == ["default"])


def _is_quantity(code: str) -> bool:
    """Whether it is made of numbers, arithmetic and units of time."""
    # What is called with a keyword, as in `td(hours=1)`, is judged by that keyword.
    names = re.findall(r"\b[A-Za-z_]\w*\b(?!\(\w+=)", code)
    are_units = all(n in _TIME_MODULES or TIME_WORDS.intersection(split_words(n)) for n in names)
    return are_units and bool(re.search(r"\b\d", code) and _ARITHMETIC.fullmatch(code))


def _limit(source: Source, node: Node, shown: str, symbol: Symbol | None) -> Entry | None:
    name, owner, line = node.name, source.owner(node), f"Line {node.line}."
    is_nothing = re.fullmatch(r"-?[01](?:\.0)?", shown)
    if runs_code(owner) and node.role == "parameter":
        summary = f"{owner.qualified} defaults `{name}` to `{shown}`"
        detail = f"A parameter's default. {line}"
        return None if is_nothing else source.entry("behavior", summary, detail, 0.95, owner)
    if symbol is not None and (not runs_code(owner) or owner is symbol):
        if is_nothing and symbol.kind != "constant":
            return None
        is_fixed = symbol.kind in ("constant", "macro") or _FIXED.search(symbol.signature)
        summary = f"{symbol.qualified} {'is' if is_fixed else 'starts as'} `{shown}`"
        detail = " ".join([*sentences_of(symbol.doc)[:2], *_users(source, node), line])
        return source.entry("behavior", summary, detail, 0.95, symbol)
    # A small number in a function is usually a counter's start, and a size is not yet a limit.
    if is_nothing or split_words(name) in (["size"], ["max"], ["min"], ["age"], ["default"]):
        return None
    target = node.child("target")
    does = f"sets `{source.quote.code(target) if target else name}` to `{shown}`"
    # It is a keyword argument, or an entry among the options that a function passes.
    options = node.parent if node.role == "item" and runs_code(owner) else node
    call = options.parent if options and options.role == "argument" else None
    if call and call.name and (callee := call.child("callee")):
        is_plain = re.fullmatch(r"[\w$.:>-]+", callee.written)
        called = source.quote.code(callee if is_plain else call.name_node or callee)
        does = f"passes `{name}` = `{shown}` to `{called}`"
    return source.entry("behavior", f"{owner.qualified} {does}", line, 0.9, owner)


def _users(source: Source, definition: Node) -> list[str]:
    name = definition.name
    uses = (node for node in source.syntax.of_kind(Kind.NAME) if node.text == name)
    owners = (source.owner(use) for use in uses if use is not definition.name_node)
    names = list(dict.fromkeys(owner.qualified for owner in owners if runs_code(owner)))
    return [f"Used in {listed(names, 4)}."] if names else []


def _retry_loop(source: Source, loop: Node) -> Entry | None:
    """`for attempt in range(3)`."""
    counter, subject = loop.child("target"), loop.child("subject")
    if not (counter and subject and _ATTEMPT.fullmatch(counter.text)):
        return None
    if not (count := re.fullmatch(r"range\((\d+)\)", source.quote.code(subject))):
        return None
    owner = source.owner(loop)
    summary = f"{owner.qualified} makes up to {count[1]} attempts"
    detail = f"A retry loop, `for {counter.text} in {count[0]}`. Line {loop.line}."
    return source.entry("behavior", summary, detail, 0.9, owner)
