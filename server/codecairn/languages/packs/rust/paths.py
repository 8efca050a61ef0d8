"""Rust's paths, and the `use` declarations that shorten them."""

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import Walker, parts

_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish", "generic_function")
_WORDS = ("identifier", "type_identifier", "self", "super", "crate", "metavariable")
_LONGEST_PATH = 50


class Paths(Walker):
    hoists = True

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: The inline modules around this place.
        self.modules: list[str] = []
        #: The original names of what was imported or declared under another.
        self.renamed: dict[str, str] = {}
        #: The types that are written here and need no search: `Self`, `T`, `Self::Item`.
        self.types: dict[str, Expr] = {}
        #: The macros defined so far in this file.
        self.macros: dict[str, Expr] = {}
        #: The trait that the innermost `impl` is of.
        self.trait = UNKNOWN

    def name(self, node: Node) -> str:
        return self.text(node).removeprefix("r#")

    def named(self, node: Node | None) -> tuple[Expr, Node | None]:
        """What a path means, and its last name. Only the names before that leave sites."""
        segments, last = self._segments(node)
        found = self._follow(segments)
        inner = parts(segments[0]) if segments and segments[0].type == "bracketed_type" else []
        trait = inner[0].child_by_field_name("alias") if inner and len(segments) == 2 else None
        if trait is None or last is None:
            return found, last
        declaring = self.named(trait)[0]
        if last.type == "identifier":
            return self.term(op.Through(found, self.typed(declaring))), last
        # In `<T as Trait>::Output`, the trait's bound for it serves where T's own is not known.
        options = (found, self.scoped(declaring, self.name(last)))
        return self.class_of(self.first(*map(self.typed, options))), last

    def type_arguments(self, node: Node) -> list[Expr]:
        """Those of a generic type or function. Associated types come last."""
        listed = parts(node.child_by_field_name("type_arguments"))
        return [self.visit(item) for item in listed if item.type != "lifetime"]

    def own_module(self, levels_up: int = 0) -> Expr:
        if (beyond := levels_up - len(self.modules)) > 0:
            return self.module(f"super {beyond}")
        found = self.module("self")
        for name in self.modules[: len(self.modules) - levels_up]:
            found = self.scoped(found, name)
        return found

    def use(self, node: Node | None, flags: int, before: tuple[Node, ...] = ()) -> None:
        """One branch of a `use` tree, which follows the names in `before`."""
        if node is None or len(before) > _LONGEST_PATH:
            return
        kind = node.type
        if kind == "use_list":
            for item in parts(node):
                self.use(item, flags, (*before, node))
            return
        path = node.child_by_field_name("path") if kind not in _SCOPED else node
        if kind == "use_wildcard":
            path = next(iter(parts(node)), None)
        segments = [*before, *self._segments(node if kind in _WORDS else path)[0]]
        if kind == "scoped_use_list":
            self.use(node.child_by_field_name("list"), flags, tuple(segments))
            return
        segments = [segment for segment in segments if segment.type != "use_list"]
        if len(segments) > 1 and segments[-1].type == "self":
            segments.pop()
        if segments:
            self._import(node, segments, flags)

    def _import(self, node: Node, segments: list[Node], flags: int) -> None:
        original = self.name(segments[-1])
        given = node.child_by_field_name("alias")
        name = WILDCARD if node.type == "use_wildcard" else self.name(given or segments[-1])
        first_site = len(self.sites)
        if len(segments) == 1 and name == original:
            found = self.module(f"extern {name}")
        else:
            found = self._follow(segments)
        del self.sites[first_site:]
        if len(segments) == 1 and type(self.terms[found]) is op.Name:
            found = self.first(self.term(op.Qualifier(found)), found)
        self.imports(found, segments[-1])
        if given is not None:
            self.renamed[name] = original
        if name != "_":
            self.alias(name, found, node, flags=flags)

    def _segments(self, node: Node | None) -> tuple[list[Node], Node | None]:
        """A path's parts from the left: names, generic nodes after their names, a leading `::`."""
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
        last = next((segment for segment in segments if segment.type not in _GENERIC), None)
        return segments[::-1], last

    def _follow(self, segments: list[Node]) -> Expr:
        found, start = self._start(segments) if segments else (UNKNOWN, 0)
        for at in range(start, len(segments)):
            segment, before = segments[at], segments[at - 1]
            if segment.type not in _GENERIC:
                if before.type == "identifier" and self.text(before)[:1].isupper():
                    self._refer_to_type(found, before)
                found = self.scoped(found, self.name(segment))
            elif at + 1 < len(segments):
                self._refer_to_type(found, before)
                found = self.class_of(self.typed(found, self.type_arguments(segment)))
            else:
                found = self.applied(found, self.type_arguments(segment))
        return found

    def _refer_to_type(self, found: Expr, name: Node) -> None:
        if type(self.terms[found]) is not op.ClassOf:
            self.site(facts.REFERS, found, name)

    def _start(self, segments: list[Node]) -> tuple[Expr, int]:
        """What a path's first segments mean, and how many they are."""
        first = segments[0]
        kind = first.type
        if kind in ("identifier", "type_identifier"):
            name = self.name(first)
            if name not in self.types:
                return self.lookup(name), 1
            if len(segments) > 1 and (both := f"{name}::{self.text(segments[1])}") in self.types:
                return self.class_of(self.types[both]), 2
            return self.class_of(self.types[name]), 1
        if kind in ("self", "super"):
            keywords = [s.type for s in segments if s.type in ("self", "super")]
            return self.own_module(keywords.count("super")), len(keywords)
        if kind == "crate" or self.text(first) == "$crate":
            return self.module("crate"), 1
        if kind == "::" and len(segments) > 1:
            name = self.name(segments[1])
            return self.lookup(name) if name in ("std", "core") else self.module(f"root {name}"), 2
        return self.class_of(self.visit(first)), 1
