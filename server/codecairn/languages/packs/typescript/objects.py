"""Object literals."""

from collections.abc import Iterable
from dataclasses import replace

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript.annotations import key_of
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.functions import named_function
from codecairn.languages.packs.typescript.places import unscoped_place
from codecairn.languages.packs.typescript.syntax import bare, keywords_before
from codecairn.languages.packs.typescript.values import function_in, store_function
from codecairn.languages.walk.walker import parts

_WIDEST_RECORD = 400
#: The entries of a component's or a store's options whose methods share its `this`.
_GROUPS = ("methods", "computed", "watch", "actions", "getters")


def on_object(w: ScriptWalker, node: Node) -> Expr:
    wanted, path = w.expected(node), w.paths.get(node.id, "")
    members: dict[str, Expr] = {}
    spread: list[Expr] = []
    this = given = w.this_of.get(node.id, UNKNOWN)
    if not given and w.source.find(b"this", node.start_byte, node.end_byte) >= 0:
        this = w.make.placeholder()
    for item in parts(node):
        kind = item.type
        if kind == "shorthand_property_identifier":
            w.fill(wanted, item)
            members[w.text(item)] = w.variable(item)
            _supply(w, wanted, w.text(item), members[w.text(item)])
        elif kind == "spread_element":
            spread.append(w.last(item))
        elif (key := item.child_by_field_name("key" if kind == "pair" else "name")) is None:
            w.visit(item)
        else:
            if key.type == "computed_property_name":
                w.visit(key)
            name = key_of(w, key)
            members[name] = _read_entry(w, item, key, name, wanted, this, path)
    record = w.make.record(dict(list(members.items())[:_WIDEST_RECORD]))
    if wanted and not spread and _is_checked(w, node, members):
        w.build(wanted, node, members)
    if spread:
        record = w.make.merged([record, *reversed(spread)])
    if given:
        w.entries[node.id] = members
    elif this:
        w.make.settle(this, _object_this(w, record, members))
    return record


def _is_checked(w: ScriptWalker, node: Node, names: Iterable[str]) -> bool:
    if not w.checks_literals or any(name.startswith("[") for name in names):
        return False
    around: Node | None = node if w.has_waivers else None
    while around is not None:
        above = around.prev_sibling
        if above is not None and above.is_extra and "@ts-" in w.text(above):
            return False
        around = around.parent
    return True


def _supply(w: ScriptWalker, wanted: Expr, name: str, value: Expr) -> Expr:
    """An entry that may name a function supplies the member of the type that is wanted."""
    if wanted and isinstance(w.terms[value], (op.Name, op.Symbol, op.Attr)):
        w.assign(w.make.attr(wanted, name), value)
    return value


def _object_this(w: ScriptWalker, record: Expr, members: dict[str, Expr]) -> Expr:
    """`this` in an object's methods. Vue and Pinia add the groups of methods to it."""
    groups = [members[key] for key in ("methods", "actions") if key in members]
    return w.make.merged([record, *groups]) if groups else record


def _read_entry(
    w: ScriptWalker, item: Node, key: Node, name: str, wanted: Expr, this: Expr, path: str
) -> Expr:
    value = item.child_by_field_name("value") if item.type == "pair" else item
    if value is None:
        return UNKNOWN
    function = item if value is item else function_in(w, value, "")
    if function is None and wanted and key.type == "property_identifier":
        w.fill(wanted, key)
    if function is None and value.type not in w.contextual:
        return _supply(w, wanted, name, w.visit(value))
    wanted = wanted and w.make.attr(wanted, name)
    if function is None:
        if name in _GROUPS and item.parent and item.parent.id in w.this_of:
            w.this_of[bare(value).id] = this
        w.paths[bare(value).id] = f"{path}{name}."
        return w.visit_as(value, wanted)
    place = replace(unscoped_place(w, name, key, item), wanted=wanted, this=this, path=path)
    place.is_member = True
    if value is item:
        is_accessor = keywords_before(item, key) & {"get", "set"}
        symbol = named_function(w, item, place, "property" if is_accessor else "")
    else:
        symbol = store_function(w, value, function, place)
    if wanted and symbol.kind == "method":
        w.detail(symbol).bases = (wanted,)
    return w.make.symbol(symbol)
