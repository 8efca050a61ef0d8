"""Imports and exports, also those in JSDoc comments."""

import re

from tree_sitter import Node

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.spaces import WILDCARD
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.annotations import bind_generics, documented_type, key_of
from codecairn.languages.packs.typescript.assignments import assign_exports
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.declarations import read_declaration
from codecairn.languages.packs.typescript.places import Place, import_as
from codecairn.languages.packs.typescript.syntax import bare
from codecairn.languages.packs.typescript.values import define_value, function_in
from codecairn.languages.walk.walker import child_of_type, parts

_DOC_IMPORT = re.compile(r"@import\s+([^@]+?)\s+from\s+['\"]([^'\"]+)")


def on_import_statement(w: ScriptWalker, node: Node) -> None:
    required = child_of_type(node, "import_require_clause")
    if (source := (required or node).child_by_field_name("source")) is None:
        return
    module = w.imports(w.make.module(key_of(w, source)), source)
    private = 0 if w.parent.index else facts.PRIVATE
    if required is not None and (names := parts(required)):
        import_as(w, names[0], module, private)
    for item in parts(child_of_type(node, "import_clause")):
        if item.type == "identifier":
            import_as(w, item, w.imports(w.make.attr(module, "default"), item), private)
        for inner in parts(item):
            if (name := inner.child_by_field_name("name")) is None:
                import_as(w, inner, module, private)
            else:
                value = w.imports(w.make.attr(module, key_of(w, name)), name)
                import_as(w, inner.child_by_field_name("alias") or name, value, private)


def on_export_statement(w: ScriptWalker, node: Node) -> None:
    default = child_of_type(node, "default")
    flags = w.unexported & facts.GLOBAL
    if (declaration := node.child_by_field_name("declaration")) is not None:
        symbol = read_declaration(w, declaration, node, w.unexported if default else flags)
        if default and symbol and not symbol.flags & facts.DECLARATION:
            w.alias("default", w.scopes.lookup(symbol.name), node)
    elif default and (value := node.child_by_field_name("value")) is not None:
        if bare(value).type in ("identifier", "member_expression"):
            w.alias("default", w.visit(bare(value)), node)
        else:
            _export_default(w, node, default, value)
    elif (sign := child_of_type(node, "=")) and (inner := parts(node)):
        assign_exports(w, node, sign, inner[-1])
    else:
        _export_names(w, node)


def _export_default(w: ScriptWalker, statement: Node, keyword: Node, value: Node) -> None:
    function = function_in(w, value, "Default")
    own = function.child_by_field_name("name") if function else None
    if own is None:
        define_value(w, Place("default", keyword, statement), value)
    else:
        symbol = define_value(w, Place(w.text(own), own, statement, flags=facts.PRIVATE), value)
        w.alias("default", w.make.symbol(symbol), statement)


def _export_names(w: ScriptWalker, node: Node) -> None:
    source = node.child_by_field_name("source")
    module = w.imports(w.make.module(key_of(w, source)), source) if source else UNKNOWN
    if module and child_of_type(node, "*"):
        w.alias(WILDCARD, module, node)
    for name in parts(child_of_type(node, "namespace_export")):
        w.alias(key_of(w, name), module, name)
    for item in parts(child_of_type(node, "export_clause")):
        name = item.child_by_field_name("name") or item
        word = key_of(w, name)
        exported = key_of(w, item.child_by_field_name("alias") or name)
        value = w.imports(w.make.attr(module, word) if module else w.scopes.lookup(word), name)
        if module or word != exported or not w.parent.index:
            w.alias(exported, value, name)


def on_comment(w: ScriptWalker, node: Node) -> None:
    """JSDoc's `@typedef` and `@import` name types for the whole file."""
    if w.has_jsdoc and not w.is_local and "@" in (text := w.text(node)):
        if "@typedef" in text:
            with w.scopes.block(is_local=False):
                _typedefs(w, node, jsdoc.tags_in(text))
        for names, specifier in _DOC_IMPORT.findall(text):
            default, _, listed = names.partition("{")
            for item in [f"default as {default}", *listed.split(",")]:
                if len(words := re.findall(r"[\w$]+", item)) in (1, 3):
                    value = w.make.attr(w.make.module(specifier), words[0])
                    w.alias(words[-1], value, node, flags=facts.PRIVATE)


def _typedefs(w: ScriptWalker, node: Node, tags: list[jsdoc.Tag]) -> None:
    generics = bind_generics(w, node, tags)
    for at, tag in enumerate(tags):
        if tag.tag != "typedef" or not tag.name:
            continue
        properties = {}
        for following in tags[at + 1 :]:
            if following.tag == "typedef":
                break
            if following.tag == "property":
                properties[following.name] = documented_type(w, following.type)
        symbol = w.define("type", node, node, name=tag.name, flags=facts.HIDDEN)
        w.detail(symbol).type = (
            w.make.record(properties) if properties else documented_type(w, tag.type)
        )
        w.detail(symbol).generics = generics
        w.in_scope.add(tag.name)
