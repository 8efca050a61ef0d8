"""Ruby's calls and blocks."""

from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import CALLS, KEYWORD_ONLY, REST, REST_KEYWORDS
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.packs.ruby.definitions import acting_as
from codecairn.languages.packs.ruby.variables import collect
from codecairn.languages.walk.records import Passed
from codecairn.languages.walk.walker import first_part, parts
from codecairn.languages.walk.words import note_literals

# What the core collections' methods give, where no class of the project answers the call.
_SAME_ITEMS = frozenset(
    ["each", "select", "filter", "reject", "sort", "sort_by", "uniq", "compact", "reverse", "to_a"]
)
_ONE_ITEM = frozenset(["first", "last", "find", "detect", "pop", "shift", "min_by", "max_by"])
_MAPS = frozenset(["map", "collect", "filter_map"])
_WALKS = frozenset(["each_with_index", "each_with_object", "reverse_each", "find_each", "flat_map"])
_SUMMARIES = frozenset(["any?", "all?", "none?", "group_by", "sum", "count"])
_YIELDS_ITEMS = _SAME_ITEMS | _ONE_ITEM | _MAPS | _WALKS | _SUMMARIES
_ITSELF = frozenset(["tap", "dup", "clone", "freeze", "itself", "presence"])
#: Class methods of Active Record, and of `Singleton`, that give one instance or several.
_FINDS_ONE = frozenset(
    ["find", "find_by", "first", "last", "create", "find_or_create_by", "take", "instance"]
)
_FINDS_MANY = frozenset(["all", "where", "order", "includes", "joins", "limit"])
_SENDS = frozenset(["send", "public_send", "__send__", "try"])
_EVALUATES = frozenset(["instance_eval", "instance_exec"])
_KEYWORDS = ("pair", "hash_splat_argument")


def on_identifier(w: RubyWalker, node: Node) -> Expr:
    name = w.text(node)
    if w.scopes.holder(name) and type(w.terms[value := w.scopes.lookup(name)]) is not op.Symbol:
        return value
    if name == "raise":
        return w.make.null()
    return send(w, None, node, [], None)


def on_super(w: RubyWalker, node: Node) -> Expr:
    """It passes on the method's own parameters."""
    callee, taken = _inherited_method(w), w.detail(w.owner).parameters or ()
    plain = [p for p in taken if not p.flags & (REST | REST_KEYWORDS)]
    keywords = [p.name if p.flags & KEYWORD_ONLY else "" for p in plain]
    w.call(callee, None, [w.scopes.lookup(p.name) for p in plain], keywords)
    return w.call(callee, node, [UNKNOWN], ["*"])


def _inherited_method(w: RubyWalker) -> Expr:
    is_static = type(w.terms[w.itself]) is op.ClassOf
    return w.make.attr(w.make.class_of(w.super()) if is_static else w.super(), w.owner.name)


def on_lambda(w: RubyWalker, node: Node) -> Expr:
    return w.make.function((), run_block(w, node, UNKNOWN))


def run_block(w: RubyWalker, block: Node | None, given: Expr) -> Expr:
    """Walk a block whose first parameter is `given`, and return the block's value."""
    if block is None:
        return UNKNOWN
    if block.type == "block_argument":
        if (symbol := first_part(block)) and symbol.type == "simple_symbol":
            method = w.make.attr(given, name := w.text(symbol)[1:])
            return w.site(CALLS, w.call(method, None), symbol, name)
        return w.children(block)
    with w.anonymous():
        names = parts(block.child_by_field_name("parameters"))
        for name in ("_1", "it") if given and not names else ():
            w.scopes.bind(name, given)
        for position, item in enumerate(names):
            w.field(item, "value")
            for name_node in parts(item) if item.type == "destructured_parameter" else [item]:
                written = w.text(name_node.child_by_field_name("name") or name_node)
                w.scopes.bind(written, given if not position and name_node is item else UNKNOWN)
        body = block.child_by_field_name("body")
        return w.field(body, "body") if body and block.type == "lambda" else w.visit(body)


def send(
    w: RubyWalker, receiver: Node | None, method: Node, nodes: Sequence[Node], block: Node | None
) -> Expr:
    owner = w.visit(receiver) if receiver else w.itself
    name = w.text(method)
    if name in _SENDS and nodes and nodes[0].type == "simple_symbol":
        method, *nodes = nodes
        name = w.text(method)[1:]
    if name == "class" and receiver is not None:
        return w.make.class_of(owner)
    if method.type == "super":
        callee = _inherited_method(w)
    elif name == "new":
        callee = owner
    elif receiver is not None:
        callee = w.make.attr(owner, name)
    elif w.scopes.holder(name) and type(w.terms[w.scopes.lookup(name)]) is op.Symbol:
        callee = w.scopes.lookup(name)
    else:
        anywhere = w.make.within(w.lent, name, w.make.module("def " + name))
        callee = w.make.within(owner, name, anywhere)
    values, keywords = _read_arguments(w, nodes)
    value = w.call(callee, None, values, keywords, new=name == "new")
    if name in ("push", "unshift", "append") and receiver is not None and len(values) == 1:
        collect(w, receiver, owner, values[0])
    items = w.make.element(owner) if name in _YIELDS_ITEMS else UNKNOWN
    yielded = _give_block(w, block, owner, name, callee, items) if block else UNKNOWN
    w.site(CALLS, value, method, name)
    for position, node in enumerate(nodes):
        note_literals(w, node, value, "" if node.type == "pair" else str(position))
    if name == "raise":
        return w.make.null()
    return (
        w.make.first(value, _conventional_result(w, receiver, owner, name, yielded))
        if owner
        else value
    )


def _give_block(
    w: RubyWalker, block: Node, owner: Expr, name: str, callee: Expr, items: Expr
) -> Expr:
    """Walk a block as the method of this name runs it."""
    is_evaluated = name in _EVALUATES
    lent = owner if is_evaluated else w.make.term(op.BlockReceiver(callee))
    if block.type == "block_argument" and w.text(block)[1:] == w.block_name.lstrip("&"):
        if w.owner.kind == "method" and (is_evaluated or not w.detail(w.owner).bases):
            w.detail(w.owner).bases = (lent,)
    elif is_evaluated:
        with acting_as(w, w.make.guess(owner) if owner != w.itself else owner, w.side):
            return run_block(w, block, owner)
    outer = w.lent
    if not items and block.child_by_field_name("parameters") is None:
        w.lent = w.make.first(lent, outer)
    yielded = run_block(w, block, owner if name in ("tap", "then") else items)
    w.lent = outer
    return yielded


def _conventional_result(
    w: RubyWalker, receiver: Node | None, owner: Expr, name: str, yielded: Expr
) -> Expr:
    if name in _ITSELF:
        return owner
    is_class = receiver is not None and receiver.type in ("constant", "scope_resolution")
    if is_class and name.rstrip("!") in _FINDS_ONE:
        return w.make.guess(w.make.typed(owner))
    if is_class and name in _FINDS_MANY:
        return w.make.library("Array", w.make.guess(w.make.typed(owner)))
    if name in _SAME_ITEMS or name in _FINDS_MANY:
        return w.make.library("Array", w.make.element(owner))
    if name in _MAPS:
        return w.make.library("Array", yielded)
    return w.make.element(owner) if name in _ONE_ITEM else UNKNOWN


def _read_arguments(w: RubyWalker, nodes: Sequence[Node]) -> Passed:
    """Keyword arguments are passed as one hash, which a positional parameter can also take."""
    values, keywords = [], []
    named: dict[str, Expr] = {}
    for node in nodes:
        value = w.visit(node)
        if node.type in _KEYWORDS:
            named[w.text(node.child_by_field_name("key") or node).strip(":'\"")] = value
        else:
            values.append(value)
            keywords.append("*" if node.type in ("splat_argument", "forward_argument") else "")
    if named or any(node.type == "forward_argument" for node in nodes):
        return Passed([*values, w.make.record(named)], [*keywords, "**"])
    return Passed(values, keywords)
