"""PHP's literals, variables and members."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import REFERS
from codecairn.languages.packs.php.context import PhpWalker
from codecairn.languages.packs.php.names import (
    class_named,
    last_name,
    lookup_name,
    parse_type,
    tags_in,
)
from codecairn.languages.walk.walker import parts


def on_string(w: PhpWalker, node: Node) -> Expr:
    if any(child.type not in ("string_content", "escape_sequence") for child in parts(node)):
        w.children(node)
        return w.make.library("string")
    return w.make.string(w.text(node)[1:-1])


def on_variable_name(w: PhpWalker, node: Node) -> Expr:
    name = w.text(node)
    if name == "$this":
        return w.this()
    return w.scopes.lookup(name) if w.scopes.holder(name) else UNKNOWN


def on_name(w: PhpWalker, node: Node) -> Expr:
    return w.site(REFERS, lookup_name(w, w.text(node), "constant"), last_name(node))


def on_comment(w: PhpWalker, node: Node) -> None:
    """`/** @var Type $name */` says what a variable holds from here on."""
    if w.source.find(b"@var", node.start_byte, node.end_byte) >= 0:
        for tag in tags_in(w.text(node)):
            if tag.tag == "var" and tag.rest.startswith("$") and w.scopes.current is not None:
                w.scopes.bind(tag.rest.split()[0], parse_type(w, tag.type))


def on_member_access_expression(w: PhpWalker, node: Node) -> Expr:
    owner, name = w.field(node, "object"), node.child_by_field_name("name")
    if name is None or name.type != "name":
        w.visit(name)
        return UNKNOWN
    return w.member(owner, name)


def on_class_constant_access_expression(w: PhpWalker, node: Node) -> Expr:
    if len(inner := parts(node)) != 2:
        return w.children(node)
    owner, name = class_named(w, inner[0]), last_name(inner[1])
    return owner if w.text(name) == "class" else w.member(owner, name)


def on_array_creation_expression(w: PhpWalker, node: Node) -> Expr:
    items = [w.each(parts(item)) for item in parts(node)]
    terms = w.terms
    if len(items) == 2 and all(len(item) == 1 for item in items):
        # `[$this, 'method']` and `[Controller::class, 'method']` name a method.
        (owner,), (name,) = items
        if type(method := terms[name]) is op.String and isinstance(
            terms[owner], (op.Self, op.Module)
        ):
            written = last_name(last_name(parts(node)[1]))
            return w.site(REFERS, w.make.attr(owner, method.text), written)
    values = [item[-1] for item in items if item]
    if values and all(type(terms[value]) is op.String for value in values):
        return w.make.library("array", w.make.union(values[:4]))
    return w.make.library("array", w.make.union(values) if values else w.make.null())


def on_variadic_unpacking(w: PhpWalker, node: Node) -> Expr:
    return w.make.index(w.last(node))
