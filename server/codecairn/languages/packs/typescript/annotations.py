"""TypeScript's types, each read as a value of that type."""

from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import ABSTRACT
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.syntax import CALLED, bound_names, first_argument
from codecairn.languages.parsing import parse
from codecairn.languages.walk.walker import first_part, parts

#: Where a function type keeps the type of its `this`, past the parameters that callbacks have.
THIS_POSITION = 9
_DEEPEST = 60
_WRAPPERS = frozenset(
    [
        "type_annotation",
        "opting_type_annotation",
        "omitting_type_annotation",
        "adding_type_annotation",
        "parenthesized_type",
        "readonly_type",
        "optional_type",
        "constraint",
        "default_type",
        "type_predicate_annotation",
        "asserts_annotation",
        "asserts",
    ]
)
_ALIAS = b"type T="


class _Parsed(NamedTuple):
    source: bytes
    node: Node | None


def read_type(w: ScriptWalker, node: Node | None) -> Expr:
    if node is None or w.type_depth > _DEEPEST:
        return UNKNOWN
    w.type_depth += 1
    value = _READERS.get(node.type, _read_other)(w, node)
    w.type_depth -= 1
    return value


def _read_other(w: ScriptWalker, node: Node) -> Expr:
    kind = node.type
    if kind in _WRAPPERS:
        inner = parts(node)
        return read_type(w, inner[-1]) if inner else UNKNOWN
    if kind in ("type_identifier", "nested_type_identifier", "member_expression"):
        return w.make.typed(read_type_name(w, node))
    if kind == "predefined_type":
        word = w.text(node)
        if word in ("any", "unknown", "object"):
            return UNKNOWN
        return w.make.null() if word in ("void", "never") else w.make.library(word)
    if kind in ("union_type", "intersection_type"):
        items = [read_type(w, item) for item in operands(node)]
        return w.make.union(items) if kind == "union_type" else w.make.merged(items)
    for child in node.named_children:
        read_type(w, child)
    return UNKNOWN


def type_arguments(w: ScriptWalker, node: Node) -> list[Expr]:
    return [read_type(w, a) for a in parts(node.child_by_field_name("type_arguments"))]


def bind_generics(
    w: ScriptWalker, node: Node, tags: list[jsdoc.Tag] | None = None
) -> tuple[str, ...]:
    """Bind a definition's type parameters in the innermost scope."""
    listed = parts(node.child_by_field_name("type_parameters"))
    names = [w.text(item.child_by_field_name("name") or item) for item in listed]
    for name in names:
        w.generic(name)
    for name, item in zip(names, listed, strict=True):
        constraint = read_type(w, item.child_by_field_name("constraint"))
        default = read_type(w, item.child_by_field_name("value"))
        w.generic(name, constraint or default)
    for tag in tags or ():
        if tag.tag == "template":
            names.append(tag.name)
            w.generic(tag.name, documented_type(w, tag.type))
    return tuple(names)


def documented_type(w: ScriptWalker, text: str) -> Expr:
    """A type from a comment. It leaves no sites."""
    if not text:
        return UNKNOWN
    source, node = _parse_type(text)
    outer, count = w.source, len(w.sites)
    w.source = source
    value = read_type(w, node)
    w.source = outer
    del w.sites[count:]
    return value


def key_of(w: ScriptWalker, node: Node) -> str:
    """A property's name, or a string's text."""
    text = w.text(node)
    return text[1:-1] if node.type == "string" else text


def read_type_name(w: ScriptWalker, node: Node | None) -> Expr:
    names: list[Node] = []
    while node is not None and len(inner := parts(node)) == 2:
        if node.type == "call_expression":
            break
        node = inner[0]
        names.append(inner[1])
    if node is None:
        return UNKNOWN
    if node.type == "call_expression":
        given = first_argument(node)
        value = w.make.module(key_of(w, given)) if given else UNKNOWN
    else:
        value = w.variable(node)
    for name in reversed(names):
        value = w.member(value, name)
    return value


def _read_generic_type(w: ScriptWalker, node: Node) -> Expr:
    name = node.child_by_field_name("name")
    named, arguments = read_type_name(w, name), type_arguments(w, node)
    word = w.text(name) if name and arguments else ""
    if word == "ReturnType":
        return w.call(arguments[0], None)
    if word == "InstanceType":
        return w.make.typed(arguments[0])
    if word == "Awaited":
        return awaited(w, arguments[0])
    return w.make.typed(named, arguments)


def awaited(w: ScriptWalker, value: Expr) -> Expr:
    return w.make.unwrap(value, "PromiseLike", "Promise")


def _read_this_type(w: ScriptWalker, node: Node) -> Expr:
    return w.this()


def _read_type_query(w: ScriptWalker, node: Node) -> Expr:
    return read_type_name(w, first_part(node))


def _read_call_expression(w: ScriptWalker, node: Node) -> Expr:
    return read_type_name(w, node)


def _read_array_type(w: ScriptWalker, node: Node) -> Expr:
    return w.make.library("Array", read_type(w, node.named_child(0)))


def _read_tuple_type(w: ScriptWalker, node: Node) -> Expr:
    items = [item.child_by_field_name("type") or item for item in parts(node)]
    return w.make.library("tuple", *[read_type(w, item) for item in items])


def _read_literal_type(w: ScriptWalker, node: Node) -> Expr:
    kind = node.children[0].type if node.child_count else ""
    if kind in ("null", "undefined", "false"):
        return w.make.null()
    return w.make.library(kind if kind in ("string", "number") else "boolean")


def _read_template_literal_type(w: ScriptWalker, node: Node) -> Expr:
    return w.make.library("string")


def _read_lookup_type(w: ScriptWalker, node: Node) -> Expr:
    if len(inner := parts(node)) != 2:
        return UNKNOWN
    owner, key = read_type(w, inner[0]), w.text(inner[1])
    read_type(w, inner[1])
    if key[:1] in ("'", '"'):
        return w.make.attr(owner, key[1:-1])
    return w.make.part(owner, int(key)) if key.isdecimal() and len(key) < 3 else w.make.index(owner)


def _read_conditional_type(w: ScriptWalker, node: Node) -> Expr:
    with w.scopes.block(is_local=w.is_local):
        read = [read_type(w, child) for child in parts(node)]
    return w.make.guess(w.make.union(read[2:]))


def _read_infer_type(w: ScriptWalker, node: Node) -> Expr:
    if inner := parts(node):
        w.scopes.bind(w.text(inner[0]), UNKNOWN)
    return UNKNOWN


def _read_type_predicate(w: ScriptWalker, node: Node) -> Expr:
    """`x is T` is kept as a function of T, where `narrowing.narrow` finds it."""
    return w.make.function([read_type(w, node.child_by_field_name("type"))], UNKNOWN)


def _read_function_type(w: ScriptWalker, node: Node) -> Expr:
    with w.scopes.block(is_local=w.is_local):
        bind_generics(w, node)
        taken: list[Expr] = []
        this = UNKNOWN
        for item in parts(node.child_by_field_name("parameters")):
            pattern = item.child_by_field_name("pattern")
            value = read_type(w, item.child_by_field_name("type"))
            for name in bound_names(pattern):
                w.scopes.bind(w.text(name), value)
            if pattern is not None and pattern.type == "rest_pattern":
                taken += [w.make.part(value, position) for position in range(3)]
            elif pattern is not None and pattern.type == "this":
                this = value
            else:
                taken.append(value)
        if this:
            taken = [*(taken + [UNKNOWN] * THIS_POSITION)[:THIS_POSITION], this]
        result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        return w.make.function(taken, read_type(w, result))


def read_constructor_type(w: ScriptWalker, node: Node) -> Expr:
    return w.make.class_of(w.lambda_result(_read_function_type(w, node)))


def _read_object_type(w: ScriptWalker, node: Node) -> Expr:
    members: dict[str, Expr] = {}
    indexed = None
    for item in parts(node):
        kind, name = item.type, item.child_by_field_name("name")
        if kind == "index_signature":
            indexed = read_type(w, item.child_by_field_name("type"))
        elif kind == "construct_signature":
            return read_constructor_type(w, item)
        elif kind == "property_signature" and name is not None:
            value = read_type(w, item.child_by_field_name("type"))
            members[key_of(w, name)] = value
        elif name is not None and w.is_typed and not w.owner.flags & ABSTRACT:
            members[key_of(w, name)] = w.visit(item)
        else:
            members[key_of(w, name) if name else CALLED] = _read_function_type(w, item)
    if indexed is not None and not members:
        return w.make.term(op.Library("Record", (UNKNOWN, indexed)))
    return w.make.record(members)


def tags_above(w: ScriptWalker, node: Node) -> list[jsdoc.Tag]:
    return jsdoc.tags_before(w.source, node.start_byte) if w.has_jsdoc else []


def declared_type(w: ScriptWalker, statement: Node, written: Node | None) -> Expr:
    return read_type(w, written) or documented_type(
        w, jsdoc.type_of(tags_above(w, statement), "type")
    )


def operands(node: Node) -> list[Node]:
    """The parts of a union or an intersection, which the grammar nests to the left."""
    kind = node.type
    found: list[Node] = []
    while node.type == kind and (inner := parts(node)):
        node, *rest = inner
        found.extend(rest)
    return [node, *reversed(found)]


@lru_cache(maxsize=2048)
def _parse_type(text: str) -> _Parsed:
    source = _ALIAS + text.encode()
    root = parse("typescript", source).root_node
    alias = None if root.has_error else root.named_child(0)
    return _Parsed(source, alias and alias.child_by_field_name("value"))


_READERS = {
    "generic_type": _read_generic_type,
    "this_type": _read_this_type,
    "type_query": _read_type_query,
    "call_expression": _read_call_expression,
    "array_type": _read_array_type,
    "tuple_type": _read_tuple_type,
    "literal_type": _read_literal_type,
    "template_literal_type": _read_template_literal_type,
    "lookup_type": _read_lookup_type,
    "conditional_type": _read_conditional_type,
    "infer_type": _read_infer_type,
    "type_predicate": _read_type_predicate,
    "function_type": _read_function_type,
    "constructor_type": read_constructor_type,
    "object_type": _read_object_type,
}
