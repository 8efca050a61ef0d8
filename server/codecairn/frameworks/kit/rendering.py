"""Records that code renders a template, and what it gives it."""

import re
from collections.abc import Mapping

from codecairn.facts import expressions as op
from codecairn.facts import templates
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import CALLABLE_KINDS, Symbol, is_type
from codecairn.facts.syntax import Kind, Node
from codecairn.languages.keys import Keys, KeySpace, Span
from codecairn.languages.packs.templates.scanning import closing


def _space(name: str) -> KeySpace:
    return KeySpace(name.partition(":")[2], "key", templates.VIA)


TEMPLATES, _RENDERINGS = _space(templates.TEMPLATES), _space(templates.RENDERINGS)
FILTERS, TAGS = _space(templates.FILTERS), _space(templates.TAGS)
FUNCTIONS = _space(templates.FUNCTIONS)

#: `"name": `, `["name"] = `, `'name' => ` and `Set("name", `, each before a value.
ENTRY = re.compile(
    rb"""(?:\b(?:[Ss]et|with|assign)\(\s*["'](?=\w+["']\s*,)|["'](?=\w+["']\s*(?:\]\s*=|:|=>)))"""
    rb"""(?P<name>\w+)["']\s*(?:\]\s*=|:|=>|,)\s*"""
)
_FIRST_NAME = re.compile(rb"(?:new |await |&)?([$@]?[A-Za-z_]\w*)")
_STEP = re.compile(rb"\s*(?:[?&]?\.|\??->|::)([A-Za-z_]\w*[?!]?)|[({]")
_MOST_ENTRIES = 100


def render(
    keys: Keys, at: Node | Span, key: str, given: Mapping[str, Expr], *, is_required: bool = True
) -> None:
    """`at` is the template's name, or an empty span if a convention gives the name."""
    keys.use(TEMPLATES, key, at, is_required=is_required)
    names = {**given, templates.KEY: keys.term(op.String(key))}
    record = keys.term(op.Record(tuple(names), tuple(names.values())))
    keys.alias(_RENDERINGS, templates.slot_of(key), at, keys.owner(at), record)


def literal(node: Node | None) -> str:
    """The text of a string that has no holes, or else ""."""
    return node.text if node and node.kind == Kind.STRING and not node.children else ""


def span_of(keys: Keys, symbol: Symbol) -> Span:
    starts = keys.line_starts
    return Span(starts[symbol.start_line - 1], starts[symbol.end_line] - 1)


def start_of(keys: Keys, symbol: Symbol) -> Span:
    """An empty span on a definition's line."""
    start = keys.line_starts[symbol.line - 1]
    return Span(start, start)


def type_around(keys: Keys, at: Node | Span) -> int:
    """The index of the innermost type around some text, or 0."""
    index = keys.owner(at)
    while index and not is_type(keys.symbols[index]):
        index = keys.symbols[index].parent
    return index


def entries_around(keys: Keys, at: Node | Span) -> dict[str, Expr]:
    """What the function around some text keeps under names. Outside one, what its class does."""
    owner = keys.symbols[keys.owner(at)]
    if owner.kind not in CALLABLE_KINDS:
        owner = keys.symbols[type_around(keys, at)]
    return entries(keys, span_of(keys, owner)) if owner.parent >= 0 else {}


def entries(keys: Keys, within: Node | Span, pattern: re.Pattern[bytes] = ENTRY) -> dict[str, Expr]:
    found = list(pattern.finditer(keys.source, within.start, within.end))[:_MOST_ENTRIES]
    return {entry["name"].decode(): value_at(keys, entry.end()) for entry in found}


def value_at(keys: Keys, offset: int) -> Expr:
    """Of the variable, or the chain of members and calls, that starts at an offset."""
    if (first := _FIRST_NAME.match(keys.source, offset)) is None:
        return UNKNOWN
    last, end = first, first.end()
    while step := _STEP.match(keys.source, end):
        last, end = (step, step.end()) if step[1] else (last, closing(keys.source, end))
    name = Node(Kind.NAME, "", *last.span(1))
    local = variable(keys, first[1].decode(), name) if end == first.end() else UNKNOWN
    return local or keys.expr(name)


def variable(keys: Keys, name: str, at: Node | Span) -> Expr:
    """What a local variable holds: there in a template, and in a function at its end."""
    if at.start in keys.reads:
        return keys.reads[at.start]
    scopes = keys.locals.get(keys.owner(at), ())
    return next((scope[name] for scope in reversed(scopes) if name in scope), UNKNOWN)
