"""C#'s namespaces, directives, types and members."""

import re
from contextlib import ExitStack

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.csharp.expressions import Expressions, initial_value
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import child_of_type, parts

INDEXER = "this[]"

_NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
_BODIES = ("block", "arrow_expression_clause", "accessor_list")
_TAG = re.compile(r"""<\w+\s+(?:cref|name|langword)="(?:\w:)?([^"]*)"\s*/>|</?\w[^<>]*>""")
_AFTER_SUMMARY = re.compile(r"</summary>.*|<[^>]*$", re.DOTALL)


class CSharpWalker(Expressions):
    #: The file's only namespace, which is kept as its package and not as a symbol.
    _package_node: Node | None = None

    def on_compilation_unit(self, node: Node) -> Expr:
        declared = [part for part in parts(node) if part.type.endswith("declaration")]
        scoped = declared and declared[0].type == "file_scoped_namespace_declaration"
        if scoped or (len(declared) == 1 and declared[0].type in _NAMESPACES):
            self._package_node = declared[0]
        with ExitStack() as statements:
            for part in parts(node):
                if part.type != "global_statement":
                    statements.close()
                elif not self.is_local:
                    statements.enter_context(self.block())
                self.visit(part)
        return UNKNOWN

    def on_namespace_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        dotted = "".join(self.text(name).split()) if name else ""
        with ExitStack() as levels:
            if node == self._package_node:
                self.package = dotted
            elif name is not None:
                for word in dotted.split("."):
                    symbol = self.define(
                        "module", name, node, name=word, signature="namespace " + dotted
                    )
                    levels.enter_context(self.inside(symbol))
            for part in parts(node):
                if part != name:
                    self.visit(part)
        return UNKNOWN

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def on_using_directive(self, node: Node) -> Expr:
        inner, renamed = parts(node), node.child_by_field_name("name")
        if not inner:
            return UNKNOWN
        dotted = "".join(self.text(inner[-1]).split()).removeprefix("global::").partition("<")[0]
        last = self.bare(inner[-1].child_by_field_name("name") or inner[-1])
        value = self.imports(self.module(dotted), last)
        flags = 0 if child_of_type(node, "global") else facts.PRIVATE
        self.alias(self.text(renamed) if renamed else WILDCARD, value, node, flags=flags)
        if self.package and not renamed:
            # Inside a namespace, a directive may leave out the part that the two share.
            levels = self.package.split(".")
            for length in range(len(levels), 0, -1) if not dotted.startswith(levels[0]) else ():
                relative = self.module(".".join([*levels[:length], dotted]))
                self.alias(WILDCARD, relative, node, flags=facts.PRIVATE)
        return UNKNOWN

    def on_class_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.children(node)
        word = child_of_type(node, "interface", "enum", "struct")
        symbol = self._define(word.type if word else "class", name, node, body)
        with self.inside(symbol):
            self.detail(symbol).generics = self.generics(node)
            if (listed := child_of_type(node, "parameter_list")) is not None:
                self._primary_constructor(symbol, listed, node.type == "record_declaration")
            self._bases(symbol, child_of_type(node, "base_list"))
            self.visit(body)
            if symbol.kind == "struct":
                self.imply("constructor", symbol.name, name)
            elif symbol.kind == "class":
                self.imply_constructor(name)
        return UNKNOWN

    on_interface_declaration = on_struct_declaration = on_class_declaration
    on_enum_declaration = on_record_declaration = on_class_declaration

    def _primary_constructor(self, owner: Symbol, listed: Node, is_record: bool) -> None:
        signature = prose.signature(owner.name + self.text(listed))
        symbol = self.define("constructor", listed, listed, name=owner.name, signature=signature)
        taken = self.parameters(listed)
        self.detail(symbol).parameters = tuple(taken)
        if not is_record:
            self._bind_all(taken)
            return
        for number, (item, parameter) in enumerate(zip(parts(listed), taken, strict=False), 1):
            if (name := item.child_by_field_name("name")) is not None:
                self.detail(self._define("property", name, item, None)).type = parameter.type
                self.imply("field", f"Item{number}", name, parameter.type)

    def _bases(self, symbol: Symbol, listed: Node | None) -> None:
        base, last = UNKNOWN, None
        for item in parts(listed) if symbol.kind != "enum" else ():
            if item.type != "argument_list":
                inner, self.context = self.context, self.context_around(symbol)
                base, last, arguments = self.named_type(item.child_by_field_name("type") or item)
                self.context = inner
                self.inherit(symbol, self.typed(base, arguments), last)
            if listed is not None and item.type in (
                "argument_list",
                "primary_constructor_base_type",
            ):
                self.invoked(base, last, listed if item.type == "argument_list" else item)
        self.detail(symbol).bases += (self.library("Object"),)

    def on_enum_member_declaration(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        if name is not None and self.type is not None:
            symbol = self._define("variant", name, node, None, facts.STATIC)
            self.detail(symbol).type = self.instance_of(self.type)
            with self.owning(symbol):
                self.field(node, "value")
        return UNKNOWN

    def on_delegate_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            symbol = self._define("type", name, node, None)
            with self.block(), self.owning(symbol):
                self.detail(symbol).generics = self.generics(node)
                taken = [p.type for p in self.parameters(node.child_by_field_name("parameters"))]
                self.detail(symbol).type = self.function(taken, self.written(node))
        return UNKNOWN

    def on_method_declaration(self, node: Node) -> Expr:
        at, name = self._function_name(node)
        if at is None:
            return self.children(node)
        body, words = child_of_type(node, *_BODIES), self._modifiers(node)
        listed = node.child_by_field_name("parameters")
        first = next(iter(parts(listed)), None)
        extends = first is not None and "this" in self._modifiers(first)
        flags = facts.RECEIVER if extends else 0
        if body is None and "extern" not in words:
            flags |= facts.DECLARATION if "partial" in words else facts.ABSTRACT
        kind = "function" if self.is_local else "method"
        if node.type == "constructor_declaration" and "static" not in words:
            kind = "constructor"
        symbol = self._define(kind, at, node, body, flags, name)
        detail = self.detail(symbol)
        with self.inside(symbol):
            detail.generics = self.generics(node)
            detail.type = self.type_of(node.child_by_field_name("returns")) or self.written(node)
            detail.parameters = tuple(taken := self.parameters(listed))
            self._bind_all(taken)
            self.visit(child_of_type(node, "constructor_initializer"))
            awaited = self.unwrap(detail.type, "Task", "ValueTask")
            with self.returning(awaited if "async" in words else detail.type):
                self.visit(body)
        if extends and taken:
            self.list_as_extension(symbol, taken[0].type, node)
        return UNKNOWN

    on_constructor_declaration = on_destructor_declaration = on_method_declaration
    on_operator_declaration = on_conversion_operator_declaration = on_method_declaration
    on_indexer_declaration = on_local_function_statement = on_method_declaration

    def _function_name(self, node: Node) -> tuple[Node | None, str]:
        """Where a function is named, and its name if that is not the text there."""
        name = node.child_by_field_name("name")
        if node.type == "indexer_declaration":
            return child_of_type(node, "this"), INDEXER
        if name is None:
            sign = node.child_by_field_name("operator") or node.child_by_field_name("type")
            return child_of_type(node, "operator"), "operator " + (self.text(sign) if sign else "")
        if node.type == "destructor_declaration":
            return name, "~" + self.text(name)
        is_static = node.type == "constructor_declaration" and "static" in self._modifiers(node)
        return name, "static " + self.text(name) if is_static else ""

    def _bind_all(self, taken: list[Parameter]) -> None:
        for parameter in taken:
            many = parameter.flags & facts.REST
            self.bind(
                parameter.name, self.library("Array", parameter.type) if many else parameter.type
            )

    def on_constructor_initializer(self, node: Node) -> Expr:
        word = child_of_type(node, "this", "base")
        if word is None or self.type is None:
            return self.children(node)
        own = self.term(op.Symbol(self.type.index))
        return self.invoked(own if word.type == "this" else self.super(), word, node)

    def on_property_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), child_of_type(node, *_BODIES)
        if name is None:
            return self.children(node)
        symbol = self._define("property", name, node, body)
        with self.inside(symbol):
            declared = self.detail(symbol).type = self.written(node)
            with self.returning(declared):
                self.field(node, "accessors")
                self.visit_as(node.child_by_field_name("value"), declared)
        return UNKNOWN

    on_event_declaration = on_property_declaration

    def on_accessor_declaration(self, node: Node) -> Expr:
        with self.block():
            if not child_of_type(node, "get"):
                self.bind("value", self.wanted)
            return self.field(node, "body")

    def on_field_declaration(self, node: Node) -> Expr:
        kind = "constant" if "const" in self._modifiers(node) else "field"
        declaration = child_of_type(node, "variable_declaration")
        for item in parts(declaration):
            name = item.child_by_field_name("name") if item.type == "variable_declarator" else None
            if name is not None and declaration is not None:
                symbol = self._define(kind, name, node, None)
                symbol.signature = short(symbol.signature)
                with self.owning(symbol), self.block():
                    self.detail(symbol).type = self.written(declaration)
                    self.visit_as(initial_value(item), self.detail(symbol).type)
        return UNKNOWN

    on_event_field_declaration = on_field_declaration

    def on_attribute(self, node: Node) -> Expr:
        written = node.child_by_field_name("name")
        if written is None:
            return UNKNOWN
        name, last, _ = self.named_type(written)
        word = self.text(last)
        is_short = written.type == "identifier" and not word.endswith("Attribute")
        self.instance(self.free(word + "Attribute") if is_short else name, last)
        nodes, keywords = self.argument_nodes(child_of_type(node, "attribute_argument_list"))
        return self.call(name, None, [self.visit(value) for value in nodes], keywords)

    def _modifiers(self, node: Node) -> list[str]:
        return [self.text(child) for child in node.children if child.type == "modifier"]

    def _define(
        self, kind: str, at: Node, node: Node, body: Node | None, flags: int = 0, name: str = ""
    ) -> Symbol:
        lists = [part for part in node.named_children if part.type == "attribute_list"]
        start = lists[-1].end_byte if lists else node.start_byte
        signature = prose.signature(
            self.text_between(start, body.start_byte if body else node.end_byte)
        )
        words = self._modifiers(node)
        flags |= facts.STATIC if "static" in words and self.type else 0
        flags |= facts.PRIVATE if "file" in words else 0
        doc = _TAG.sub(r"\1", _AFTER_SUMMARY.sub("", self.comment_above(node)))
        symbol = self.define(
            kind, at, node, name=name, flags=flags, signature=signature, doc=prose.doc(doc)
        )
        with self.owning(symbol):
            marks = [self.visit(mark) for listed in lists for mark in parts(listed)]
        self.detail(symbol).decorators = tuple(filter(None, marks))
        return symbol
