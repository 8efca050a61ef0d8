"""Java's calls, members, lambdas and parameters."""

import re
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.grammar_gaps import LATE_SUPER, LATE_THIS
from codecairn.languages.packs.classes import (
    common_type,
    enclosing_type,
    mention_function,
    read_lambda,
    result_of,
    visit_arguments,
)
from codecairn.languages.packs.jvm.java.types import array_of, standard_type
from codecairn.languages.walk.walker import Walker, parts

#: Factories of comparators and collectors, whose item type comes only from where they stand.
_TARGET_TYPED = re.compile(
    rb"(?:[\w.]*(?:Comparator|Collectors)\s*\.\s*)?(?:comparing|summing|averaging|groupingBy"
    rb"|partitioningBy|mapping|minBy|maxBy"
    rb"|to(?:Unmodifiable|Concurrent)?(?:List|Set|Map|Collection))\w*\("
)


class WrittenParameter(NamedTuple):
    """A parameter that is not bound yet."""

    name: Node | None
    type: Expr
    flags: int


def on_field_access(w: Walker, node: Node) -> Expr:
    owner, name = node.child_by_field_name("object"), node.child_by_field_name("field")
    if owner is None or name is None:
        return w.children(node)
    if name.type == "this":
        outer = enclosing_type(w, w.text(owner).rpartition(".")[2])
        return w.make.term(op.Self(outer.index)) if outer else UNKNOWN
    return w.member(_read_receiver(w, node, owner), name)


def _read_receiver(w: Walker, node: Node, owner: Node) -> Expr:
    if owner.type == "string_literal":
        return standard_type(w, "String")
    if node.child_count > 4 and node.children[2].type == "super":
        # `Outer.super` is an enclosing class's base; `Face.super` is that interface.
        outer = enclosing_type(w, w.text(owner))
        return w.make.term(op.Super(outer.index)) if outer else w.make.typed(w.visit(owner))
    return w.visit(owner)


def on_method_invocation(w: Walker, node: Node) -> Expr:
    owner, name = node.child_by_field_name("object"), node.child_by_field_name("name")
    if name is None:
        return w.children(node)
    word = w.text(name)
    target = w.expected(node)
    if owner is None and word in (LATE_SUPER, LATE_THIS) and w.type is not None:
        callee = w.super() if word == LATE_SUPER else w.make.symbol(w.type)
    elif owner is None:
        callee = w.scopes.outer(word)
    elif target and owner.type == "method_invocation" and _is_target_typed(w, owner):
        callee = w.make.attr(w.visit_as(owner, target), word)
    else:
        callee = w.make.attr(_read_receiver(w, node, owner), word)
    # `typing` gives lambdas their types. It is the callee itself, except for `_TARGET_TYPED`.
    witnesses = parts(node.child_by_field_name("type_arguments"))
    typing = callee = w.make.applied(callee, w.each(witnesses))
    if target and _is_target_typed(w, node) and not (owner and owner.type == node.type):
        factories = w.make.library("TargetTyped", w.make.parameter_of(target, 0))
        typing = w.make.attr(factories, word)
    values = read_arguments(w, typing, node)
    result = w.call(callee, name, values)
    return result if typing == callee else w.make.first(result, w.call(typing, None, values))


def _is_target_typed(w: Walker, node: Node) -> bool:
    return _TARGET_TYPED.match(w.source, node.start_byte, node.end_byte) is not None


def read_arguments(w: Walker, callee: Expr, node: Node) -> list[Expr]:
    return visit_arguments(w, _outline, callee, parts(node.child_by_field_name("arguments")))


def _outline(w: Walker, argument: Node) -> Expr | None:
    kind = argument.type
    if kind != "lambda_expression":
        is_factory = kind == "method_invocation" and _is_target_typed(w, argument)
        return UNKNOWN if is_factory or kind in w.contextual else None
    listed = argument.child_by_field_name("parameters")
    count = 1 if listed and listed.type == "identifier" else len(parts(listed))
    return w.make.function([UNKNOWN] * count, UNKNOWN)


def on_explicit_constructor_invocation(w: Walker, node: Node) -> Expr:
    w.field(node, "object")
    word = node.child_by_field_name("constructor")
    if word is None or w.type is None:
        return w.children(node)
    own = w.make.symbol(w.type)
    callee = own if word.type == "this" else w.super()
    w.call(callee, word, read_arguments(w, callee, node))
    return UNKNOWN


def on_lambda_expression(w: Walker, node: Node) -> Expr:
    wanted = w.expected(node)
    listed, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
    with w.anonymous() as returns, w.returning(result_of(w, wanted)):
        if listed is not None and listed.type == "formal_parameters":
            written = read_parameters(w, listed)
        else:
            names = [listed] if listed and listed.type == "identifier" else parts(listed)
            written = tuple(Parameter(w.text(name)) for name in names)
        taken = read_lambda(w, wanted, written, body)
    return w.make.function(taken, common_type(w, returns))


def on_method_reference(w: Walker, node: Node) -> Expr:
    first, name = node.children[0], node.children[-1]
    if name.type == "new":
        made = w.visit(first)
        is_written_type = isinstance(w.terms[made], (op.Typed, op.Library))
        return w.make.function((UNKNOWN,), made if is_written_type else w.make.typed(made))
    word = w.text(name)
    result = mention_function(w, w.make.attr(w.visit(first), word), name)
    # Through the receiver, `Map.Entry::getKey` has its type arguments.
    receiver = w.make.parameter_of(w.expected(node), 0)
    result = w.make.first(result, w.make.invoke(receiver, word))
    return w.make.function((UNKNOWN,), result)


def read_parameters(w: Walker, node: Node | None) -> tuple[Parameter, ...]:
    """Read a list of parameters, and bind them."""
    found = []
    for item in parts(node):
        name, declared, flags = read_parameter(w, item)
        if name is not None:
            found.append(Parameter(w.text(name), declared, flags))
            w.scopes.bind(found[-1].name, w.make.library("Array", declared) if flags else declared)
    return tuple(found)


def read_parameter(w: Walker, node: Node) -> WrittenParameter:
    inner = parts(node)
    if inner and inner[0].type == "modifiers":
        w.visit(inner.pop(0))
    if node.type == "spread_parameter" and inner:
        return WrittenParameter(
            inner[-1].child_by_field_name("name"), w.visit(inner[0]), facts.REST
        )
    declared = array_of(w, w.field(node, "type"), node.child_by_field_name("dimensions"))
    return WrittenParameter(node.child_by_field_name("name"), declared, 0)
