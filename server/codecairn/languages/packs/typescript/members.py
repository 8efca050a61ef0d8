"""Members, and what a call calls."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.packs.typescript.annotations import key_of
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.syntax import GLOBALS, OWN_EXPORTS, first_argument
from codecairn.languages.walk.records import Callee
from codecairn.languages.walk.walker import first_part, parts

_GLOBAL_OBJECTS = ("window", "globalThis", "global")


def on_member_expression(w: ScriptWalker, node: Node) -> Expr:
    name = node.child_by_field_name("property")
    owner = read_receiver(w, node.child_by_field_name("object"))
    if name is None:
        return UNKNOWN
    return _special_member(w, owner, w.text(name)) or w.member(owner, name)


def read_receiver(w: ScriptWalker, node: Node | None) -> Expr:
    """What stands before a dot."""
    value = w.visit(node)
    term = w.terms[value]
    if type(term) is op.Name:
        if term.name == "exports":
            return w.make.module(OWN_EXPORTS)
        if term.name in _GLOBAL_OBJECTS:
            return w.make.module(GLOBALS)
    return value


def _special_member(w: ScriptWalker, owner: Expr, name: str) -> Expr:
    if name == "prototype":
        return w.make.typed(owner)
    if name == "constructor":
        return w.make.class_of(owner)
    if name == "exports" and type(term := w.terms[owner]) is op.Name and term.name == "module":
        return w.make.module(OWN_EXPORTS)
    return UNKNOWN


def on_subscript_expression(w: ScriptWalker, node: Node) -> Expr:
    owner, key = w.field(node, "object"), node.child_by_field_name("index")
    term = w.terms[w.visit(key)]
    if type(term) is op.String:
        return w.make.attr(owner, term.text)
    if key is not None and len(digits := w.text(key)) < 3 and digits.isdecimal():
        return w.make.part(owner, int(digits))
    if owner and key is not None and key.type == "identifier" and w.is_typed:
        # A member that was declared under a symbol's or a constant's name.
        return w.make.within(owner, f"[{w.text(key)}]", w.make.index(owner))
    return w.make.index(owner)


def required_module(w: ScriptWalker, node: Node) -> Expr:
    """The module, if this is `require("…")` or `import("…")`."""
    start = node.start_byte
    if not w.source.startswith((b"require(", b"import("), start):
        return UNKNOWN
    function = node.child_by_field_name("function")
    if function is None or function.type not in ("identifier", "import"):
        return UNKNOWN
    given = first_argument(node)
    return w.make.module(key_of(w, given)) if given and given.type == "string" else UNKNOWN


def read_callee(w: ScriptWalker, node: Node) -> Callee:
    while node.type in ("non_null_expression", "parenthesized_expression") and parts(node):
        node = parts(node)[0]
        if node.type == "sequence_expression" and (sequence := parts(node)):
            w.each(sequence[:-1])
            node = sequence[-1]
    kind = node.type
    if kind == "identifier":
        return Callee(w.scopes.lookup(w.text(node)), node)
    if kind == "member_expression" and (name := node.child_by_field_name("property")):
        owner, word = read_receiver(w, node.child_by_field_name("object")), w.text(name)
        return Callee(_special_member(w, owner, word) or w.make.attr(owner, word), name)
    value = w.visit(node)
    if kind == "subscript_expression" and type(w.terms[value]) is op.Attr:
        return Callee(value, first_part(node.child_by_field_name("index")))
    return Callee(value, node if kind in ("super", "this") else None)


def is_import(w: ScriptWalker, value: Node) -> bool:
    """Whether this is `require("…")`, or a member of it."""
    while value.type == "member_expression" and (inner := value.child_by_field_name("object")):
        value = inner
    return bool(required_module(w, value))
