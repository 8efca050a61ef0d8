"""Kotlin's calls, members and lambdas."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.arguments import TRAILING
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import (
    enclosing_type,
    mention_function,
    use_operator,
    visit_arguments,
)
from codecairn.languages.packs.jvm.kotlin.context import KotlinWalker
from codecairn.languages.packs.jvm.kotlin.types import (
    THIS,
    is_plain_value,
    outer_name,
    receiving,
    type_arguments,
    written_type,
)
from codecairn.languages.walk.records import Arguments
from codecairn.languages.walk.walker import Walker, child_of_type, parts
from codecairn.languages.walk.words import note_keyword

#: The scope functions: whether the lambda has the object as `this`, and whether that is returned.
_SCOPE_FUNCTIONS = {
    "let": (False, False),
    "use": (False, False),
    "also": (False, True),
    "takeIf": (False, True),
    "takeUnless": (False, True),
    "run": (True, False),
    "with": (True, False),
    "apply": (True, True),
}
#: Their lambdas take no parameter, so `it` is still the outer one.
_WITHOUT_IT = frozenset({"lazy", "launch", "async", "synchronized", "withContext", "runCatching"})


class _Scoped(NamedTuple):
    """The lambda that a scope function is given, and what the call gives."""

    function: Expr
    result: Expr


def on_simple_identifier(w: KotlinWalker, node: Node) -> Expr:
    name = w.text(node)
    if name == "null":
        return w.make.null()
    if w.scopes.holder(name) is not None:
        return w.variable(node)
    return w.site(facts.REFERS, outer_name(w, name), node, name)


def on_this_expression(w: KotlinWalker, node: Node) -> Expr:
    label = child_of_type(node, "type_identifier")
    if label is None:
        return w.current or w.this()
    if (outer := enclosing_type(w, w.text(label))) is not None:
        return w.make.term(op.Self(outer.index))
    return w.scopes.lookup("this@" + w.text(label)) if w.receivers else UNKNOWN


def on_super_expression(w: KotlinWalker, node: Node) -> Expr:
    return written_type(w, node) or w.super()


def on_navigation_expression(w: KotlinWalker, node: Node) -> Expr:
    inner = parts(node)
    value = w.visit(inner[0]) if inner else UNKNOWN
    for suffix in inner[1:]:
        name = child_of_type(suffix, "simple_identifier")
        if suffix.type == "indexing_suffix":
            keys = w.each(parts(suffix))
            after = node.next_sibling if suffix == inner[-1] else None
            if after is not None and after.type == "=":
                use_operator(w, value, "set", suffix.children[0], [*keys, UNKNOWN])
            else:
                use_operator(w, value, "get", suffix.children[0], keys)
            value = w.make.index(value)
        elif name is None:
            value = w.children(suffix) if suffix.named_child_count else UNKNOWN
        elif suffix.children[0].type == "::":
            value = w.make.function(
                (UNKNOWN,), mention_function(w, w.make.attr(value, w.text(name)), name)
            )
        else:
            value = _read_property(w, value, name)
    return value


def _read_property(w: KotlinWalker, owner: Expr, name_node: Node) -> Expr:
    """Kotlin reads a Java class's `getName()` as `name`."""
    value, name = w.member(owner, name_node), w.text(name_node)
    if not owner or not name[:1].islower():
        return value
    return w.make.first(value, w.make.invoke(owner, "get" + name[0].upper() + name[1:]))


def on_callable_reference(w: KotlinWalker, node: Node) -> Expr:
    written, name = child_of_type(node, "type_identifier"), node.children[-1]
    owner = on_simple_identifier(w, written) if written else UNKNOWN
    if name.type != "simple_identifier":
        return w.make.library("Class", w.make.typed(owner))
    word = w.text(name)
    callee = w.make.attr(owner, word) if written else _lookup_callee(w, word)
    return w.make.function((UNKNOWN,), mention_function(w, callee, name))


def _lookup_callee(w: KotlinWalker, name: str) -> Expr:
    if w.scopes.holder(name) is None or is_plain_value(w, w.scopes.lookup(name)):
        return outer_name(w, name)
    return w.scopes.lookup(name)


def read_call(w: KotlinWalker, node: Node) -> Expr:
    inner = parts(node)
    if len(inner) < 2:
        return w.children(node)
    head, suffixes = inner[0], [inner[-1]]
    # The grammar may read `f(x) { }` as a call of the result of `f(x)`.
    if head.type == node.type and not child_of_type(suffixes[0], "value_arguments"):
        before = parts(head)
        if len(before) > 1 and not child_of_type(before[-1], "annotated_lambda"):
            head, suffixes = before[0], [before[-1], *suffixes]
    receiver, name = UNKNOWN, None
    steps = parts(head) if head.type == "navigation_expression" else []
    if head.type == "simple_identifier":
        callee, name = _lookup_callee(w, w.text(head)), head
    elif len(steps) == 2 and (name := child_of_type(steps[1], "simple_identifier")):
        receiver = w.visit(steps[0])
        callee = _lookup_method(w, receiver, w.text(name))
    else:
        callee = w.visit(head)
        if listed := child_of_type(suffixes[0], "value_arguments"):
            use_operator(w, callee, "invoke", listed.children[0], [UNKNOWN] * len(parts(listed)))
    return _apply_arguments(w, callee, name, receiver, suffixes, is_bare=not steps)


def _lookup_method(w: KotlinWalker, receiver: Expr, name: str) -> Expr:
    """An imported name that is no known member is an extension of a type that we cannot see."""
    if name in w.imported and name[:1].islower():
        return w.make.within(receiver, name, w.make.guess(w.imported[name]))
    return w.make.attr(receiver, name)


def _apply_arguments(
    w: KotlinWalker,
    callee: Expr,
    name: Node | None,
    receiver: Expr,
    suffixes: list[Node],
    is_bare: bool,
) -> Expr:
    word = w.text(name) if name else ""
    types = type_arguments(w, suffixes[0])
    callee = w.make.applied(callee, types)
    nodes, keywords = argument_nodes(w, child_of_type(suffixes[0], "value_arguments"))
    block = child_of_type(child_of_type(suffixes[-1], "annotated_lambda"), "lambda_literal")
    if block is not None and word in _SCOPE_FUNCTIONS and len(nodes) == (word == "with"):
        values = w.each(nodes)
        if is_bare:
            receiver = values[0] if values else w.current or w.this()
        given, result = _scope_function(w, word, receiver, block)
        w.call(callee, name, [*values, given], [*keywords, TRAILING])
        return result
    if block is not None:
        nodes, keywords = [*nodes, block], [*keywords, TRAILING]
    typing = callee
    if receiver and not word[:1].isupper():
        # The standard library's operations on collections are extensions of them.
        items = w.make.attr(w.make.library("KotlinItems", w.make.element(receiver)), word)
        typing = w.make.applied(w.make.within(receiver, word, items), types)
    if word in _WITHOUT_IT and block is not None:
        values = [*visit_arguments(w, outline, typing, nodes[:-1], keywords[:-1])]
        values.append(_read_lambda(w, block, UNKNOWN, word, has_it=False))
    else:
        values = visit_arguments(w, outline, typing, nodes, keywords)
    result = w.call(callee, name, values, keywords)
    if any(keywords) and (word[:1].isupper() or word == "copy"):
        for node, keyword in zip(nodes, keywords, strict=False):
            if keyword.isidentifier() and node.parent and (label := node.parent.named_child(0)):
                note_keyword(w, label, result)
    return w.make.first(w.call(typing, None, values, keywords), result) if receiver else result


def _scope_function(w: KotlinWalker, word: str, subject: Expr, block: Node) -> _Scoped:
    """A scope function's lambda, and its result."""
    as_this, gives_subject = _SCOPE_FUNCTIONS[word]
    wanted = w.make.function([w.make.record({THIS: subject}) if as_this else subject], UNKNOWN)
    given = _read_lambda(w, block, wanted, word, has_it=not as_this)
    return _Scoped(given, subject if gives_subject else w.lambda_result(given))


def argument_nodes(w: KotlinWalker, arguments: Node | None) -> Arguments:
    nodes, keywords = [], []
    for argument in parts(arguments):
        if inner := parts(argument):
            equals = child_of_type(argument, "=")
            label = equals and equals.prev_named_sibling
            spread = "*" if inner[-1].type == "spread_expression" else ""
            nodes.append(inner[-1])
            keywords.append(w.text(label) if label else spread)
    return Arguments(nodes, keywords)


def outline(w: Walker, argument: Node) -> Expr | None:
    if argument.type not in w.contextual:
        return None
    count = len(parts(child_of_type(argument, "lambda_parameters"))) or 1
    return w.make.function([UNKNOWN] * count, UNKNOWN)


def on_infix_expression(w: KotlinWalker, node: Node) -> Expr:
    inner = parts(node)
    if len(inner) != 3:
        return w.children(node)
    left, word = w.visit(inner[0]), w.text(inner[1])
    callee = w.make.attr(left, word)
    values = visit_arguments(w, outline, callee, inner[2:])
    result = w.call(callee, inner[1], values)
    return w.make.library("Pair", left, *values) if word == "to" else result


def on_lambda_literal(w: KotlinWalker, node: Node) -> Expr:
    return _read_lambda(w, node, w.expected(node), "", has_it=True)


def _read_lambda(w: KotlinWalker, node: Node, wanted: Expr, label: str, *, has_it: bool) -> Expr:
    listed = parts(child_of_type(node, "lambda_parameters"))
    places: Sequence[int] = [len(listed)] if listed else [1, 0] if has_it else [0]
    receiver, this = UNKNOWN, w.current or w.this()
    for place in places:
        extra = w.make.parameter_of(wanted, place)
        receiver, this = w.make.within(extra, THIS, receiver), w.make.within(extra, THIS, this)
    with w.anonymous(), w.returning(UNKNOWN), receiving(w, receiver, this):
        w.scopes.bind("this@" + label, receiver)
        taken = [declare(w, p, w.make.parameter_of(wanted, n)) for n, p in enumerate(listed)]
        if has_it and not listed:
            taken = [w.make.parameter_of(wanted, 0)]
            w.scopes.bind("it", taken[0])
        return w.make.function(taken, w.visit(child_of_type(node, "statements")))


def declare(w: KotlinWalker, node: Node | None, value: Expr) -> Expr:
    """Bind one local variable, or take a value apart into several."""
    if node is not None and node.type == "multi_variable_declaration":
        for number, part in enumerate(parts(node), 1):
            declare(w, part, w.make.invoke(value, f"component{number}"))
    elif (name := child_of_type(node, "simple_identifier")) is not None:
        value = written_type(w, node) or value
        w.scopes.bind(w.text(name), value)
    return value
