"""C#'s calls, members, lambdas and object creation."""

import re

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.classes import common_type, read_lambda, result_of, visit_arguments
from codecairn.languages.packs.csharp.context import CSharpWalker
from codecairn.languages.packs.csharp.types import (
    bare_name,
    declared_type,
    named_type,
    type_arguments,
)
from codecairn.languages.walk.records import Arguments
from codecairn.languages.walk.walker import Walker, child_of_type, parts
from codecairn.languages.walk.words import note_keyword

_MEMBERS = ("member_access_expression", "member_binding_expression")
_ASYNC = re.compile(rb"(?:static\s+)?async\b")
LAMBDAS = ("lambda_expression", "anonymous_method_expression")


def on_member_access_expression(w: CSharpWalker, node: Node) -> Expr:
    owner, name = _read_owner(w, node), node.child_by_field_name("name")
    if name is None:
        return UNKNOWN
    return w.make.applied(w.member(owner, bare_name(name)), type_arguments(w, name))


def _read_owner(w: CSharpWalker, node: Node) -> Expr:
    if node.type.endswith("binding_expression"):
        return w.subject
    return w.visit(node.child_by_field_name("expression"))


def on_conditional_access_expression(w: CSharpWalker, node: Node) -> Expr:
    subject = w.field(node, "condition")
    saved, w.subject = w.subject, subject
    value = w.visit(node.children[-1])
    w.subject = saved
    return value


def on_element_access_expression(w: CSharpWalker, node: Node) -> Expr:
    owner = _read_owner(w, node)
    visit_arguments(
        w, _outline, UNKNOWN, argument_nodes(w, node.child_by_field_name("subscript") or node)[0]
    )
    return w.make.index(owner)


def on_invocation_expression(w: CSharpWalker, node: Node) -> Expr:
    head = node.child_by_field_name("function")
    name = head.child_by_field_name("name") if head and head.type in _MEMBERS else None
    if head is not None and name is not None:
        callee = w.make.attr(_read_owner(w, head), w.text(bare_name(name)))
    elif head is not None and head.type in ("identifier", "generic_name"):
        name, word = head, w.text(bare_name(head))
        if word == "nameof":
            w.field(node, "arguments")
            return w.make.library("String")
        callee = w.scopes.lookup(word)
        if not word[:1].isupper() and w.scopes.holder(word) is None:
            callee = w.make.within(w.this(), word, callee)  # a field that holds a delegate
    else:
        return read_call(w, w.visit(head), None, node)
    return read_call(w, w.make.applied(callee, type_arguments(w, name)), bare_name(name), node)


def read_call(w: CSharpWalker, callee: Expr, name: Node | None, node: Node) -> Expr:
    """Call with the argument list among a node's children."""
    nodes, keywords = argument_nodes(w, child_of_type(node, "argument_list"))
    return w.call(callee, name, visit_arguments(w, _outline, callee, nodes, keywords), keywords)


def argument_nodes(w: CSharpWalker, arguments: Node | None) -> Arguments:
    listed = [a for a in parts(arguments) if a.type.endswith("argument") and a.child_count]
    labels = (argument.child_by_field_name("name") for argument in listed)
    return Arguments([a.children[-1] for a in listed], [w.text(n) if n else "" for n in labels])


def _outline(w: Walker, argument: Node) -> Expr | None:
    if argument.type not in LAMBDAS:
        return UNKNOWN if argument.type in w.contextual else None
    listed = argument.child_by_field_name("parameters")
    count = 1 if listed and listed.type == "implicit_parameter" else len(parts(listed))
    return w.make.function([UNKNOWN] * count, UNKNOWN)


def on_object_creation_expression(w: CSharpWalker, node: Node) -> Expr:
    written = node.child_by_field_name("type")
    if written is None:
        made, name = w.expected(node), node.children[0]
    else:
        type_name, name, arguments = named_type(w, written)
        made = w.make.typed(type_name, arguments)
    call = read_call(w, w.make.class_of(made), name, node)
    for argument in parts(child_of_type(node, "argument_list")):
        if (label := argument.child_by_field_name("name")) is not None:
            note_keyword(w, label, call)
    initialiser = child_of_type(node, "initializer_expression")
    _initialise(w, initialiser, made)
    if (opening := initialiser or child_of_type(node, "argument_list")) is not None:
        targets = (item.child_by_field_name("left") for item in parts(initialiser))
        w.build(made, opening, (w.text(left) for left in targets if left), call)
    return made


def _initialise(w: CSharpWalker, node: Node | None, made: Expr) -> list[Expr]:
    values = []
    for item in parts(node):
        left = item.child_by_field_name("left")
        if item.type == "assignment_expression" and left and left.type == "identifier":
            w.visit_as(item.child_by_field_name("right"), w.member(made, left))
        else:
            values.append(w.visit_as(item, w.make.element(made)))
    return values


def on_initializer_expression(w: CSharpWalker, node: Node) -> Expr:
    _initialise(w, node, w.expected(node))
    return w.expected(node)


def on_array_creation_expression(w: CSharpWalker, node: Node) -> Expr:
    made = declared_type(w, node)
    items = _initialise(w, child_of_type(node, "initializer_expression"), made)
    return made or w.make.library("Array", common_type(w, items[:4]))


def on_anonymous_object_creation_expression(w: CSharpWalker, node: Node) -> Expr:
    members, label = {}, ""
    for item in parts(node):
        if item.next_sibling is not None and item.next_sibling.type == "=":
            label = w.text(item)
        else:
            members[label or w.text(item).rpartition(".")[2]] = w.visit(item)
            label = ""
    return w.make.record(members)


def on_with_expression(w: CSharpWalker, node: Node) -> Expr:
    value = w.visit(node.children[0])
    for item in (parts(part) for part in parts(node) if part.type == "with_initializer"):
        if len(item) > 1:
            w.visit_as(item[-1], w.member(value, item[0]))
    return value


def on_lambda_expression(w: CSharpWalker, node: Node) -> Expr:
    wanted, listed = w.expected(node), node.child_by_field_name("parameters")
    with w.anonymous() as returns, w.returning(result_of(w, wanted)):
        if listed is not None and listed.type == "implicit_parameter":
            written = [Parameter(w.text(listed))]
        else:
            written = read_parameters(w, listed)
        taken = read_lambda(w, wanted, written, node.children[-1])
    result = common_type(w, returns)
    is_async = _ASYNC.match(w.source, node.start_byte) is not None
    return w.make.function(taken, w.make.library("Task", result) if is_async else result)


def read_parameters(w: CSharpWalker, node: Node | None) -> list[Parameter]:
    """Read a list of parameters. The grammar leaves a `params` one loose in the list."""
    found = []
    listed = [item for item in parts(node) if item.type == "parameter"]
    for item in [*listed, node] if node and child_of_type(node, "params") else listed:
        if (name := item.child_by_field_name("name")) is None:
            continue
        declared, flags = declared_type(w, item), 0
        if child_of_type(item, "params"):
            declared, flags = w.make.element(declared), facts.REST
        elif child_of_type(item, "="):
            w.visit_as(item.children[-1], declared)
            flags = facts.OPTIONAL
        found.append(Parameter(w.text(name), declared, flags))
    return found
