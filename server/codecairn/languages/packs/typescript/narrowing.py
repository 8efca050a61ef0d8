"""What `instanceof` and type guards show about a variable."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.walk.scopes import Fork
from codecairn.languages.walk.walker import operator_of


def narrow(w: ScriptWalker, test: Node | None, fork: Fork, *, holds: bool = True) -> None:
    """Apply what `instanceof` and type guards show when a test holds, or when it fails."""
    stack = [(test, holds)]
    for _ in range(40):
        if not stack:
            return
        node, holds = stack.pop()
        if node is None:
            continue
        kind = node.type
        if kind == "parenthesized_expression":
            stack.append((node.named_child(0), holds))
        elif kind == "unary_expression" and operator_of(node) == "!":
            stack.append((node.child_by_field_name("argument"), not holds))
        elif kind == "binary_expression":
            sign = operator_of(node)
            left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
            if sign == ("&&" if holds else "||"):
                stack += [(right, holds), (left, holds)]
            elif sign == "instanceof" and holds and left and right:
                first, *rest = w.text(right).split(".")
                fork.narrow(w.text(left), w.make.typed(w.make.path(w.scopes.lookup(first), rest)))
        elif holds and node.id in w.guards:
            name, call = w.guards[node.id]
            if (
                w.scopes.holder(name)
                and type(w.terms[known := w.scopes.lookup(name)]) is not op.Symbol
            ):
                fork.narrow(name, w.make.first(w.make.parameter_of(call, 0), known))
