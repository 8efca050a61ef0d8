"""Methods that Ruby code defines by running, and blocks that run as another object's code."""

import re

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.packs.ruby.definitions import acting_as, define_method
from codecairn.languages.walk.walker import parts

CONSTANTS = ("constant", "scope_resolution")
_INTERPOLATION = re.compile(r"#\{\s*(\w+)(?:\.to_s(?:ym)?)?\s*\}")
_VARIABLE = re.compile(r"([a-z_]\w*)(?:\.to_s(?:ym)?)?")
_PATTERN = re.compile(r"\w*\{\}\w*[?!=]?")
_NAME = re.compile(r"\w+[?!=]?")
_MOST_LISTED = 40


def listed_names(w: RubyWalker, node: Node | None) -> list[str]:
    """The names in a literal list, or in a constant that this file has set to one."""
    if node is not None and node.type == "call" and w.text(node).endswith(".freeze"):
        node = node.child_by_field_name("receiver")
    if node is not None and node.type == "constant":
        return w.lists.get(w.text(node), [])
    if node is None or not node.type.endswith("array") or node.named_child_count > _MOST_LISTED:
        return []
    items = [item for item in parts(node) if item.type.endswith(("symbol", "string"))]
    return [name for item in items if _NAME.fullmatch(name := w.text(item).strip(":'\""))]


def name_pattern(w: RubyWalker, node: Node) -> tuple[str, str]:
    """For a name computed from one variable: the name with `{}` for it, and the variable."""
    written = w.text(node).removesuffix(".to_sym")
    if found := _VARIABLE.fullmatch(written):
        return "{}", found[1]
    variables = _INTERPOLATION.findall(written)
    pattern = _INTERPOLATION.sub("{}", written.strip(":'\""))
    return (pattern, variables[0]) if _PATTERN.fullmatch(pattern) and variables else ("", "")


def define_computed(w: RubyWalker, call: Node, name: Node, block: Node | None, side: int) -> bool:
    """`define_method` in a loop over listed names, or in a macro that classes call with a name."""
    pattern, variable = name_pattern(w, name)
    if not pattern or w.type is None:
        return False
    for listed in w.looping.get(variable, ()):
        define_method(w, pattern.format(listed), name, call, block, side)
    if variable not in w.looping and w.owner.kind == "method":
        made = define_method(w, pattern.format(f"#{{{variable}}}"), name, call, block, side)
        w.made.setdefault(w.owner.index, {})[pattern] = w.make.symbol(made)
        return True
    return variable in w.looping


def note_macro_use(w: RubyWalker, host: Symbol, method: Node, names: list[str]) -> None:
    """A call in a class's body that is given names, from which it may make methods."""
    callee = w.make.attr(w.make.class_of(w.this()), w.text(method))
    w.note_macro(host, w.call(callee, None, [w.make.string(name) for name in names]), method)


def reopen(w: RubyWalker, receiver: Node) -> Symbol:
    """`Page.class_eval` and `Page.include` add to a class that is defined elsewhere."""
    extended, name = w.make.typed(w.visit(receiver)), receiver.child_by_field_name("name")
    whole = receiver.parent or receiver
    extension = w.define("extension", name or receiver, whole, parent=w.type or w.symbols[0])
    extension.qualified = w.text(receiver).strip(":").replace("::", ".")
    w.detail(extension).type = extended
    return extension


def class_eval(w: RubyWalker, receiver: Node, block: Node) -> Expr:
    with w.inside(reopen(w, receiver)), acting_as(w, w.make.class_of(w.this()), 0):
        w.field(block, "body")
    return UNKNOWN


def undefine(w: RubyWalker, nodes: list[Node]) -> Expr:
    """The class no longer has these methods, whatever its ancestors define."""
    for node in nodes if w.type is not None and not w.is_local else ():
        if _NAME.fullmatch(name := w.text(node).strip(":'\"")):
            inherited = w.make.attr(w.make.class_of(w.super()) if w.side else w.super(), name)
            w.site(facts.REFERS, inherited, node, name)
            w.alias(name, w.make.term(op.Null()), node, flags=w.side)
    return UNKNOWN


def on_undef(w: RubyWalker, node: Node) -> Expr:
    return undefine(w, parts(node))
