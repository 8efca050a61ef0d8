"""Reads the marks for definitions."""

from zlib import crc32

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.query.context import Clause, QueryWalker, Reading
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.references import read_local
from codecairn.languages.query.spelling import value_of

_VARIABLES = ("variable", "constant", "field", "variant")
_SIGNATURE_BYTES = 600


def read_definition(w: QueryWalker, mark: Mark) -> Reading:
    if not mark.kind or "name" not in mark.parts:
        yield from mark.children
    elif mark.kind not in _VARIABLES:
        yield from _read_container(w, mark)
    elif w.is_local and "owner" not in mark.parts:
        yield from read_local(w, mark)
    else:
        yield from _read_variable(w, mark)


def name_of(w: QueryWalker, mark: Mark) -> str:
    return w.text(mark.parts["name"][0]).strip("\"'`")


def is_private(w: QueryWalker, mark: Mark) -> bool:
    return "private" in mark.parts


def parent_of(w: QueryWalker, mark: Mark) -> Symbol | None:
    """What a definition is a member of, if not of what surrounds it."""
    written = mark.part("owner")
    if written is None:
        return None
    parent = w.symbols[0]
    for name in w.language.separator.split(w.text(written)):
        owner = w.named.get(f"{parent.qualified}.{name}".lstrip("."))
        if owner is None:
            # It is made elsewhere. A hidden part of the same name holds these members.
            flags = facts.DECLARATION | (facts.PRIVATE if w.scopes.holder(name) else 0)
            owner = w.define("object", written, written, name=name, flags=flags, parent=parent)
            w.named[owner.qualified] = owner
        elif owner.kind in _VARIABLES:
            owner.kind = "object"
        parent = owner
    return parent


def modules_at_top(w: QueryWalker, mark: Mark) -> Symbol | None:
    """A `parent_of` for a language in which a module is never a member of another."""
    return w.symbols[0] if mark.kind == "module" else None


def _read_container(w: QueryWalker, mark: Mark) -> Reading:
    name, parent = w.language.name_of(w, mark), w.language.parent_of(w, mark)
    clause = Clause(w.parent.index, name, len(mark.parameters()))
    is_further = w.language.merges_clauses and w.last_clause == clause
    if is_further:
        symbol = w.last_symbol
        symbol.end_line = mark.node.end_point[0] + 1
        symbol.content ^= _digest(w, mark)
    else:
        symbol = _define(w, mark, mark.parts["name"][0], name, parent)
    detail = w.detail(symbol)
    detail.type = w.language.type_of(w, mark.part("name" if symbol.kind == "extension" else "type"))
    for base in mark.parts.get("base", ()):
        w.inherit(symbol, w.language.type_of(w, base), base)
    saved = w.type
    w.type = parent if parent is not None and parent.index else saved
    with w.inside(symbol):
        if "sequential" in mark.parts:
            w.scopes.bind(name, UNKNOWN)
        yield from mark.children
        if w.language.counts_arguments and symbol.kind in facts.CALLABLE_KINDS and not is_further:
            detail.parameters = tuple(_read_parameter(w, p) for p in mark.parameters())
    w.type, w.last_clause, w.last_symbol = saved, clause, symbol


def _read_variable(w: QueryWalker, mark: Mark) -> Reading:
    names, parent = mark.parts["name"], w.language.parent_of(w, mark)
    if len(names) == 1 and parent is None and _renames_import(w, mark):
        yield from mark.children
        flags = facts.PRIVATE if w.language.is_private(w, mark) else 0
        w.aliases.add(w.text(names[0]))
        w.alias(w.text(names[0]), value_of(w, mark.part("value")), mark.node, flags=flags)
        return
    prefix = (parent or w.parent).qualified
    known = w.named.get(f"{prefix}.{w.text(names[0])}".lstrip("."))
    # Assigning to a name again defines nothing.
    fresh = [] if known else [_define(w, mark, n, w.text(n), parent) for n in names]
    with w.owning(fresh[0] if fresh else w.owner):
        yield from mark.children
    if len(fresh) == 1:
        w.detail(fresh[0]).value = w.language.held_by(w, mark)
    elif known is not None and known.kind in _VARIABLES:
        w.detail(known).value = w.make.guess(w.detail(known).value)


def _renames_import(w: QueryWalker, mark: Mark) -> bool:
    """As `local tax = require "shop.tax"` does, and then `local rate = tax.rate`."""
    value = mark.part("value")
    if value is None or mark.within("reference"):
        return False
    if any(child.start == value.start_byte for child in mark.within("import")):
        return True
    first = w.language.separator.split(w.text(value))[0]
    return first in w.aliases and bool(value_of(w, value))


def _define(w: QueryWalker, mark: Mark, at: Node, name: str, parent: Symbol | None) -> Symbol:
    kind, around = mark.kind, parent or w.parent
    if (parent or not w.is_local) and (facts.is_type(around) or around.kind == "extension"):
        member = "method" if around.kind != "module" else "function"
        kind = {"function": member, "variable": "field"}.get(kind, kind)
    flags = facts.PRIVATE if w.language.is_private(w, mark) else 0
    flags |= facts.ABSTRACT if "abstract" in mark.parts else 0
    flags |= facts.MIXIN if kind == "module" and w.language.modules_are_types else 0
    header = mark.part("signature") or mark.node
    signature, doc = _signature(w, mark, header), w.language.doc_for(w, header)
    symbol = w.define(
        kind, at, mark.node, name=name, flags=flags, signature=signature, doc=doc, parent=parent
    )
    symbol.start_line = min(symbol.start_line, header.start_point[0] + 1)
    if mark.end > mark.node.end_byte:
        further = w.source[mark.node.end_byte : mark.end].rstrip()
        symbol.end_line += further.count(b"\n")
        symbol.content = _digest(w, mark)
    if not symbol.flags & facts.LOCAL and kind != "extension":
        w.named.setdefault(symbol.qualified, symbol)
    return symbol


def _digest(w: QueryWalker, mark: Mark) -> int:
    return crc32(b"".join(w.source[mark.parts["name"][0].end_byte : mark.end].split()))


def _signature(w: QueryWalker, mark: Mark, header: Node) -> str:
    """Up to the body; where there is none, to the end of the name's line."""
    start, body = header.start_byte, mark.part("body")
    end = min(header.end_byte, start + _SIGNATURE_BYTES)
    if header == mark.node and body is not None:
        end = min(end, body.start_byte)
    elif header == mark.node:
        line_end = w.source.find(b"\n", mark.parts["name"][0].end_byte, end)
        end = end if line_end < 0 else line_end
    return prose.signature(w.source[start:end].decode(errors="ignore"))


def _read_parameter(w: QueryWalker, mark: Mark) -> Parameter:
    label, name = mark.part("label"), mark.part("name")
    flags = facts.OPTIONAL if "optional" in mark.parts else 0
    if "rest" in mark.parts:
        flags |= facts.OPTIONAL if label else facts.REST
    if label is not None:
        flags |= facts.KEYWORD_ONLY
    word = w.text(label or name or mark.node)[:60]
    return Parameter(word, w.language.type_of(w, mark.part("type")), flags)
