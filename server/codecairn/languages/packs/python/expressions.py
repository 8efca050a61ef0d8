"""Python's literals, operators, comprehensions and lambdas."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.python.calls import LONGEST_PLAIN
from codecairn.languages.packs.python.context import PythonWalker
from codecairn.languages.packs.python.narrowing import narrow
from codecairn.languages.packs.python.variables import unpack
from codecairn.languages.walk.walker import Steps, first_part, operator_of, parts

_SAMPLED_ELEMENTS = 4
_ANY_STRING = op.Library("str", ())
_QUOTES = b"\"'"


def on_string(w: PythonWalker, node: Node) -> Expr:
    raw = w.source[node.start_byte : node.end_byte]
    if 2 < len(raw) < LONGEST_PLAIN and raw[0] in _QUOTES and raw[1] != raw[0]:
        return w.make.term(op.String(raw[1:-1].decode("utf-8", "ignore")))
    if raw[:1] not in _QUOTES:
        prefix = raw[:2].lower()
        if b"f" in prefix or b"t" in prefix:
            for child in node.named_children:
                if child.type == "interpolation":
                    w.children(child)
            return w.make.library("str")
        raw = raw.lstrip(b"rRbBuU")
    quotes = 3 if raw[:3] in (b'"""', b"'''") else 1
    return w.make.string(raw[quotes:-quotes][:400].decode("utf-8", "ignore"))


def on_concatenated_string(w: PythonWalker, node: Node) -> Expr:
    terms = [w.terms[w.visit(child)] for child in parts(node)]
    texts = [term.text for term in terms if type(term) is op.String]
    return w.make.string("".join(texts)) if len(texts) == len(terms) else w.make.library("str")


def on_subscript(w: PythonWalker, node: Node) -> Expr:
    owner, *keys = parts(node)
    container = w.visit(owner)
    w.each(keys)
    if keys and keys[0].type == "slice":
        return container
    if keys and keys[0].type == "integer" and (digits := w.text(keys[0])[:9]).isdecimal():
        return w.make.part(container, int(digits))
    return w.make.index(container)


def on_list(w: PythonWalker, node: Node) -> Expr:
    return w.make.library("list", _element_type(w, parts(node)))


def on_set(w: PythonWalker, node: Node) -> Expr:
    return w.make.library("set", _element_type(w, parts(node)))


def on_tuple(w: PythonWalker, node: Node) -> Expr:
    items = parts(node)
    if len(items) > 2 * _SAMPLED_ELEMENTS or "list_splat" in [item.type for item in items]:
        return w.make.library("Sequence", _element_type(w, items))
    return w.make.library("tuple", *w.each(items))


def on_list_splat(w: PythonWalker, node: Node) -> Expr:
    return w.make.element(w.last(node))


def on_dictionary(w: PythonWalker, node: Node) -> Expr:
    values = []
    for child in parts(node):
        *keys, value = parts(child) or [child]
        if keys and not _is_text(w, keys[0]):
            w.each(keys)
        held = _read_element(w, value)
        values.append(w.make.index(held) if child.type == "dictionary_splat" else held)
    return w.make.library("dict", UNKNOWN, w.make.union(values))


def _element_type(w: PythonWalker, nodes: list[Node]) -> Expr:
    return w.make.union([_read_element(w, node) for node in nodes]) if nodes else UNKNOWN


def _read_element(w: PythonWalker, node: Node) -> Expr:
    """An element of a literal. Any string gives plain `str`, as its text is not needed."""
    if not _is_text(w, node) and type(w.terms[value := w.visit(node)]) is not op.String:
        return value
    return w.make.term(_ANY_STRING)


def _is_text(w: PythonWalker, node: Node) -> bool:
    return node.type == "string" and w.source[node.start_byte] in _QUOTES


def on_list_comprehension(w: PythonWalker, node: Node) -> Expr:
    return w.make.library("list", _comprehension(w, node))


def on_set_comprehension(w: PythonWalker, node: Node) -> Expr:
    return w.make.library("set", _comprehension(w, node))


def on_generator_expression(w: PythonWalker, node: Node) -> Expr:
    return w.make.library("Generator", _comprehension(w, node))


def on_dictionary_comprehension(w: PythonWalker, node: Node) -> Expr:
    return w.make.library("dict", UNKNOWN, _comprehension(w, node))


def _comprehension(w: PythonWalker, node: Node) -> Expr:
    body, *clauses = parts(node) or [node]
    with w.scopes.block():
        for clause in clauses:
            if clause.type == "for_in_clause":
                items = w.field(clause, "right")
                unpack(w, clause.child_by_field_name("left"), w.make.element(items))
            else:
                w.children(clause)
                narrow(w, first_part(clause), None)
        return w.visit(body)


def on_lambda(w: PythonWalker, node: Node) -> Expr:
    wanted = w.expected(node)
    with w.anonymous():
        for position, parameter in enumerate(parts(node.child_by_field_name("parameters"))):
            default = w.field(parameter, "value")
            name = parameter.child_by_field_name("name") or parameter
            value = w.make.first(w.make.parameter_of(wanted, position), default)
            w.scopes.bind(w.text(name).lstrip("*"), value)
        return w.make.function((), w.field(node, "body"))


def on_conditional_expression(w: PythonWalker, node: Node) -> Steps:
    items = parts(node)
    if len(items) != 3:
        return w.children(node)
    w.visit(items[1])
    with w.scopes.fork() as fork:
        narrow(w, items[1], fork)
        chosen = w.visit(items[0])
    return w.make.union([chosen, (yield items[2])])


def on_boolean_operator(w: PythonWalker, node: Node) -> Expr:
    left = node.child_by_field_name("left")
    first = w.visit(left)
    with w.scopes.fork() as fork:
        either = operator_of(node) == "or"
        narrow(w, left, fork, holds=not either)
        second = w.field(node, "right")
    return w.make.union([first, second]) if either else second


def on_binary_operator(w: PythonWalker, node: Node) -> Expr:
    children = node.children
    left = w.visit(children[0])
    w.visit(children[-1])
    term = w.terms[left]
    if type(term) is op.String:
        return w.make.library("str")
    return left if type(term) is op.Library else UNKNOWN


def on_await(w: PythonWalker, node: Node) -> Expr:
    return w.make.unwrap(w.last(node), "Awaitable")
