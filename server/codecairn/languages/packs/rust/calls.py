"""Rust's calls of functions and methods."""

from collections.abc import Sequence

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import Expr
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.packs.rust.paths import name_of, read_path, type_arguments
from codecairn.languages.packs.rust.patterns import VARIABLE, field_of, item_of
from codecairn.languages.packs.rust.types import fill_holes
from codecairn.languages.walk.walker import parts

_PATHS = ("identifier", "scoped_identifier", "generic_function")
#: Methods that give their receiver's type, unless that declares otherwise.
_KEEPING = word_set("clone to_owned as_ref as_mut borrow borrow_mut by_ref default max min clamp")
#: Functions of a type that give one of it, unless they declare otherwise.
_MAKING = word_set("new default from with_capacity")
#: Methods whose arguments show what an empty collection is for.
_FILLING = {"push": "Vec", "push_back": "VecDeque", "push_front": "VecDeque", "insert": "HashMap"}
#: rayon's methods, whose iterators have the items and the methods of the standard ones.
_PARALLEL = word_set("par_iter par_iter_mut into_par_iter")


def on_call_expression(w: RustWalker, node: Node) -> Expr:
    children = node.children
    function = children[0]
    nodes = [item for item in parts(children[-1]) if item.type != "attribute_item"]
    plain = function.children[0] if function.type == "generic_function" else function
    if plain.type == "field_expression":
        return _method_call(w, function, plain, nodes)
    name: Node | None = None
    if function.type in _PATHS and not w.scopes.holder(VARIABLE + w.text(function)):
        callee, name = read_path(w, function)
        if w.text(function) == "Default::default" and (wanted := w.expected(node)):
            callee = w.make.attr(w.make.class_of(wanted), "default")
        elif name is not None:
            _note_forwarding(w, function.child_by_field_name("path"), name_of(w, name))
    else:
        callee = w.visit(function)
    result = w.call(callee, name, w.arguments(callee, nodes))
    term = w.terms[callee]
    if type(term) is op.Attr and term.name in _MAKING:
        return w.make.first(result, w.make.guess(w.make.typed(term.owner)))
    return result


def _method_call(w: RustWalker, function: Node, access: Node, nodes: list[Node]) -> Expr:
    children = access.children
    receiver, word = read_instance(w, children[0]), name_of(w, children[-1])
    callee = w.make.attr(receiver, word)
    if word == "collect":
        collected = w.call(callee, children[-1], w.arguments(callee, nodes))
        written = parts(function.child_by_field_name("type_arguments"))
        return declared_type(w, written[0], collected) if written else collected
    if function is not access:
        callee = w.make.applied(callee, type_arguments(w, function))
    values = w.arguments(callee, nodes)
    _note_forwarding(w, children[0], word)
    if w.trait and word == w.parent.name:
        callee = w.make.term(op.Through(callee, w.trait))
    result = w.call(callee, children[-1], values)
    if word in _FILLING and children[0].type == "identifier":
        _fill(w, name_of(w, children[0]), receiver, _FILLING[word], values)
    if word in _PARALLEL:
        return w.make.first(result, w.make.invoke(receiver, "iter"))
    return w.make.first(result, receiver) if word in _KEEPING else result


def _note_forwarding(w: RustWalker, owner: Node | None, method: str) -> None:
    """In `impl Float for f32 { fn abs(self) { self.abs() } }` the call is no recursion."""
    if w.trait and w.type and owner and method == w.parent.name:
        is_own = w.text(owner) in ("self", w.type.name)
        w.parent.flags |= facts.FORWARDS if is_own else 0


def read_instance(w: RustWalker, node: Node | None) -> Expr:
    """Read a value that is not called. There a type's name means a struct with no fields."""
    value = w.visit(node)
    if node is not None and node.type in _PATHS:
        name = w.text(node).rpartition(":")[2]
        if name[:1].isupper() and not name.isupper():
            return w.make.first(w.make.typed(value), value)
    return value


def _fill(w: RustWalker, name: str, held: Expr, collection: str, values: Sequence[Expr]) -> None:
    """After `let mut all = Vec::new()`, the first `all.push(item)` gives the element type."""
    term = w.terms[held]
    if type(term) is op.First:
        term = w.terms[term.options[0]]
    if type(term) is op.Call and type(callee := w.terms[term.callee]) is op.Attr:
        if callee.name in _MAKING:
            taught = w.call(field_of(w, held, "holding"), None, values)
            w.scopes.assign(VARIABLE + name, w.make.first(taught, held))
    elif type(term) is op.Library and term.name == collection and not any(term.arguments):
        w.scopes.assign(VARIABLE + name, w.make.library(collection, *values))


def declared_type(w: RustWalker, written: Node, value: Expr) -> Expr:
    """A written type, with any `_` filled in from the value."""
    name = w.text(written)
    if "_" not in name:
        return w.visit(written)
    head = name.partition("<")[0].rpartition(":")[2]
    hole = item_of(w, value)
    if head in ("Result", "Option"):
        hole = w.make.unwrap(hole, "Result", "Option")
    elif head.endswith("Map"):
        hole = field_of(w, hole, "1")
    return w.make.first(fill_holes(w, written, hole), value)
