"""The places where a value is given a name, and the symbols defined there."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Symbol
from codecairn.languages import prose
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.syntax import CALLED

_TAGS_OF_A_DOC = re.compile(r"(?:^|\s)@(?:param|returns?|template|typedef|type|example)\b.*", re.S)
WHOLE_EXPORTS = ("module.exports", "exports")


@dataclass(slots=True)
class Place:
    """Where a value is given a name."""

    name: str
    name_node: Node
    #: The statement or member that the symbol spans, and that comments stand above.
    whole: Node
    #: None for a name in the current scope.
    parent: Symbol | None = None
    flags: int = 0
    is_member: bool = False
    #: The declared type, and what `this` is in a function stored here.
    wanted: Expr = UNKNOWN
    this: Expr = UNKNOWN
    #: The properties that lead from the parent to this name, as `methods.` does.
    path: str = ""


def define_at(w: ScriptWalker, kind: str, place: Place, body: Node | None = None) -> Symbol:
    whole = place.whole
    written = next((c for c in whole.children if c.type not in ("decorator", "comment")), whole)
    header = w.opening(written.start_byte, body.start_byte if body else whole.end_byte)
    symbol = w.define(
        kind,
        place.name_node,
        whole,
        name=place.name,
        flags=place.flags,
        signature=prose.signature(header).removesuffix(" =>"),
        doc=_doc(w, whole),
        parent=place.parent,
    )
    if place.path:
        symbol.qualified = symbol.qualified.removesuffix(symbol.name) + place.path + symbol.name
    if place.parent is not None or not w.is_local:
        w.defined.setdefault((symbol.parent, symbol.name), symbol)
    return symbol


def _doc(w: ScriptWalker, node: Node) -> str:
    above = w.source[max(0, node.start_byte - 300) : node.start_byte]
    if b"*/" not in above and b"//" not in above:
        return ""
    return _TAGS_OF_A_DOC.sub("", w.comment_above(node))


def unscoped_place(w: ScriptWalker, name: str, name_node: Node, whole: Node) -> Place:
    """A place for a function that has a name, but cannot be called by that name alone."""
    hidden = w.is_local or w.owner.kind not in facts.VALUE_KINDS
    return Place(name, name_node, whole, w.owner, facts.LOCAL if hidden else 0)


@contextmanager
def inside_type(w: ScriptWalker, symbol: Symbol) -> Iterator[None]:
    """As `Walker.inside`, but a bare name is not looked up among the type's members."""
    context = w.scopes.context
    with w.inside(symbol):
        w.scopes.context = context
        yield


def alias_in(
    w: ScriptWalker, parent: Symbol, name: str, value: Expr, node: Node, flags: int = 0
) -> None:
    """An alias among a symbol's members, even from inside a function."""
    outer = w.scopes.current, w.parent
    w.scopes.current, w.parent = None, parent
    w.alias(name, value, node, flags=flags)
    w.scopes.current, w.parent = outer


def import_as(w: ScriptWalker, name: Node, value: Expr, flags: int) -> None:
    w.alias(w.text(name), value, name, flags=flags)


def export_whole(w: ScriptWalker, value: Expr, node: Node) -> None:
    """The module is this value: calling it calls the value, and it has the value's members."""
    top = w.symbols[0]
    alias_in(w, top, WILDCARD, value, node)
    for name in ("default", CALLED):
        is_module = type(w.terms[value]) is op.Module
        alias_in(w, top, name, w.make.attr(value, name) if is_module else value, node)
