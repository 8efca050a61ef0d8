"""Ruby's literals, constants and operators."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import REFERS
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.packs.ruby.variables import collect
from codecairn.languages.walk.walker import operator_of, parts


def on_self(w: RubyWalker, node: Node) -> Expr:
    return w.itself


def on_simple_symbol(w: RubyWalker, node: Node) -> Expr:
    return w.make.string(w.text(node)[1:])


def on_string(w: RubyWalker, node: Node) -> Expr:
    inner = parts(node)
    if any(child.type == "interpolation" for child in inner):
        w.children(node)
        return w.make.library("String")
    return w.make.string("".join(w.text(child) for child in inner[:20]))


def on_heredoc_beginning(w: RubyWalker, node: Node) -> Expr:
    """The text starts after this line, wherever the grammar hangs it, and is read from here."""
    row = node.start_point[0]
    start = w.heredoc_ends.get(row) or w.source.find(b"\n", node.end_byte)
    around = node
    while around.parent is not None and around.end_byte <= start + 1:
        around = around.parent
    body = around.descendant_for_byte_range(start + 1, start + 2) if start > 0 else None
    while body is not None and body.type != "heredoc_body":
        body = body.parent
    if body is not None and body.start_byte >= node.end_byte:
        w.heredoc_ends[row] = body.end_byte
        w.children(body)
    return w.make.library("String")


def on_constant(w: RubyWalker, node: Node) -> Expr:
    return w.site(REFERS, w.scopes.outer(w.text(node)), node)


def on_scope_resolution(w: RubyWalker, node: Node) -> Expr:
    scope, name = node.child_by_field_name("scope"), node.child_by_field_name("name")
    if name is None:
        return w.children(node)
    if scope is None:
        return w.site(REFERS, w.make.term(op.Name(w.text(name), 0)), name)
    return w.member(w.visit(scope), name)


def on_instance_variable(w: RubyWalker, node: Node) -> Expr:
    return w.member(w.itself, node)


def on_array(w: RubyWalker, node: Node) -> Expr:
    return w.make.library("Array", w.make.union(w.each(parts(node)) or [w.make.null()]))


def on_hash(w: RubyWalker, node: Node) -> Expr:
    return w.make.library("Hash", UNKNOWN, w.make.union(w.each(parts(node))))


def on_pair(w: RubyWalker, node: Node) -> Expr:
    w.field(node, "key")
    return w.field(node, "value")


def on_binary(w: RubyWalker, node: Node) -> Expr:
    left = node.child_by_field_name("left")
    first, second = w.visit(left), w.field(node, "right")
    sign = operator_of(node)
    if sign == "<<" and left is not None and not w.is_string(second):
        collect(w, left, first, second)
    if sign in ("||", "or"):
        return w.make.union([first, second])
    return second if sign in ("&&", "and") else UNKNOWN
