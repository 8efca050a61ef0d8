"""Calls that declare something: those of Ruby itself, of Rails and of RSpec."""

import re

from tree_sitter import Node

from codecairn.base.inflection import singular
from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.ruby.calls import run_block, send
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.packs.ruby.definitions import (
    acting_as,
    alias_method,
    define_method,
    instance_named,
    member_method,
    receiver_on,
)
from codecairn.languages.packs.ruby.metaprogramming import (
    CONSTANTS,
    class_eval,
    define_computed,
    listed_names,
    note_macro_use,
    reopen,
    undefine,
)
from codecairn.languages.walk.walker import parts

_ACCESSOR = re.compile(r"[cm]?attr_(reader|writer|accessor)|class_attribute")
_CALLBACK = re.compile(r"(?:before|after|around)_\w+|validate|helper_method")
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
_DEFINES = ("define_method", "define_singleton_method")
_INCLUDES = {"include": 0, "prepend": facts.FORWARDS, "extend": facts.STATIC}
#: Ruby's and Rails' own, which are far more common than a project's macros.
_NOT_MACROS = re.compile(
    r"(?:validates?|before|after|around|skip|has|belongs|[cm]?attr|def|private|public)(?:_\w+)?"
    r"|protected|module_function|autoload|delegate|helper\w*|layout|test|it|desc|rescue_from"
)


def on_call(w: RubyWalker, node: Node) -> Expr:
    receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
    nodes, block = (parts(node.child_by_field_name("arguments")), node.child_by_field_name("block"))
    if nodes and nodes[-1].type == "block_argument":
        block = nodes.pop()
    if method is None:
        return w.children(node)
    if (value := read_macro(w, node, receiver, method, nodes, block)) is not None:
        return value
    return send(w, receiver, method, nodes, block)


def read_macro(
    w: RubyWalker,
    call: Node,
    receiver: Node | None,
    method: Node,
    nodes: list[Node],
    block: Node | None,
) -> Expr | None:
    word = w.text(method)
    if word in ("describe", "context") and block is not None and nodes:
        return _example_group(w, receiver, method, nodes, block)
    if receiver is not None and receiver.type != "self":
        return _on_other(w, receiver, method, nodes, block)
    if word in ("require", "require_relative") and nodes and nodes[0].type == "string":
        return w.imports(w.make.module(f"{word} {_literal_name(w, nodes[0])}"), nodes[0])
    if word in ("let", "let!", "subject") and block is not None and w.is_local:
        value = w.make.guess(run_block(w, block, UNKNOWN))
        for name in [
            *(_literal_name(w, node) for node in nodes),
            *([word] if word == "subject" else []),
        ]:
            w.scopes.bind(name, value)
        return UNKNOWN
    if word in _DEFINES and nodes:
        side = facts.STATIC if "singleton" in word else w.side
        if define_computed(w, call, nodes[0], block, side):
            return UNKNOWN
    if w.type is None or w.owner.kind == "method":
        return None
    if word in _INCLUDES:
        return _include(w, w.type, nodes, _INCLUDES[word] | w.side)
    if word in ("undef_method", "remove_method"):
        return undefine(w, nodes) if word == "undef_method" else None
    if word == "class_methods" and block is not None:
        with acting_as(w, w.itself, facts.STATIC):
            return w.field(block, "body")
    names = [node for node in nodes if node.type in ("simple_symbol", "string")]
    if word in _DEFINES and names and "#" not in w.text(names[0]):
        define_method(w, _literal_name(w, names[0]), names[0], call, block, side)
    elif word == "scope" and len(nodes) == 2 and nodes[1].type == "lambda":
        define_method(w, _literal_name(w, nodes[0]), nodes[0], call, nodes[1], facts.STATIC)
        # Whatever its body does, a scope gives a relation.
        scope = next(s for s in reversed(w.symbols) if s.parent == w.type.index)
        w.detail(scope).value = w.make.library("Array", w.this())
    elif word == "alias_method" and len(names) == 2:
        alias_method(w, *names)
    else:
        _declare(w, call, word, names)
        if names and not w.is_local and not _NOT_MACROS.fullmatch(word):
            note_macro_use(w, w.type, method, [_literal_name(w, name) for name in names])
        return None
    return UNKNOWN


def _on_other(
    w: RubyWalker, receiver: Node, method: Node, nodes: list[Node], block: Node | None
) -> Expr | None:
    """Calls that change another class, and loops that define a method for each name of a list."""
    word = w.text(method)
    if word == "send" and nodes and _literal_name(w, nodes[0]) in _INCLUDES:
        word, nodes = _literal_name(w, nodes[0]), nodes[1:]
    if receiver.type in CONSTANTS:
        if word in ("class_eval", "module_eval") and block and block.type != "block_argument":
            return class_eval(w, receiver, block)
        if word in _INCLUDES and nodes and all(node.type in CONSTANTS for node in nodes):
            return _include(w, reopen(w, receiver), nodes, _INCLUDES[word])
    if word.startswith("each") and block is not None and (listed := listed_names(w, receiver)):
        outer, variables = w.looping, parts(block.child_by_field_name("parameters"))
        w.looping = outer | {w.text(variable): listed for variable in variables[:1]}
        value = send(w, receiver, method, nodes, block)
        w.looping = outer
        return value
    return None


def _literal_name(w: RubyWalker, node: Node) -> str:
    return w.text(node).strip(":'\"")


def _example_group(
    w: RubyWalker, receiver: Node | None, method: Node, nodes: list[Node], block: Node
) -> Expr:
    value = send(w, receiver, method, nodes, None)
    with w.scopes.block():
        is_constant = nodes[0].type in CONSTANTS
        if is_constant and (described := instance_named(w, w.text(nodes[0]))):
            w.scopes.bind("described_class", w.make.class_of(described))
            w.scopes.bind("subject", w.make.guess(described))
        run_block(w, block, UNKNOWN)
    return value


def _include(w: RubyWalker, symbol: facts.Symbol, nodes: list[Node], side: int) -> Expr:
    """The module included last is searched first."""
    for node in reversed(nodes):
        if node.type != "self":
            mixin, name = w.make.typed(w.visit(node)), node.child_by_field_name("name") or node
            w.inherit(symbol, mixin, name)
            w.mix_in(symbol, w.text(name), mixin, name, flags=side)
            detail = w.detail(symbol)
            detail.bases = (detail.bases[-1], *detail.bases[:-1])
    return UNKNOWN


def _declare(w: RubyWalker, call: Node, word: str, names: list[Node]) -> None:
    accessor = _ACCESSOR.fullmatch(word)
    for node in names:
        name = _literal_name(w, node)
        if accessor:
            side = w.side if word[0] == "a" else facts.STATIC
            if accessor[1] != "writer":
                _define_getter(w, call, node, side, w.make.attr(receiver_on(w, side), "@" + name))
            if accessor[1] != "reader":
                setter = member_method(w, name + "=", node, call, side)
                w.detail(setter).parameters = (Parameter("value"),)
                given = w.make.term(op.Parameter(setter.index, "value"))
                w.written.append((w.type, node, "@" + name, side, given))
        elif word in _ASSOCIATIONS:
            _define_getter(w, call, node, 0, _associated(w, call, word, name))
        elif word == "delegate":
            holder = _option_of(w, call, "to")
            prefix = holder if "prefix: true" in w.text(call) else _option_of(w, call, "prefix")
            _delegate(w, call, node, holder, f"{prefix}_{name}" if prefix else name)
        elif word == "def_delegators" and node != names[0]:
            _delegate(w, call, node, _literal_name(w, names[0]), name)
        elif word == "def_delegator" and names[1:2] == [node]:
            _delegate(w, call, node, _literal_name(w, names[0]), _literal_name(w, names[-1]))
        elif _CALLBACK.fullmatch(word):
            w.site(facts.REFERS, w.make.attr(w.this(), name), node, name)


def _define_getter(w: RubyWalker, call: Node, name: Node, side: int, value: Expr) -> None:
    detail = w.detail(member_method(w, _literal_name(w, name), name, call, side))
    detail.parameters, detail.value = (), value


def _associated(w: RubyWalker, call: Node, word: str, name: str) -> Expr:
    is_many = word.endswith("many")
    if is_many:
        name = singular(name)
    given = _option_of(w, call, "class_name") or name.title().replace("_", "")
    value = instance_named(w, given)
    return w.make.library("Array", value) if is_many else value


def _delegate(w: RubyWalker, call: Node, node: Node, holder: str, own_name: str) -> None:
    name = _literal_name(w, node)
    target = w.make.invoke(w.this(), holder) if holder[:1] != "@" else w.make.attr(w.this(), holder)
    symbol = member_method(w, own_name, node, call, w.side)
    with w.owning(symbol):
        forwarded = w.make.term(op.Call(w.make.attr(target, name), (UNKNOWN,), ("*",)))
        w.detail(symbol).value = w.site(facts.CALLS, forwarded, node, name)


def _option_of(w: RubyWalker, call: Node, key: str) -> str:
    found = re.search(rf"\b{key}(?::| *=>) *(?:['\"]|:)(@?[\w:]+)", w.text(call))
    return found[1] if found else ""
