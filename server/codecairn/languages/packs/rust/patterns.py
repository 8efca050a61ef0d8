"""Rust's patterns, which give the parts of a value to local variables."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import Expr
from codecairn.languages.packs.rust.types import Types
from codecairn.languages.walk.walker import parts

#: Starts the scope's key for a variable, which never hides a type or a module.
VARIABLE = "$"

_STANDARD_VARIANTS = ("Some", "Ok", "Err")
_WRAPPERS = frozenset(
    ["ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern"]
)


class Patterns(Types):
    def match(self, pattern: Node | None, value: Expr) -> None:
        pending = [] if pattern is None else [(pattern, value)]
        while pending:
            pattern, value = pending.pop()
            kind = pattern.type
            if kind == "identifier" and not self.text(pattern)[:1].isupper():
                self.bind(VARIABLE + self.name(pattern), value)
            elif kind == "self":
                self.bind(VARIABLE + "self", value)
            elif kind in _WRAPPERS:
                pending += [(inner, value) for inner in parts(pattern)]
            elif kind == "tuple_pattern":
                pending += [(item, self.field_of(value, at)) for at, item in _positions(pattern)]
            elif kind == "slice_pattern":
                for item in parts(pattern):
                    is_rest = self.text(item).endswith("..")
                    pending.append((item, value if is_rest else self.item_of(value)))
            elif kind in ("tuple_struct_pattern", "struct_pattern"):
                pending += self._fields(pattern, value)
            else:
                self.visit(pattern)

    def item_of(self, items: Expr) -> Expr:
        """What a `for` loop over a value yields."""
        iterator = self.first(self.invoke(items, "into_iter"), items)
        return self.field_of(self.invoke(iterator, "next"), "Some.0")

    def field_of(self, owner: Expr, name: str) -> Expr:
        return owner and self.term(op.Implicit(owner, name))

    def _fields(self, pattern: Node, value: Expr) -> list[tuple[Node, Expr]]:
        path, name = self.named(pattern.children[0])
        if name is None:
            return []
        variant = self.renamed.get(self.name(name), self.name(name))
        if variant in _STANDARD_VARIANTS and pattern.children[0] == name:
            owners = [value]
        else:
            self.site(facts.REFERS, path, name)
            # The value knows its type arguments. The path helps when the value is not known.
            owners = [value, self.call(path, None), path]

        def held(field: str) -> Expr:
            options = [self.field_of(owner, f"{variant}.{field}") for owner in owners]
            if len(owners) > 1:
                options += [self.field_of(owner, field) for owner in (value, self.typed(path))]
            return self.first(*options)

        if pattern.type == "tuple_struct_pattern":
            return [(item, held(at)) for at, item in _positions(pattern)]
        found = []
        for item in parts(pattern):
            if item.type == "field_pattern" and (field := item.child_by_field_name("name")):
                self.member(self.typed(path), field)
                if (inner := item.child_by_field_name("pattern")) is not None:
                    found.append((inner, held(self.name(field))))
                else:
                    self.bind(VARIABLE + self.name(field), held(self.name(field)))
        return found


def _positions(pattern: Node) -> list[tuple[str, Node]]:
    """The patterns in brackets with their fields' names. Those after a `..` have none."""
    found, position = [], None
    for child in pattern.children:
        kind = child.type
        if kind == "(":
            position = 0
        elif kind == "remaining_field_pattern":
            position = 1000
        elif kind == "," and position is not None:
            position += 1
        elif child.is_named and not child.is_extra and position is not None:
            found.append((str(position), child))
    return found
