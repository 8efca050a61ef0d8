"""Python's assignments, and the variables, fields and type aliases that they define."""

import re

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.python.annotations import read_annotation
from codecairn.languages.packs.python.calls import fill
from codecairn.languages.packs.python.context import PythonWalker
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import parts
from codecairn.languages.walk.words import note_literals

_SEQUENCES = frozenset(
    ["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"]
)
_TYPE_ALIAS = re.compile(
    r"(?:\w+\.)?(?:Union|Optional|Callable|Annotated|[Ll]ist|[Dd]ict|[Tt]uple|[Tt]ype|Sequence)\["
    r"|[A-Z][a-z]\w* \| "
)
_NOT_TAKEN = re.compile(r"\b(?:ClassVar|KW_ONLY|init=False)\b")
_WITHOUT_DEFAULT = re.compile(r"(?:\w+\.)?[Ff]ield\(\s*(?:\.\.\.|\w+=|\))")
_MAY_BE_LEFT_OUT = re.compile(r"default|factory|alias")


def on_named_expression(w: PythonWalker, node: Node) -> Expr:
    value = w.field(node, "value")
    unpack(w, node.child_by_field_name("name"), value)
    return value


def unpack(w: PythonWalker, target: Node | None, value: Expr) -> None:
    """Give a value to the target of an assignment, a loop or an `as`."""
    stack = [] if target is None else [(target, value)]
    while stack:
        target, value = stack.pop()
        kind = target.type
        if kind in _SEQUENCES:
            items = list(enumerate(parts(target)))
            stack.extend((item, w.make.part(value, at)) for at, item in reversed(items))
        elif kind in ("as_pattern_target", "parenthesized_expression"):
            stack.extend((item, value) for item in parts(target))
        elif kind in ("list_splat_pattern", "list_splat"):
            stack.extend((item, w.make.library("list")) for item in parts(target))
        else:
            store(w, target, value)


def on_global_statement(w: PythonWalker, node: Node) -> None:
    w.reach(w.symbols[0])
    for name in parts(node):
        w.outer_names[w.parent.index, w.text(name)] = node.type.removesuffix("_statement")


def on_type_alias_statement(w: PythonWalker, node: Node) -> None:
    left, *_, right = parts(node)
    name = left
    while inner := parts(name):
        name = inner[0]
    symbol = w.define("type", name, node, signature=w.header(node))
    with w.scopes.block(), w.owning(symbol):
        listed = w.text(left).partition("[")[2].rstrip("]").split(",")
        names = tuple(filter(None, (item.partition(":")[0].strip("* ") for item in listed)))
        for generic in names:
            w.generic(generic)
        w.detail(symbol).generics = names
        w.detail(symbol).type = read_annotation(w, right)


def on_augmented_assignment(w: PythonWalker, node: Node) -> None:
    w.field(node, "left")
    w.field(node, "right")


def on_assignment(w: PythonWalker, node: Node) -> Expr:
    children = node.children
    left = children[0]
    right: Node | None = children[-1]
    written, declared = None, UNKNOWN
    if len(children) != 3 or children[1].type != "=":
        right, written = node.child_by_field_name("right"), node.child_by_field_name("type")
        declared = read_annotation(w, written)
    kind = left.type
    if kind != "identifier" or w.is_local:
        value = w.visit_as(right, declared) if declared else w.visit(right)
        if kind == "identifier":
            _store_name(w, left, value, declared)
        elif kind == "attribute":
            store(w, left, value, declared, node)
        else:
            unpack(w, left, value)
        return value
    if right is not None and _is_type_alias(w, written, right):
        symbol = w.define("type", left, node, signature=w.header(node))
        with w.owning(symbol):
            w.detail(symbol).type = read_annotation(w, right)
        return UNKNOWN
    symbol = _define_variable(w, w.parent, left, node)
    if written is not None and w.parent.kind == "class":
        symbol.flags |= _component_flags(w, symbol, w.text(written), right)
    with w.owning(symbol):
        value = w.visit_as(right, declared)
        if right is not None and w.type is not None:
            note_literals(w, right, UNKNOWN, "")
    _note_value(w, symbol, value if right else None, declared)
    if w.type is not None and w.detail(w.type).bases:
        w.assign(w.make.attr(w.this(), symbol.name), value)
    return value


def _component_flags(w: PythonWalker, field: Symbol, annotation: str, value: Node | None) -> int:
    """What an annotated field would be to its constructor, if the class is a record."""
    given = w.text(value) if value else ""
    # A decorator's constructor takes a private name. A library base's does not.
    around = w.detail(w.parent)
    is_private = field.name.startswith("_") and (bool(around.bases) or not around.decorators)
    if is_private or _NOT_TAKEN.search(f"{annotation} {given}"):
        return 0
    is_required = not value or bool(_WITHOUT_DEFAULT.match(given))
    is_required = is_required and not _MAY_BE_LEFT_OUT.search(annotation + given)
    return facts.COMPONENT | (facts.REQUIRED if is_required else 0)


def _is_type_alias(w: PythonWalker, written: Node | None, value: Node) -> bool:
    if written is not None:
        return w.text(written).endswith("TypeAlias")
    shaped = value.type in ("subscript", "binary_operator")
    return shaped and _TYPE_ALIAS.match(w.text(value)) is not None


def store(
    w: PythonWalker,
    target: Node,
    value: Expr,
    declared: Expr = UNKNOWN,
    statement: Node | None = None,
) -> None:
    kind = target.type
    if kind == "identifier":
        _store_name(w, target, value, declared)
    elif kind == "attribute":
        owner, *_, name = target.children
        receiver = w.visit(owner)
        member = w.member(receiver, name)
        w.assign(member if receiver else UNKNOWN, value)
        if w.type is not None and receiver in (w.this(), w.make.class_of(w.this())):
            field = _define_variable(w, w.type, name, statement or target, facts.ASSIGNED)
            _note_value(w, field, value, declared)
    elif kind == "subscript" and type(term := w.terms[w.visit(target)]) is op.Index:
        fill(w, target.children[0], term.container, w.make.library("dict", UNKNOWN, value))
    elif kind != "subscript":
        w.visit(target)


def _store_name(w: PythonWalker, target: Node, value: Expr, declared: Expr) -> None:
    name = w.text(target)
    if w.scopes.current is None or not w.scopes.current.is_local:
        _note_value(w, _define_variable(w, w.parent, target, target), value, declared)
    elif (w.parent.index, name) not in w.outer_names:
        if declared:
            w.scopes.current.declared[name] = declared
        earlier = w.scopes.current.declared.get(name)
        w.scopes.bind(name, declared or (w.make.first(value, earlier) if earlier else value))
    elif w.outer_names[w.parent.index, name] == "global" and (
        variable := w.variables.get((0, name))
    ):
        _note_value(w, variable, value, UNKNOWN)


def _define_variable(
    w: PythonWalker, parent: Symbol, name_node: Node, node: Node, flags: int = 0
) -> Symbol:
    name = w.text(name_node)
    w.reach(parent)
    symbol = w.variables.get((parent.index, name))
    if symbol is None:
        kind = "constant" if name.isupper() else "field" if parent.index else "variable"
        symbol = w.variables[parent.index, name] = w.define(
            kind,
            name_node,
            node,
            flags=flags,
            signature=short(w.header(node)),
            doc=_variable_doc(w, node),
            parent=parent,
        )
    return symbol


def _note_value(w: PythonWalker, symbol: Symbol, value: Expr | None, declared: Expr) -> None:
    detail = w.detail(symbol)
    if value is not None and type(w.terms[value]) is op.TypeVariable:
        declared = value
    detail.type = detail.type or declared
    if value is not None and not detail.type:
        detail.value = w.make.union([detail.value, value] if detail.value else [value])


def _variable_doc(w: PythonWalker, node: Node) -> str:
    row_start = node.start_byte - node.start_point[1]
    above = w.source.rfind(b"\n", 0, max(0, row_start - 1)) + 1
    if not w.source[above:row_start].lstrip().startswith(b"#"):
        return ""
    wrapped = node.parent is not None and node.parent.type == "expression_statement"
    return w.comment_above(node.parent if wrapped and node.parent else node)
