"""Ruby's assignments, and the constants and fields that they define."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.packs.ruby.definitions import define_type, doc_of, first_line, store_field
from codecairn.languages.packs.ruby.metaprogramming import listed_names
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import parts

_MAKES_CLASS = (b"Struct.new", b"Class.new", b"Data.define", b"Module.new")


def on_assignment(w: RubyWalker, node: Node) -> Expr:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return w.children(node)
    if left.type == "constant":
        return _define_constant(w, node, left, right)
    value = w.visit(right)
    store(w, left, value)
    return value


def on_operator_assignment(w: RubyWalker, node: Node) -> Expr:
    left, sign = node.child_by_field_name("left"), node.child_by_field_name("operator")
    if left is None or sign is None or sign.type != "||=":
        return w.children(node)
    before = w.visit(left) if w.scopes.holder(w.text(left)) else UNKNOWN
    value = w.field(node, "right")
    store(w, left, value := w.make.first(before, value))
    is_container = type(w.terms[value]) is op.Library and left.type == "instance_variable"
    return w.make.attr(w.itself, w.text(left)) if is_container and w.type else value


def _define_constant(w: RubyWalker, node: Node, name: Node, right: Node) -> Expr:
    if right.type == "call" and w.source.startswith(_MAKES_CLASS, right.start_byte):
        block = right.child_by_field_name("block")
        given = parts(right.child_by_field_name("arguments"))
        base = given[0] if given and given[0].type in ("constant", "scope_resolution") else None
        body = block and block.child_by_field_name("body")
        made = define_type(w, "class", name, node, base, body)
        for member in (item for item in given if item.type == "simple_symbol"):
            reader = w.define("method", member, member, name=w.text(member)[1:], parent=made)
            reader.signature, w.detail(reader).parameters = w.text(member), ()
        return UNKNOWN
    symbol = w.define(
        "constant",
        name,
        node,
        signature=short(first_line(w, node)),
        doc=doc_of(w, node),
        parent=w.type or w.symbols[0],
    )
    w.lists[symbol.name] = listed_names(w, right)
    with w.owning(symbol):
        w.detail(symbol).value = w.visit(right)
    return UNKNOWN


def store(w: RubyWalker, target: Node, value: Expr) -> None:
    kind = target.type
    if kind == "identifier":
        if not w.scopes.assign(w.text(target), value):
            w.scopes.bind(w.text(target), value)
    elif kind in ("instance_variable", "class_variable"):
        w.assign(w.make.attr(w.itself, w.text(target)), value)
        is_static = type(w.terms[w.itself]) is op.ClassOf
        if type(w.terms[w.itself]) is not op.Guess:
            store_field(w, w.type, target, w.text(target), facts.STATIC if is_static else 0, value)
    elif kind == "element_reference" and (inner := parts(target)):
        container = w.each(inner)[0]
        w.assign(_variable_behind(w, container), w.make.library("Hash", UNKNOWN, value))
    elif kind in ("left_assignment_list", "destructured_left_assignment", "rest_assignment"):
        for position, item in enumerate(parts(target)):
            store(w, item, UNKNOWN if kind == "rest_assignment" else w.make.part(value, position))
    elif kind == "call" and (method := target.child_by_field_name("method")):
        name = w.text(method) + "="
        setter = w.make.attr(w.field(target, "receiver"), name)
        w.site(facts.CALLS, w.call(setter, None, [value]), method, name)
    else:
        w.visit(target)


def _variable_behind(w: RubyWalker, value: Expr) -> Expr:
    """A call such as `handlers` most likely gives what `@handlers` holds."""
    term = w.terms[value]
    call = w.terms[term.options[0]] if type(term) is op.First else term
    reader = w.terms[call.callee] if type(call) is op.Call and not call.arguments else None
    if isinstance(reader, (op.Attr, op.Within)):
        return w.make.attr(reader.owner, "@" + reader.name)
    return value


def collect(w: RubyWalker, target: Node, container: Expr, item: Expr) -> None:
    is_array = w.is_library(container, "Array")
    if (is_array and target.type == "identifier") or target.type == "instance_variable":
        earlier = op.arguments_of(w.terms[container]) if is_array else ()
        store(w, target, w.make.library("Array", w.make.union([*earlier, w.make.guess(item)])))
    else:
        w.assign(_variable_behind(w, container), w.make.library("Array", item))
