"""Go's packages, functions, types and variables."""

import re

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.go.bodies import Bodies
from codecairn.languages.packs.go.constraints import is_usual_header
from codecairn.languages.packs.go.modules import BY_PLATE, NAME_PLATE, SIGNATURE, likely_name
from codecairn.languages.packs.go.types import type_name
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import child_of_type, parts

_KINDS = {"struct_type": "struct", "interface_type": "interface"}


class GoWalker(Bodies):
    #: The flags that the file's build constraints give to its definitions.
    _flags = 0

    def on_package_clause(self, node: Node) -> Expr:
        name = node.children[-1]
        self.package = self.text(name)
        self.symbols[0].doc = self.comment_above(node)
        if not is_usual_header(self.source[: node.start_byte].decode(errors="replace")):
            self._flags = facts.UNUSUAL
        with self.inside(self.define("module", name, node, name=NAME_PLATE, flags=facts.HIDDEN)):
            self.alias(self.package, self.module("."), node)
        return UNKNOWN

    def on_import_spec(self, node: Node) -> Expr:
        written, given = node.children[-1], node.child_by_field_name("name")
        path = self.text(written).strip('"`')
        package = self.site(facts.IMPORTS, self.module(path), written, path)
        name = self.text(given) if given else likely_name(path)
        if name != "_":
            self.alias(WILDCARD if name == "." else name, package, node, flags=facts.PRIVATE)
        # Every import is used, so if this name is not, the package has another.
        if given is None and not self._is_used(name, node.end_byte):
            self.alias(WILDCARD, self.module(BY_PLATE + path), node, flags=facts.PRIVATE)
        return UNKNOWN

    def _is_used(self, package: str, start: int) -> bool:
        qualifier = package.encode() + b"."
        while (start := self.source.find(qualifier, start + 1)) > 0:
            if re.match(
                rb"[^\w./][^.]+\.[A-Z]", self.source[start - 1 : start + len(qualifier) + 1]
            ):
                return True
        return False

    def on_function_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            # No code can name these, and a package may have any number of them.
            flags = facts.PRIVATE if self.text(name) in ("init", "_") else 0
            self._function(self._define("function", name, node, flags), node)
        return UNKNOWN

    def on_method_declaration(self, node: Node) -> Expr:
        name, receivers = node.child_by_field_name("name"), node.child_by_field_name("receiver")
        receiver = child_of_type(receivers, "parameter_declaration")
        written = receiver and receiver.child_by_field_name("type")
        if name is None or receiver is None or written is None:
            return self.on_function_declaration(node)
        owner = type_name(written)
        extension = self.define("extension", owner, node)
        with self.inside(extension):
            plain = self.typed(self.lookup(extension.name))
            listed = self.text(written).partition("[")[2].rstrip("])").split(",")
            for position, generic in enumerate(filter(None, map(str.strip, listed))):
                self.generic(generic, self.attr(plain, _bound_name(position)))
            method = self._define("method", name, node)
            with self.owning(method):
                self.detail(extension).type = self.visit(written)
            with self.block():
                if (variable := receiver.child_by_field_name("name")) is not None:
                    self.bind(self.text(variable), self.detail(extension).type)
                self._function(method, node)
        return UNKNOWN

    def _function(self, symbol: Symbol, node: Node) -> None:
        detail = self.detail(symbol)
        with self.inside(symbol):
            detail.generics = tuple(self.generics(node))
            detail.parameters, detail.type = self.signature(node)
            if (body := node.child_by_field_name("body")) is not None:
                self.children(body)

    def on_type_spec(self, node: Node) -> Expr:
        name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name is None or written is None:
            return UNKNOWN
        is_alias = node.type == "type_alias"
        symbol = self._define(_KINDS.get(written.type, "type"), name, node)
        if symbol.kind != "type":
            symbol.signature = self.header(node, written) + " " + symbol.kind
        symbol.signature = "type " + symbol.signature
        detail = self.detail(symbol)
        # In the type's own context, a field named as a type would hide that type.
        context = self.context
        with self.inside(symbol):
            self.context = context
            bounds = self.generics(node)
            detail.generics = tuple(bounds)
            for position, bound in enumerate(bounds.values()):
                self.alias(_bound_name(position), bound, node)
            if symbol.kind == "struct":
                self._fields(symbol, child_of_type(written, "field_declaration_list"))
            elif symbol.kind == "interface":
                self._methods(symbol, written)
            elif is_alias:
                detail.type = self.visit(written)
            else:
                underlying = self.visit(written)
                if type(self.terms[underlying]) is op.Function:
                    detail.bases = (self.library("func"),)
                    self._hidden_field(SIGNATURE, name, underlying)
                else:
                    detail.bases = (underlying,)
        return UNKNOWN

    on_type_alias = on_type_spec

    def _fields(self, struct: Symbol, body: Node | None) -> None:
        for item in parts(body):
            names, written = item.children_by_field_name("name"), item.child_by_field_name("type")
            held = self.visit(written)
            for name in names:
                self.detail(self._define("field", name, item)).type = held
            if not names and written is not None:
                name = type_name(written)
                self.inherit(struct, held, name)
                self._hidden_field(self.text(name), name, held)

    def _methods(self, interface: Symbol, body: Node) -> None:
        for item in parts(body):
            if (name := item.child_by_field_name("name")) is not None:
                self._function(self._define("method", name, item, facts.ABSTRACT), item)
            elif (embedded := self.visit(item)) and len(parts(item)) == 1:
                self.inherit(interface, embedded, type_name(item))

    def _hidden_field(self, name: str, node: Node, held: Expr) -> None:
        self.detail(self.define("field", node, node, name=name, flags=facts.HIDDEN)).type = held

    def on_const_declaration(self, node: Node) -> Expr:
        repeated = UNKNOWN
        for spec in parts(node):
            is_bare = spec.child_by_field_name("value") is None
            repeated = self._variables("constant", spec, repeated if is_bare else UNKNOWN)
        return UNKNOWN

    def on_var_spec(self, node: Node) -> Expr:
        return self._variables("variable", node, UNKNOWN)

    def _variables(self, kind: str, spec: Node, repeated: Expr) -> Expr:
        """Returns the first one's value, which the constants that follow may repeat."""
        names = [name for name in spec.children_by_field_name("name") if name.is_named]
        given = spec.child_by_field_name("value")
        if self.is_local or not names:
            declared = self.field(spec, "type") or repeated
            values = [declared or value for value in self.spread(given, len(names))]
            for name, value in zip(names, values, strict=False):
                self.bind(self.text(name), value)
            return next(iter(values), UNKNOWN)
        if [item.type for item in parts(given)] == ["func_literal"] and len(parts(spec)) == 2:
            function = self._define("function", names[0], spec)
            function.signature = self.header(spec, parts(given)[0].child_by_field_name("body"))
            self._function(function, parts(given)[0])
            return UNKNOWN
        symbols = [
            self._define(kind, name, spec, facts.HIDDEN if self.text(name) == "_" else 0)
            for name in names
        ]
        with self.owning(self.owner if symbols[0].flags & facts.HIDDEN else symbols[0]):
            declared = self.field(spec, "type")
            values = [value or repeated for value in self.spread(given, len(names))]
        for symbol, value in zip(symbols, values, strict=False):
            symbol.signature = short(symbol.signature)
            self.detail(symbol).type, self.detail(symbol).value = declared, value
        return declared or values[0]

    def _define(self, kind: str, name: Node, node: Node, flags: int = 0) -> Symbol:
        # The comment on a declaration of one thing stands above its keyword.
        around = node.parent if node.type.endswith(("_spec", "_alias")) else None
        whole = around if around and around.start_point[0] == node.start_point[0] else node
        signature = self.header(node, node.child_by_field_name("body"))
        doc = self.comment_above(whole)
        return self.define(
            kind, name, node, flags=flags | self._flags, signature=signature, doc=doc
        )


def _bound_name(position: int) -> str:
    """The hidden member from which a method learns the bound of its receiver's type parameter."""
    return f"<bound {position}>"
