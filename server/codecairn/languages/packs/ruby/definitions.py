"""Ruby's classes, modules and methods."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.walk.walker import first_part, parts

_PARAMETER_FLAGS = {
    "splat_parameter": facts.REST,
    "hash_splat_parameter": facts.REST_KEYWORDS,
    "keyword_parameter": facts.KEYWORD_ONLY,
    "forward_parameter": facts.REST,
}
_YARD = re.compile(r"@(param|return)\s+(\w*)\s*\[(Array<)?([\w:]+)>?(?:, ?nil)?\] ?(\w*)")
_COMMENT_LINES = re.compile(rb"(?:^[ \t]*#.*\n)+\Z", re.M)


def instance_named(w: RubyWalker, written: str) -> Expr:
    first, *rest = written.removeprefix("::").split("::")
    if not first[:1].isupper():
        return UNKNOWN
    context = 0 if written.startswith("::") else w.scopes.context
    return w.make.typed(w.make.path(w.make.term(op.Name(first, context)), rest))


def on_program(w: RubyWalker, node: Node) -> Expr:
    with w.scopes.block(is_local=False):
        w.children(node)
    # Last, so that a field is defined where the class assigns it, if it does.
    for owner, name_node, name, side, value in w.written:
        store_field(w, owner, name_node, name, side | facts.HIDDEN, value)
    return UNKNOWN


def store_field(
    w: RubyWalker, owner: Symbol | None, target: Node, name: str, flags: int, value: Expr
) -> None:
    if owner is None:
        return
    key = (owner.index, name, flags & facts.STATIC)
    if key not in w.fields:
        flags |= facts.ASSIGNED
        w.fields[key] = w.define(
            "field", target, target, name=name, flags=flags, signature=name, parent=owner
        )
    w.add_value(w.fields[key], value)


@contextmanager
def acting_as(w: RubyWalker, itself: Expr, side: int) -> Iterator[None]:
    outer = w.itself, w.side, w.lent
    w.itself, w.side, w.lent = itself, side, UNKNOWN
    yield
    w.itself, w.side, w.lent = outer


def doc_of(w: RubyWalker, node: Node) -> str:
    """A comment above a body's first statement lies outside the body."""
    if node.parent is not None and node.parent.type == "argument_list":
        node = node.parent.parent or node  # `private def`
    is_first = node.prev_sibling is None and node.parent is not None
    return w.comment_above(node.parent if is_first and node.parent else node)


def on_class(w: RubyWalker, node: Node) -> Expr:
    if (name := node.child_by_field_name("name")) is None:
        return w.children(node)
    base = first_part(node.child_by_field_name("superclass"))
    define_type(w, node.type, name, node, base, node.child_by_field_name("body"))
    return UNKNOWN


def define_type(
    w: RubyWalker, kind: str, name: Node, node: Node, base: Node | None, body: Node | None
) -> Symbol:
    extended = w.make.typed(w.visit(base))
    written, parent = w.text(name), w.type or w.symbols[0]
    parent = w.symbols[0] if written.startswith("::") else parent
    name = name.child_by_field_name("name") or name
    with ExitStack() as around:
        # `class A::B` adds to an `A` that is defined elsewhere.
        for outer in filter(None, written.split("::")[:-1]):
            flags = facts.MIXIN | facts.DECLARATION
            parent = w.define("module", name, node, name=outer, flags=flags, parent=parent)
            around.enter_context(w.inside(parent))
        symbol = w.define(
            kind,
            name,
            node,
            flags=facts.MIXIN if kind == "module" else 0,
            signature=first_line(w, node),
            doc=doc_of(w, node),
            parent=parent,
        )
        if base is not None:
            w.inherit(symbol, extended, base.child_by_field_name("name") or base)
        if symbol.name == "ClassMethods" and parent.index:
            # By convention, whatever includes the outer module is extended with this one.
            itself = w.make.instance(symbol)
            w.detail(parent).bases += (itself,)
            w.mix_in(parent, symbol.name, itself, name, flags=facts.STATIC)
        with w.inside(symbol), acting_as(w, w.make.class_of(w.this()), 0):
            w.visit(body)
    return symbol


def first_line(w: RubyWalker, node: Node) -> str:
    start = node.start_byte
    line = w.source[start : min(node.end_byte, start + 200)].partition(b"\n")[0]
    return line.decode(errors="ignore").partition(" #")[0].strip()


def on_singleton_class(w: RubyWalker, node: Node) -> Expr:
    with acting_as(w, w.field(node, "value"), facts.STATIC):
        return w.field(node, "body")


def on_method(w: RubyWalker, node: Node) -> None:
    if (name := node.child_by_field_name("name")) is not None:
        side = facts.STATIC if node.type == "singleton_method" else w.side
        define_method(w, w.text(name), name, node, node, side)


def member_method(w: RubyWalker, name: str, name_node: Node, whole: Node, side: int) -> Symbol:
    listed = whole.child_by_field_name("parameters")
    return w.define(
        "method" if w.type else "function",
        name_node,
        whole,
        name=name,
        flags=side,
        signature=w.header(whole, listed.next_sibling) if listed else first_line(w, whole),
        doc=doc_of(w, whole).partition("@param")[0].partition("@return")[0].strip(),
        parent=w.type,
    )


def receiver_on(w: RubyWalker, side: int) -> Expr:
    return w.make.class_of(w.this()) if side else w.this()


def define_method(
    w: RubyWalker, name: str, name_node: Node, whole: Node, code: Node | None, side: int
) -> Symbol:
    """A method whose parameters and body are those of a `def` or of a block."""
    symbol = member_method(w, name, name_node, whole, side)
    if code is None or code.type == "block_argument":
        w.visit(code)
        return symbol
    outer = w.block_name
    detail, documented = w.detail(symbol), _documented_types(w, whole)
    with w.inside(symbol), acting_as(w, receiver_on(w, side), 0):
        detail.parameters = _read_parameters(w, symbol, code, documented)
        body = code.child_by_field_name("body")
        value = w.visit(
            body.child_by_field_name("body") if body and code.type == "lambda" else body
        )
        detail.value = documented.get("") or w.make.union([*w.returns, value])
    if made := w.made.get(symbol.index):
        detail.value = w.make.record(made)
    w.block_name = outer
    return symbol


def _documented_types(w: RubyWalker, node: Node) -> dict[str, Expr]:
    """The types that YARD tags give parameters, and the result under the empty name."""
    start = node.start_byte - node.start_point[1]
    above = w.source[max(0, start - 1500) : start]
    comment = _COMMENT_LINES.search(above) if b"# @" in above else None
    found = {}
    for tag, before, array, name, after in _YARD.findall(
        comment[0].decode(errors="ignore") if comment else ""
    ):
        value = w.make.guess(instance_named(w, name))
        key = (before or after) if tag == "param" else ""
        found[key] = w.make.library("Array", value) if array else value
    return found


def _read_parameters(
    w: RubyWalker, symbol: Symbol, code: Node, documented: dict[str, Expr]
) -> tuple[Parameter, ...]:
    found = []
    for item in parts(code.child_by_field_name("parameters")):
        name = w.text(item.child_by_field_name("name") or item)
        flags = _PARAMETER_FLAGS.get(item.type, 0)
        value = w.make.term(op.Parameter(symbol.index, name))
        if (default := item.child_by_field_name("value")) is not None:
            value = w.make.union([w.make.guess(w.visit(default)), value])
            flags |= facts.OPTIONAL
        elif flags & facts.REST:
            value = w.make.library("Array", value)
        elif item.type == "block_parameter":
            w.block_name, value = name, UNKNOWN
        w.scopes.bind(name, documented.get(name) or value)
        if item.type != "block_parameter":
            found.append(Parameter(name, UNKNOWN, flags))
    return tuple(found)


def on_alias(w: RubyWalker, node: Node) -> None:
    if len(inner := parts(node)) == 2:
        alias_method(w, inner[0], inner[1])


def alias_method(w: RubyWalker, new: Node, old: Node) -> None:
    name, original = (w.text(node).strip(":'\"") for node in (new, old))
    if w.type is not None and not w.is_local:
        target = w.make.attr(receiver_on(w, w.side), original)
        w.alias(name, w.site(facts.REFERS, target, old, original), new, flags=w.side)
