"""Rust's patterns, which give the parts of a value to local variables."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import Expr
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.packs.rust.paths import name_of, read_path
from codecairn.languages.walk.records import Target
from codecairn.languages.walk.walker import child_of_type, parts

#: Starts the scope's key for a variable, which never hides a type or a module.
VARIABLE = "$"
#: After `..` a part's position is not known, and no field has this one.
_PAST_EVERY_FIELD = 1000
_STANDARD_VARIANTS = ("Some", "Ok", "Err")
_WRAPPERS = frozenset(
    ["ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern"]
)


def bind_pattern(w: RustWalker, pattern: Node | None, value: Expr) -> None:
    pending = [] if pattern is None else [(pattern, value)]
    while pending:
        pattern, value = pending.pop()
        kind = pattern.type
        if kind == "identifier" and not w.text(pattern)[:1].isupper():
            w.scopes.bind(VARIABLE + name_of(w, pattern), value)
        elif kind == "self":
            w.scopes.bind(VARIABLE + "self", value)
        elif kind in _WRAPPERS:
            pending += [(inner, value) for inner in parts(pattern)]
        elif kind == "tuple_pattern":
            pending += [(item, field_of(w, value, at)) for at, item in _positions(pattern)]
        elif kind == "slice_pattern":
            for item in parts(pattern):
                is_rest = w.text(item).endswith("..")
                pending.append((item, value if is_rest else item_of(w, value)))
        elif kind in ("tuple_struct_pattern", "struct_pattern"):
            pending += _pattern_fields(w, pattern, value)
        else:
            w.visit(pattern)


def item_of(w: RustWalker, items: Expr) -> Expr:
    """What a `for` loop over a value yields."""
    iterator = w.make.first(w.make.invoke(items, "into_iter"), items)
    return field_of(w, w.make.invoke(iterator, "next"), "Some.0")


def field_of(w: RustWalker, owner: Expr, name: str) -> Expr:
    return owner and w.make.term(op.Implicit(owner, name))


def _pattern_fields(w: RustWalker, pattern: Node, value: Expr) -> list[Target]:
    path, name = read_path(w, pattern.children[0])
    if name is None:
        return []
    variant = w.renamed.get(name_of(w, name), name_of(w, name))
    if variant in _STANDARD_VARIANTS and pattern.children[0] == name:
        owners = [value]
    else:
        w.site(facts.REFERS, path, name)
        # The value knows its type arguments. The path helps when the value is not known.
        owners = [value, w.call(path, None), path]

    def held(field: str) -> Expr:
        options = [field_of(w, owner, f"{variant}.{field}") for owner in owners]
        if len(owners) > 1:
            options += [field_of(w, owner, field) for owner in (value, w.make.typed(path))]
        return w.make.first(*options)

    if pattern.type == "tuple_struct_pattern":
        return [Target(item, held(at)) for at, item in _positions(pattern)]
    note_fields(w, pattern, path)
    found = []
    for item in parts(pattern):
        if item.type == "field_pattern" and (field := item.child_by_field_name("name")):
            w.member(w.make.typed(path), field)
            if (inner := item.child_by_field_name("pattern")) is not None:
                found.append(Target(inner, held(name_of(w, field))))
            else:
                w.scopes.bind(VARIABLE + name_of(w, field), held(name_of(w, field)))
    return found


def _positions(pattern: Node) -> list[tuple[str, Node]]:
    """The patterns in brackets with their fields' names. Those after a `..` have none."""
    found, position = [], None
    for child in pattern.children:
        kind = child.type
        if kind == "(":
            position = 0
        elif kind == "remaining_field_pattern":
            position = _PAST_EVERY_FIELD
        elif kind == "," and position is not None:
            position += 1
        elif child.is_named and not child.is_extra and position is not None:
            found.append((str(position), child))
    return found


def note_fields(w: RustWalker, braces: Node | None, path: Expr) -> None:
    """Unless it has `..`, a struct's literal or pattern must name every field."""
    opening = child_of_type(braces, "{")
    if braces is None or opening is None or braces.has_error or w.in_template:
        return
    names = []
    for item in parts(braces):
        if item.start_byte > opening.start_byte and item.type != "attribute_item":
            if item.type in ("base_field_initializer", "remaining_field_pattern"):
                return
            name = item.child_by_field_name("field") or item.child_by_field_name("name")
            names.append(name_of(w, name or item.children[-1]))
    w.build(path, opening, names)
