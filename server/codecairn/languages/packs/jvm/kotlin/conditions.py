"""Kotlin's conditions, and the smart casts that follow from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.classes import common_type, use_operator
from codecairn.languages.packs.jvm.kotlin.calls import declare, read_call
from codecairn.languages.packs.jvm.kotlin.context import KotlinWalker
from codecairn.languages.packs.jvm.kotlin.expressions import DECLARATIONS
from codecairn.languages.packs.jvm.kotlin.types import TYPES, receiving, written_type
from codecairn.languages.walk.walker import Steps, child_of_type, parts

#: The types that tests have shown variables to have.
Casts = dict[str, Expr]


class Outcomes(NamedTuple):
    """The smart casts that hold after a condition."""

    if_true: Casts
    if_false: Casts


def on_check_expression(w: KotlinWalker, node: Node) -> Expr:
    w.proven = read_condition(w, node).if_true
    return w.make.library("boolean")


def on_call_expression(w: KotlinWalker, node: Node) -> Expr:
    """What `require` and `check` are given holds from there on."""
    w.proven = {}
    result = read_call(w, node)
    if w.is_local and w.source.startswith((b"require(", b"check("), node.start_byte):
        for name, cast in w.proven.items():
            w.scopes.bind(name, cast)
    w.proven = {}
    return result


def read_condition(w: KotlinWalker, node: Node | None) -> Outcomes:
    """Visit a condition. Gives the smart casts that hold if it is true, and if it is false."""
    inner = parts(node)
    kind = node.type if node is not None and inner else ""
    if node is not None and kind == "check_expression":
        values = w.each(inner)
        if (sign := child_of_type(node, "in", "!in")) is not None:
            use_operator(w, values[-1], "contains", sign, values[:1])
        casts = _smart_cast(w, inner[0], values[-1]) if inner[-1].type in TYPES else {}
        negated = b"!is" in w.source[inner[0].end_byte : inner[-1].start_byte]
        return Outcomes({}, casts) if negated else Outcomes(casts, {})
    if node is not None and kind in ("conjunction_expression", "disjunction_expression"):
        # The chain nests to the left, and may be long.
        rest = []
        while node.type == kind and len(inner := parts(node)) > 1:
            rest += inner[:0:-1]
            node = inner[0]
        side, known = int(kind == "disjunction_expression"), Casts()
        for operand in [node, *reversed(rest)] if rest else inner:
            with _casting(w, known):
                known = known | read_condition(w, operand)[side]
        return Outcomes({}, known) if side else Outcomes(known, {})
    w.visit(node)
    return Outcomes({}, {})


def _smart_cast(w: KotlinWalker, subject: Node, cast: Expr) -> Casts:
    is_name = subject.type in ("simple_identifier", "this_expression")
    return {w.text(subject): cast} if is_name and cast else {}


@contextmanager
def _casting(w: KotlinWalker, casts: Casts) -> Iterator[None]:
    with w.scopes.block(), receiving(w, casts.get("this", UNKNOWN)):
        for name, cast in casts.items():
            w.scopes.bind(name, cast)
        yield


def on_if_expression(w: KotlinWalker, node: Node) -> Steps:
    outcomes = read_condition(w, node.child_by_field_name("condition"))
    values = []
    for name, casts in zip(("consequence", "alternative"), outcomes, strict=True):
        with _casting(w, casts):
            values.append((yield node.child_by_field_name(name)))
    last = node.child_by_field_name("consequence")
    while last is not None and last.type != "jump_expression" and (inner := parts(last)):
        last = inner[-1] if last.type in ("control_structure_body", "statements") else None
    if last is not None and last.type == "jump_expression" and w.is_local:
        for name, cast in outcomes.if_false.items():
            w.scopes.bind(name, cast)
    return common_type(w, values)


def on_when_expression(w: KotlinWalker, node: Node) -> Expr:
    with w.scopes.block():
        subject = None
        if header := parts(child_of_type(node, "when_subject")):
            subject, value = header[-1], w.visit(header[-1])
            if len(header) > 1 and header[-2].type in DECLARATIONS:
                declare(w, header[-2], value)
                subject = child_of_type(header[-2], "simple_identifier")
        entries = (entry for entry in parts(node) if entry.type == "when_entry")
        return common_type(w, [_when_entry(w, entry, subject) for entry in entries][:4])


def _when_entry(w: KotlinWalker, entry: Node, subject: Node | None) -> Expr:
    found: list[Casts] = []
    for condition in (
        c for part in parts(entry) if part.type == "when_condition" for c in parts(part)
    ):
        if condition.type != "type_test":
            found.append(read_condition(w, condition).if_true)
        elif (cast := written_type(w, condition)) and subject is not None:
            found.append(_smart_cast(w, subject, cast) if w.text(condition)[0] != "!" else {})
    with _casting(w, found[0] if len(found) == 1 else {}):
        w.visit(child_of_type(entry, "guard_condition"))
        return w.visit(child_of_type(entry, "control_structure_body"))
