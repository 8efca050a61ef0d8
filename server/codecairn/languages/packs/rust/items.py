"""Rust's modules, types, traits, implementations and functions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import ANY_TYPE
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.rust.attributes import attributes_of, is_usual
from codecairn.languages.packs.rust.macros import Macros
from codecairn.languages.packs.rust.modules import DECLARES
from codecairn.languages.packs.rust.types import type_name
from codecairn.languages.rules import FOR_REFERENCES
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import child_of_type, parts

_DERIVED = frozenset(["Clone", "Default", "Debug", "PartialEq", "PartialOrd", "Ord", "Hash"])
#: The associated type that the prelude makes the type parameter of a standard trait.
_ASSOCIATED = {"Iterator": "Item", "Future": "Output", "Stream": "Item"}
_BUILT_IN = {"array_type": "slice", "tuple_type": "tuple"}


class RustWalker(Macros):
    #: UNUSUAL inside an item that a default build leaves out.
    _flags = 0
    #: The type after `for` in the innermost `impl`.
    _implemented: Node | None = None

    def on_source_file(self, node: Node) -> Expr:
        lines = re.findall(rb"^//!(.*)", self.source[:4000], re.MULTILINE)
        lines = lines or re.findall(rb"(?s)\A\s*/\*!(.*?)(?:\*/|\Z)", self.source[:4000])
        self.symbols[0].doc = prose.doc(b"\n".join(lines).decode(errors="ignore"))
        return self.children(node)

    def on_use_declaration(self, node: Node) -> Expr:
        flags = self._conditions(attributes_of(node)) | _visibility(node)
        self.use(node.child_by_field_name("argument"), flags)
        return UNKNOWN

    def on_extern_crate_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            word = self.text(name)
            crate = self.module("crate" if word == "self" else f"extern {word}")
            given = node.child_by_field_name("alias") or name
            self.alias(self.text(given), self.imports(crate, name), node)
        return UNKNOWN

    def on_mod_item(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or self.in_template:
            return self.visit(body)
        if body is not None:
            with self._item("module", name, node):
                self.modules.append(self.name(name))
                self.children(body)
                self.modules.pop()
            return UNKNOWN
        attributes = attributes_of(node)
        paths = (re.match(r'path\s*=\s*"(.*)"', self.text(a)) for a in attributes)
        path = next((found[1] for found in paths if found), None)
        relative = "/".join([*self.modules, path or self.name(name)])
        child = self.module(f"path {relative}" if path else f"mod {relative}")
        self.alias(
            self.name(name), self.imports(child, name), node, flags=self._conditions(attributes)
        )
        marker = DECLARES + self.name(name)
        self.define("import", name, node, name=marker, flags=facts.HIDDEN, parent=self.symbols[0])
        return UNKNOWN

    def branches(self, groups: list[tuple[Node, Node]]) -> Expr:
        outer, taken = self._flags, False
        for group, items in groups:
            condition = group.prev_sibling
            holds = condition is None or is_usual(self.text(condition).strip("[]"))
            self._flags = outer | (facts.UNUSUAL if taken or not holds else 0)
            taken = taken or holds
            self.children(items)
        self._flags = outer
        return UNKNOWN

    def on_struct_item(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or self.in_template:
            return UNKNOWN
        with self._item("enum" if node.type == "enum_item" else "struct", name, node) as symbol:
            generics = [self.types[generic] for generic in self.detail(symbol).generics]
            own = self.types["Self"] = self.typed(self.term(op.Symbol(symbol.index)), generics)
            if symbol.kind == "struct":
                self._define_fields(body, "")
            for variant in parts(body) if symbol.kind == "enum" else ():
                self._variant(variant, own)
        return UNKNOWN

    on_enum_item = on_union_item = on_struct_item

    def _variant(self, node: Node, enum: Expr) -> None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is not None:
            variant = self._define("variant", name, node, [])
            with self.owning(variant):
                held = self._define_fields(body, variant.name + ".")
                self.field(node, "value")
            is_function = body is not None and body.type.startswith("ordered")
            self.detail(variant).type = self.function(held, enum) if is_function else enum

    def _define_fields(self, body: Node | None, prefix: str) -> list[Expr]:
        """A variant's fields are hidden members of its enum, named as `Variant.field`."""
        found = []
        listed = body.children_by_field_name("type") or parts(body) if body else []
        for position, item in enumerate(listed):
            if item.type == "field_declaration":
                name, written = item.child_by_field_name("name"), item.child_by_field_name("type")
            elif body is not None and body.type.startswith("ordered"):
                name, written = None, item
            else:
                continue
            if name is not None and not prefix:
                field = self._define("field", name, item, [])
            else:
                key = prefix + (self.name(name) if name else str(position))
                field = self.define("field", item, item, name=key, flags=facts.HIDDEN)
            self.detail(field).type = self.visit(written)
            found.append(self.detail(field).type)
        return found

    def on_trait_item(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or self.in_template:
            return self.visit(body)
        with self._item("trait", name, node) as symbol:
            self.types["Self"] = self.this()
            for bound in parts(node.child_by_field_name("bounds")):
                if base := self.visit(bound):
                    self.inherit(symbol, base, type_name(bound))
            return self.visit(body)

    def on_impl_item(self, node: Node) -> Expr:
        written, body = node.child_by_field_name("type"), node.child_by_field_name("body")
        if written is None or self.in_template:
            return self.visit(body)
        outer, self.trait = (self._flags, self._implemented, self.trait), UNKNOWN
        self._flags, self._implemented = self._conditions(attributes_of(node)), written
        trait = node.child_by_field_name("trait")
        with self.generics(node) as generics:
            extended = self.types["Self"] = self.visit(written)
            name = type_name(written)
            word = _BUILT_IN.get(name.type) or self.name(name)
            if word in generics:
                word, extended = self._blanket(word, written)
            elif word == "Pin":
                # Its methods take `Pin<&mut Self>`, so a call on a pin means the pinned type's.
                word = "&Pin"
            extension = self.define("extension", name, node, name=self.renamed.get(word, word))
            extension.flags |= FOR_REFERENCES if written.type == "reference_type" else 0
            self.detail(extension).type = extended
            with self._members(extension):
                for item in parts(body):
                    if item.type == "type_item":
                        self.visit(item)
                if trait is not None and not child_of_type(node, "!"):
                    self._implement(extension, trait)
                for item in parts(body):
                    if item.type != "type_item":
                        self.visit(item)
        self._flags, self._implemented, self.trait = outer
        return UNKNOWN

    def _blanket(self, generic: str, written: Node) -> tuple[str, Expr]:
        """`impl<T: A> B for T` adds to the trait A. For `&T` it only passes calls along."""
        variable = self.terms[self.types[generic]]
        bound = variable.bound if type(variable) is op.TypeVariable else UNKNOWN
        if type(several := self.terms[bound]) is op.Union:
            bound = several.options[0]
        term = self.terms[bound]
        if written.type != "type_identifier" or type(term) is op.Function:
            return "&" + generic, UNKNOWN
        named = self.terms[term.type] if type(term) is op.Typed else op.Nothing()
        self.types[generic] = self.types["Self"] = self.term(op.TypeVariable("Self", bound))
        if isinstance(named, (op.Name, op.Attr)):
            return named.name, bound
        return ANY_TYPE, UNKNOWN

    def _implement(self, extension: Symbol, trait: Node) -> None:
        base, name = self.visit(trait), type_name(trait)
        associated = self.types.get(f"Self::{_ASSOCIATED.get(self.text(name))}")
        if associated and type(term := self.terms[base]) is op.Typed:
            base = self.typed(term.type, [associated])
        self.inherit(extension, base, name)
        self.trait = base

    def on_type_item(self, node: Node) -> Expr:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name is None or self.in_template:
            return UNKNOWN
        is_associated = self.parent.kind == "extension"
        with self._item("type", name, node) as symbol:
            meaning = self.visit(written) or self.bounds(node.children_by_field_name("bounds"))
            self.detail(symbol).type = meaning
        if is_associated:
            self.types[f"Self::{symbol.name}"] = meaning
        elif written is not None and self.parent.kind != "trait":
            self.renamed.setdefault(symbol.name, self.name(type_name(written)))
        return UNKNOWN

    on_associated_type = on_type_item

    def on_const_item(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is None or self.in_template or self.text(name) == "_":
            return self.field(node, "value")
        kind = "variable" if child_of_type(node, "mutable_specifier") else "constant"
        symbol = self._define(kind, name, node, attributes_of(node))
        symbol.signature = short(symbol.signature)
        detail = self.detail(symbol)
        with self.owning(symbol):
            detail.type = self.field(node, "type")
            value = self.visit_as(node.child_by_field_name("value"), detail.type)
        detail.value = value if type(self.terms[value]) is op.String else UNKNOWN
        return UNKNOWN

    on_static_item = on_const_item

    def on_function_item(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or self.in_template:
            with self.block(), self.generics(node):
                self._parameters(node)
                return self.visit(body) and UNKNOWN
        is_method = self.parent.kind in ("extension", "trait")
        flags = facts.ABSTRACT if is_method and body is None else 0
        with self._item("method" if is_method else "function", name, node, flags) as symbol:
            detail = self.detail(symbol)
            if is_method and child_of_type(node, "where_clause"):
                self._rebound_self()
            detail.parameters = self._parameters(node)
            if detail.parameters and detail.parameters[0].name == "self":
                symbol.flags |= facts.RECEIVER
            detail.type = self.field(node, "return_type")
            if child_of_type(child_of_type(node, "function_modifiers"), "async"):
                detail.type = self.library("Future", detail.type)
            self.visit_as(body, detail.type)
        return UNKNOWN

    on_function_signature_item = on_function_item

    def _rebound_self(self) -> None:
        """A method's `where` may add bounds to the type parameters of its `impl`."""
        if self.type is not None and self.type.kind == "extension":
            first_site = len(self.sites)
            self.types["Self"] = self.visit(self._implemented)
            del self.sites[first_site:]

    def _parameters(self, function: Node) -> tuple[Parameter, ...]:
        found = []
        for item in parts(function.child_by_field_name("parameters")):
            if item.type == "self_parameter":
                self.match(item.children[-1], self.types.get("Self", UNKNOWN))
                found.append(Parameter("self"))
            elif item.type == "variadic_parameter":
                found.append(Parameter("...", UNKNOWN, facts.REST))
            elif item.type == "parameter":
                pattern, held = item.child_by_field_name("pattern"), self.field(item, "type")
                self.match(pattern, held)
                name = self.text(pattern or item)
                found.append(Parameter(name, UNKNOWN if name == "self" else held))
            elif item.type != "attribute_item":
                found.append(Parameter("_", self.visit(item)))
        return tuple(found)

    @contextmanager
    def _item(self, kind: str, name: Node, node: Node, flags: int = 0) -> Iterator[Symbol]:
        """Define an item and walk its inside, with its type parameters bound."""
        outer = self._flags
        symbol = self._define(kind, name, node, attributes_of(node), flags)
        self._flags = symbol.flags & facts.UNUSUAL
        with self._members(symbol), self.generics(node) as generics:
            self.detail(symbol).generics = generics
            yield symbol
        self._flags = outer

    @contextmanager
    def _members(self, symbol: Symbol) -> Iterator[None]:
        """As `inside`, but a bare name never means a member of a type."""
        context, around = self.context, self.type
        with self.inside(symbol):
            if symbol.kind != "module":
                self.context = context
            if symbol.kind == "type":
                self.type = around
            yield

    def _define(
        self, kind: str, name: Node, node: Node, attributes: list[Node], flags: int = 0
    ) -> Symbol:
        body = node.child_by_field_name("body")
        is_brief = body is None or body.type.startswith("ordered")
        twin = self.scope.hoisted.get(self.name(name)) if self.scope and self.is_local else None
        symbol = self.define(
            kind,
            name,
            node,
            name=self.name(name),
            flags=flags | self._conditions(attributes) | (0 if self.type else _visibility(node)),
            signature=self.header(node, None if is_brief else body),
            doc=self.comment_above(node),
        )
        if twin and self.scope and symbol.flags & facts.UNUSUAL:
            self.scope.hoisted[symbol.name] = twin
            self.bind(symbol.name, twin)
        if attributes:
            symbol.start_line = attributes[0].start_point[0] + 1
            detail = self.detail(symbol)
            detail.decorators = tuple(map(self._attribute, attributes))
            derived = (t for t in map(self.text, attributes) if t.startswith("derive"))
            names = (word for text in derived for word in re.findall(r"\w+", text))
            detail.bases = tuple(self.library(word) for word in names if word in _DERIVED)
        return symbol

    def _attribute(self, node: Node) -> Expr:
        first, *rest = self.text(node.children[0]).split("::") if node.child_count else [""]
        given = node.child_by_field_name("arguments") or node
        strings = [self.visit(item) for item in parts(given) if item.type == "string_literal"]
        return self.call(self.path(self.term(op.Name(first, self.context)), rest), None, strings)

    def _conditions(self, attributes: list[Node]) -> int:
        usual = all(is_usual(self.text(attribute)) for attribute in attributes)
        return self._flags if usual else facts.UNUSUAL


def _visibility(item: Node) -> int:
    return 0 if child_of_type(item, "visibility_modifier") else facts.UNEXPORTED
