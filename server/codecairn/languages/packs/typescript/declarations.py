"""A file's top level, its declarations and its namespaces."""

import re
from dataclasses import replace

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Symbol
from codecairn.languages import prose
from codecairn.languages.packs.typescript.annotations import declared_type, key_of, read_type_name
from codecairn.languages.packs.typescript.classes import (
    named_alias,
    named_class,
    named_enum,
    named_interface,
)
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.places import Place, define_at, import_as
from codecairn.languages.packs.typescript.syntax import GLOBALS, SCRIPT
from codecairn.languages.packs.typescript.values import store_function
from codecairn.languages.packs.typescript.variables import declare_variables
from codecairn.languages.walk.walker import child_of_type, parts

_COMMONJS = re.compile(rb"\brequire\(|\bmodule\.exports\b|\bexports\.[\w$]+ ?=")
_FILE_COMMENT = re.compile(r"@(?:file(?:overview)?|module|packageDocumentation)\b")
_FUNCTIONS = ("function_declaration", "generator_function_declaration", "function_signature")
_MOST_OVERLOADS = 100
_SHORTEST_MINIFIED = 5000
_MINIFIED_LINE = 1000


def on_program(w: ScriptWalker, node: Node) -> None:
    if _is_minified(w):
        w.problem = "minified code is not read"
        return
    if _is_script(w, node):
        w.package, w.unexported = SCRIPT, 0
    read_program(w, node, node.named_children)


def read_program(w: ScriptWalker, node: Node, statements: list[Node]) -> None:
    _describe_file(w, node)
    w.each(statements)
    _keep_exports_out_of_scope(w)


def _is_minified(w: ScriptWalker) -> bool:
    if len(w.source) < _SHORTEST_MINIFIED or w.is_typed:
        return False
    # Long lines of data hold few semicolons, and do not make a file minified.
    long = [line for line in w.source.split(b"\n") if len(line) > _MINIFIED_LINE]
    return sum(len(line) for line in long if line.count(b";") > 3) * 2 > len(w.source)


def _is_script(w: ScriptWalker, root: Node) -> bool:
    if child_of_type(root, "import_statement", "export_statement"):
        return False
    return not _COMMONJS.search(w.source)


def _describe_file(w: ScriptWalker, root: Node) -> None:
    first = child_of_type(root, "comment")
    if first is not None and _FILE_COMMENT.search(text := w.text(first)):
        lines = _FILE_COMMENT.sub("", text).strip("/*").split("\n")
        w.symbols[0].doc = prose.doc("\n".join(line.strip(" \t*") for line in lines))


def _keep_exports_out_of_scope(w: ScriptWalker) -> None:
    """`exports.fetch = …` or `export * from` does not change what a bare `fetch` means."""
    offered = {s.name for s in w.symbols if s.parent == 0 and not s.flags & facts.LOCAL}
    own = {s.name for s in w.symbols if s.flags & facts.PRIVATE} | w.in_scope
    if w.package or offered <= own:
        return
    outside = w.make.module(GLOBALS)
    for at, term in enumerate(w.terms):
        if type(term) is not op.Name or term.context or term.name in own:
            continue
        if term.name in offered or WILDCARD in offered:
            w.terms[at] = op.Attr(outside, term.name)


def on_declaration(w: ScriptWalker, node: Node) -> None:
    read_declaration(w, node, node, 0 if w.is_local else w.unexported)


def read_declaration(w: ScriptWalker, node: Node, whole: Node, flags: int) -> Symbol | None:
    count, kind = len(w.symbols), node.type
    symbol = None
    if kind in ("lexical_declaration", "variable_declaration"):
        declare_variables(w, node, whole, flags)
    elif kind == "ambient_declaration":
        for inner in parts(node):
            if inner.type == "statement_block":
                _read_contents(w, inner, facts.GLOBAL)
            else:
                read_declaration(w, inner, whole, flags)
    elif kind == "import_alias" and len(inner_parts := parts(node)) == 2:
        import_as(w, inner_parts[0], read_type_name(w, inner_parts[1]), flags)
    elif (name := node.child_by_field_name("name")) is not None:
        symbol = _define_named(w, node, Place(key_of(w, name), name, whole, flags=flags))
    else:
        w.children(node)
    if not flags and not w.is_local:
        w.in_scope.update(s.name for s in w.symbols[count:] if s.parent == 0)
    return symbol


def _define_named(w: ScriptWalker, node: Node, place: Place) -> Symbol | None:
    kind = node.type
    if kind == "function_signature" and _is_overload(w, place):
        place.flags |= facts.DECLARATION
    if kind in _FUNCTIONS:
        place.wanted = declared_type(w, place.whole, None)
        return store_function(w, node, node, place)
    if kind.endswith("class_declaration"):
        return named_class(w, node, place)
    if kind == "interface_declaration":
        return named_interface(w, node, place)
    if kind == "type_alias_declaration":
        return named_alias(w, node, place)
    if kind == "enum_declaration":
        return named_enum(w, node, place)
    _define_namespace(w, node, place, [place.name] if place.name_node.type == "string" else None)
    return None


def _is_overload(w: ScriptWalker, place: Place) -> bool:
    """Whether a function with a body follows a run of signatures of this name."""
    node = place.whole.next_named_sibling
    for _ in range(_MOST_OVERLOADS):
        if node is None:
            break
        if not node.is_extra:
            inner = node.child_by_field_name("declaration") or node
            name = inner.child_by_field_name("name")
            if inner.type not in _FUNCTIONS or name is None or w.text(name) != place.name:
                return False
            if inner.type != "function_signature":
                return True
        node = node.next_named_sibling
    return False


def _define_namespace(w: ScriptWalker, node: Node, place: Place, names: list[str] | None) -> None:
    first, *rest = names or place.name.split(".")[:20]
    body = node.child_by_field_name("body")
    with w.inside(define_at(w, "module", replace(place, name=first), body)):
        if rest:
            _define_namespace(w, node, replace(place, flags=0), rest)
        else:
            _read_contents(w, body, 0)


def _read_contents(w: ScriptWalker, body: Node | None, flags: int) -> None:
    outer, w.unexported = w.unexported, flags
    w.each(parts(body))
    w.unexported = outer
