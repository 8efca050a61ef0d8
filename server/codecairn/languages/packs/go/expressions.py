"""Go's expressions."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.go.context import GoWalker
from codecairn.languages.packs.go.types import read_signature, type_arguments
from codecairn.languages.walk.common import TEST_OPERATORS
from codecairn.languages.walk.records import Callee
from codecairn.languages.walk.walker import parts

#: Built-in functions whose result has the type of their first argument.
_LIKE_FIRST = frozenset(["append", "make", "new", "min", "max"])
_NAMES = ("identifier", "type_identifier")
_SELECTORS = ("selector_expression", "qualified_type")


def on_identifier(w: GoWalker, node: Node) -> Expr:
    name = w.text(node)
    found = w.scopes.lookup(name)
    if type(w.terms[found]) is op.Name and name != "_" and not w.scopes.holder(name):
        w.site(facts.REFERS, found, node, name)
    return found


def on_selector_expression(w: GoWalker, node: Node) -> Expr:
    children = node.children
    return w.member(w.visit(children[0]), children[-1])


def on_call_expression(w: GoWalker, node: Node) -> Expr:
    children = node.children
    nodes = parts(children[-1])
    return _read_call(w, children[0], type_arguments(w, node), nodes)


def on_type_conversion_expression(w: GoWalker, node: Node) -> Expr:
    written, operand = node.child_by_field_name("type"), node.child_by_field_name("operand")
    if written is not None and written.type == "generic_type" and operand is not None:
        # The grammar takes `f[T](x)` and `table[key](x)` for conversions.
        return _read_call(w, written.children[0], type_arguments(w, written), [operand])
    w.visit(operand)
    return w.visit(written)


def _read_call(w: GoWalker, function: Node, types: list[Expr], nodes: list[Node]) -> Expr:
    if function.type == "index_expression" and not types:
        function, *keys = parts(function)
        types = w.each(keys)
        types = [t if type(w.terms[t]) is op.TypeVariable else w.make.typed(t) for t in types]
    named, name = _read_callee(w, function)
    values = w.each(nodes)
    keywords = [""] * len(nodes)
    if nodes and nodes[-1].type == "variadic_argument":
        keywords[-1] = "*"
    elif len(nodes) == 1 and nodes[0].type == "call_expression":
        # The inner call may return several values, one for each parameter.
        values, keywords = [*values, UNKNOWN], ["", "*"]
    result = w.call(w.make.applied(named, types), name, values, keywords)
    if types:
        return w.make.first(result, w.call(w.make.index(named), None))
    term = w.terms[named]
    if type(term) is op.Name and term.name == "new" and values:
        # The grammar reads the variable in `new(x)` as a type.
        is_local = nodes[0].type in _NAMES and w.scopes.holder(w.text(nodes[0]))
        values[0] = w.make.first(values[0], w.scopes.lookup(w.text(nodes[0])) if is_local else 0)
    if type(term) is op.Name and term.name in _LIKE_FIRST and values:
        return w.make.first(result, values[0])
    return named if type(term) is op.TypeVariable and name is None else result


def _read_callee(w: GoWalker, node: Node) -> Callee:
    kind = node.type
    if kind in _NAMES:
        found = w.scopes.lookup(w.text(node))
        term = w.terms[found]
        is_generic = type(term) is op.TypeVariable and term.name == w.text(node)
        return Callee(found, None if is_generic else node)
    if kind in _SELECTORS:
        children = node.children
        first = children[0]
        owner = w.visit(first) if kind == _SELECTORS[0] else w.scopes.lookup(w.text(first))
        return Callee(w.make.attr(owner, w.text(children[-1])), children[-1])
    inner = parts(node) if kind == "parenthesized_expression" else []
    if inner and inner[0].type in ("identifier", "selector_expression"):
        return _read_callee(w, inner[0])
    return Callee(w.visit(node), None)


def on_type_instantiation_expression(w: GoWalker, node: Node) -> Expr:
    generic, *types = parts(node)
    named, name = _read_callee(w, generic)
    if name is not None:
        w.site(facts.REFERS, named, name)
    return w.make.applied(named, w.each(types))


def on_index_expression(w: GoWalker, node: Node) -> Expr:
    container = w.field(node, "operand")
    w.field(node, "index")
    return w.make.index(container)


def on_slice_expression(w: GoWalker, node: Node) -> Expr:
    return next(iter(w.each(parts(node))), UNKNOWN)


def on_unary_expression(w: GoWalker, node: Node) -> Expr:
    children = node.children
    operand = w.visit(children[-1])
    return w.make.element(operand) if children[0].type == "<-" else operand


def on_binary_expression(w: GoWalker, node: Node) -> Expr:
    children = node.children
    left, right = w.visit(children[0]), w.visit(children[-1])
    if children[1].type in TEST_OPERATORS:
        return w.make.library("bool")
    if w.is_string(left) or w.is_string(right):
        return w.make.first(*(v for v in (left, right) if not w.is_string(v)))
    return w.make.first(left, right)


def on_composite_literal(w: GoWalker, node: Node) -> Expr:
    made = w.field(node, "type")
    w.visit_as(node.child_by_field_name("body"), made)
    return made


def on_literal_value(w: GoWalker, node: Node) -> Expr:
    made = w.expected(node)
    term = w.terms[made]
    is_keyed_by_value = type(term) is op.Library
    inner = (op.arguments_of(term) or (UNKNOWN,))[-1] if is_keyed_by_value else w.make.index(made)
    for item in node.named_children:
        if item.type == "keyed_element" and len(pair := parts(item)) == 2:
            key, item = pair
            if is_keyed_by_value or key.children[0].type != "identifier":
                w.visit(key)
            else:
                w.fill(made, key)
        for value in item.named_children:
            w.visit_as(value, inner if value.type == "literal_value" else UNKNOWN)
    # Only a literal without keys must give every field.
    if not is_keyed_by_value and (items := parts(node)) and items[0].type != "keyed_element":
        w.build(made, node, map(str, range(len(items))))
    return made


def on_func_literal(w: GoWalker, node: Node) -> Expr:
    with w.anonymous():
        parameters, result = read_signature(w, node)
        w.field(node, "body")
    return w.make.function([p.type for p in parameters], result)
