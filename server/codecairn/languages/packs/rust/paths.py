"""Rust's paths, and the `use` declarations that shorten them."""

from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.languages.packs.rust.context import RustWalker
from codecairn.languages.walk.records import Callee
from codecairn.languages.walk.walker import first_part, parts

_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish", "generic_function")
_WORDS = ("identifier", "type_identifier", "self", "super", "crate", "metavariable")
_LONGEST_PATH = 50


class _Start(NamedTuple):
    """What a path's first segments mean, and how many they are."""

    expr: Expr
    length: int


def name_of(w: RustWalker, node: Node) -> str:
    return w.text(node).removeprefix("r#")


def read_path(w: RustWalker, node: Node | None) -> Callee:
    """What a path means, and its last name. Only the names before that leave sites."""
    segments = _path_segments(node)
    last = next((s for s in reversed(segments) if s.type not in _GENERIC), None)
    found = _follow(w, segments)
    inner = parts(segments[0]) if segments and segments[0].type == "bracketed_type" else []
    trait = inner[0].child_by_field_name("alias") if inner and len(segments) == 2 else None
    if trait is None or last is None:
        return Callee(found, last)
    declaring = read_path(w, trait).expr
    if last.type == "identifier":
        return Callee(w.make.term(op.Through(found, w.make.typed(declaring))), last)
    # In `<T as Trait>::Output`, if T's `Output` is unknown, use the bound that the trait gives it.
    options = (found, w.make.scoped(declaring, name_of(w, last)))
    return Callee(w.make.class_of(w.make.first(*map(w.make.typed, options))), last)


def type_arguments(w: RustWalker, node: Node) -> list[Expr]:
    """Those of a generic type or function. Associated types come last."""
    listed = parts(node.child_by_field_name("type_arguments"))
    return [w.visit(item) for item in listed if item.type != "lifetime"]


def own_module(w: RustWalker, levels_up: int = 0) -> Expr:
    if (beyond := levels_up - len(w.modules)) > 0:
        return w.make.module(f"super {beyond}")
    found = w.make.module("self")
    for name in w.modules[: len(w.modules) - levels_up]:
        found = w.make.scoped(found, name)
    return found


def read_use(w: RustWalker, node: Node | None, flags: int, before: tuple[Node, ...] = ()) -> None:
    """One branch of a `use` tree, which follows the names in `before`."""
    if node is None or len(before) > _LONGEST_PATH:
        return
    kind = node.type
    if kind == "use_list":
        for item in parts(node):
            read_use(w, item, flags, (*before, node))
        return
    path = node.child_by_field_name("path") if kind not in _SCOPED else node
    if kind == "use_wildcard":
        path = first_part(node)
    segments = [*before, *_path_segments(node if kind in _WORDS else path)]
    if kind == "scoped_use_list":
        read_use(w, node.child_by_field_name("list"), flags, tuple(segments))
        return
    segments = [segment for segment in segments if segment.type != "use_list"]
    if len(segments) > 1 and segments[-1].type == "self":
        segments.pop()
    if segments:
        _import(w, node, segments, flags)


def _import(w: RustWalker, node: Node, segments: list[Node], flags: int) -> None:
    original = name_of(w, segments[-1])
    given = node.child_by_field_name("alias")
    name = WILDCARD if node.type == "use_wildcard" else name_of(w, given or segments[-1])
    first_site = len(w.sites)
    if len(segments) == 1 and name == original:
        found = w.make.module(f"extern {name}")
    else:
        found = _follow(w, segments)
    del w.sites[first_site:]
    if len(segments) == 1 and type(w.terms[found]) is op.Name:
        found = w.make.first(w.make.term(op.Qualifier(found)), found)
    w.imports(found, segments[-1])
    if given is not None:
        w.renamed[name] = original
    if name != "_":
        w.alias(name, found, node, flags=flags)


def _path_segments(node: Node | None) -> list[Node]:
    """A path's parts from the left. A node with type arguments follows the name that takes them."""
    segments: list[Node] = []
    while node is not None:
        kind = node.type
        if kind in _SCOPED:
            children = node.children
            segments.append(children[-1])
            node = children[0]
        elif kind in _GENERIC:
            segments.append(node)
            node = node.children[0]
        else:
            segments.append(node)
            break
    return segments[::-1]


def _follow(w: RustWalker, segments: list[Node]) -> Expr:
    found, start = _path_start(w, segments) if segments else (UNKNOWN, 0)
    for at in range(start, len(segments)):
        segment, before = segments[at], segments[at - 1]
        if segment.type not in _GENERIC:
            if before.type == "identifier" and w.text(before)[:1].isupper():
                _refer_to_type(w, found, before)
            found = w.make.scoped(found, name_of(w, segment))
        elif at + 1 < len(segments):
            _refer_to_type(w, found, before)
            found = w.make.class_of(w.make.typed(found, type_arguments(w, segment)))
        else:
            found = w.make.applied(found, type_arguments(w, segment))
    return found


def _refer_to_type(w: RustWalker, found: Expr, name: Node) -> None:
    if type(w.terms[found]) is not op.ClassOf:
        w.site(facts.REFERS, found, name)


def _path_start(w: RustWalker, segments: list[Node]) -> _Start:
    first = segments[0]
    kind = first.type
    if kind in ("identifier", "type_identifier"):
        name = name_of(w, first)
        if name not in w.types:
            return _Start(w.scopes.lookup(name), 1)
        if len(segments) > 1 and (both := f"{name}::{w.text(segments[1])}") in w.types:
            return _Start(w.make.class_of(w.types[both]), 2)
        return _Start(w.make.class_of(w.types[name]), 1)
    if kind in ("self", "super"):
        keywords = [s.type for s in segments if s.type in ("self", "super")]
        return _Start(own_module(w, keywords.count("super")), len(keywords))
    if kind == "crate" or w.text(first) == "$crate":
        return _Start(w.make.module("crate"), 1)
    if kind == "::" and len(segments) > 1:
        name = name_of(w, segments[1])
        return _Start(
            w.scopes.lookup(name) if name in ("std", "core") else w.make.module(f"root {name}"), 2
        )
    return _Start(w.make.class_of(w.visit(first)), 1)
