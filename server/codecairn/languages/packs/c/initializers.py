"""Functions that C code keeps in a struct's fields, by assignment or in an initialiser."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.c.context import CWalker
from codecairn.languages.walk.walker import parts

_DEEPEST = 8


def read_initializer(w: CWalker, node: Node | None, held: Expr, depth: int = 0) -> Expr:
    """Visit what initialises a variable of the type `held`, or an array of them."""
    if node is None or node.type != "initializer_list" or not held or depth > _DEEPEST:
        return w.visit(node)
    position = 0
    for item in parts(node):
        if item.type == "initializer_pair":
            target = held
            for designator in item.children_by_field_name("designator"):
                if designator.type.startswith("field"):
                    target = w.make.attr(target, w.text(designator).lstrip(". "))
                else:
                    w.visit(designator)
            value = read_initializer(w, item.child_by_field_name("value"), target, depth + 1)
            keep(w, UNKNOWN if target == held else target, value)
            position = -len(w.source)  # the next item's place is no longer known
        elif _is_name(w, value := read_initializer(w, item, held, depth + 1)) and position >= 0:
            w.assign(w.make.part(held, position), value)
        position += 1
    return UNKNOWN


def keep(w: CWalker, target: Expr, value: Expr) -> None:
    """Record that a field is given a value, if that may be a function."""
    if _is_name(w, value):
        w.assign(target, value)


def _is_name(w: CWalker, value: Expr) -> bool:
    """Whether it may be a function's. Names in capitals are constants, and very common."""
    term = w.terms[value]
    return type(term) is op.Name and not term.name.isupper()
