"""What C++ adds: namespaces, templates, friends and initialisers."""

import re
from contextlib import ExitStack

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.spaces import WILDCARD
from codecairn.languages.packs.c.context import CWalker
from codecairn.languages.packs.c.declarations import type_alias
from codecairn.languages.packs.c.types import lookup_word, read_name
from codecairn.languages.walk import common
from codecairn.languages.walk.walker import Steps, child_of_type, parts


def on_namespace_definition(w: CWalker, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    outer = w.linkage
    with ExitStack() as entered:
        if name is None:
            w.linkage = facts.PRIVATE
        elif not child_of_type(node, "inline"):
            for word in re.findall(r"\w+", w.text(name))[:20]:
                symbol = w.define("module", name, node, name=word, signature=w.header(node, body))
                entered.enter_context(w.inside(symbol))
        w.visit(body)
    w.linkage = outer


def on_namespace_alias_definition(w: CWalker, node: Node) -> None:
    name, *words = re.findall(r"\w+", w.text(node))[1:] or [""]
    if words:
        found = w.scopes.lookup(words[0])
        for word in words[1:]:
            found = w.make.scoped(found, word)
        w.alias(name, found, node)


def on_using_declaration(w: CWalker, node: Node) -> None:
    if not (named := parts(node)):
        return
    found, name = read_name(w, named[-1])
    w.imports(found, name)
    if child_of_type(node, "namespace", "enum"):
        w.alias(WILDCARD, found, node, flags=0 if w.parent.index else facts.PRIVATE)
    elif w.type is None or w.is_local:
        # In a class it names a base's member, which is found there anyway.
        w.alias(lookup_word(w, name), found, node, flags=0 if w.parent.index else facts.PRIVATE)


def on_alias_declaration(w: CWalker, node: Node) -> None:
    if (name := node.child_by_field_name("name")) is not None:
        type_alias(w, name, node, w.field(node, "type"))


def on_template_declaration(w: CWalker, node: Node) -> None:
    names = []
    with w.scopes.block(is_local=w.is_local):
        for item in parts(node.child_by_field_name("parameters")):
            name = child_of_type(item, "type_identifier") if "type_param" in item.type else None
            names.append(w.text(name) if name else "")
            w.generic(names[-1])
        w.pending_generics = tuple(names)
        w.visit(node.named_children[-1] if node.named_child_count > 1 else None)
    w.pending_generics = ()


def on_friend_declaration(w: CWalker, node: Node) -> None:
    """A friend that is defined here is a function, though it sees the class's members."""
    first = len(w.symbols)
    w.visit(child_of_type(node, "function_definition"))
    for friend in w.symbols[first : first + 1]:
        inner = w.parent
        while w.parent.index and w.parent.kind != "module":
            w.parent = w.symbols[w.parent.parent]
        w.alias(friend.name, w.make.symbol(friend), node)
        w.parent = inner


def on_if_statement(w: CWalker, node: Node) -> Steps:
    """In C++ a condition can declare a variable."""
    return (common.block_steps if w.grammar == "cpp" else common.children_steps)(w, node)


def on_field_initializer(w: CWalker, node: Node) -> None:
    written, *rest = parts(node) or [node]
    found, name = read_name(w, written)
    values = [w.visit(item) for item in parts(rest[0] if rest else None)]
    # A base is constructed, and a field is referred to: the name says which.
    w.call(found, name, values)
