"""The functions, variables and types that C and C++ have in common."""

import re
from contextlib import AbstractContextManager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages import prose
from codecairn.languages.packs.c.macros import Macros
from codecairn.languages.packs.c.types import Declarator, read_declarator
from codecairn.languages.texts import short
from codecairn.languages.vocabulary import word_set
from codecairn.languages.walk.walker import child_of_type, parts

_KINDS = {
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "class_specifier": "class",
    "enum_specifier": "enum",
}
_STATEMENT_WORDS = word_set("if else for while switch do return case sizeof catch")


class Declarations(Macros):
    #: PRIVATE inside a namespace with no name.
    linkage = 0
    #: The type parameters that the next definition takes.
    pending_generics: tuple[str, ...] = ()

    def on_translation_unit(self, node: Node) -> Expr:
        first = node.child(0) if node.child_count else None
        after = first.next_sibling if first and first.type == "comment" else None
        if first and after and after.start_point[0] > first.end_point[0] + 1:
            text = self.text(first)
            is_notice = "opyright" in text or "icense" in text
            self.symbols[0].doc = "" if is_notice else prose.doc(text.replace("*", "").strip("/"))
        return self.children(node)

    def on_compound_statement(self, node: Node) -> Expr:
        before = None if self.is_local else node.prev_named_sibling
        call = child_of_type(before, "call_expression") if before else None
        if call is None and node.has_error and not self.is_local:
            # A brace that was misread has swallowed the definitions after it.
            return self.children(node)
        if before is None or call is None:
            with self.block():
                return self.children(node)
        return self._made_by_macro(call, node)

    def _made_by_macro(self, head: Node, body: Node) -> Expr:
        """A function such as `TEST(Suite, Case) { ... }` is named as it is written."""
        name = prose.signature(self.text(head))
        symbol = self.define("function", head, body, name=name, flags=facts.PRIVATE, signature=name)
        symbol.doc = self.comment_above(head.parent or head)
        context = self.context
        if self.grammar == "cpp" and (suite := re.match(r"\w*TEST\w*\((\w+),", name)):
            # A test is a method of its suite, if that is a class.
            fixture = self.typed(self.lookup(suite[1]))
            extension = self.define("extension", head, body, name=suite[1])
            self.detail(extension).type, self.context = fixture, extension.index
        with self.inside(symbol):
            self.children(body)
        self.context = context
        return UNKNOWN

    def on_function_definition(self, node: Node) -> Expr:
        written = node.child_by_field_name("declarator")
        declared, body = read_declarator(written), node.child_by_field_name("body")
        if self.is_local or declared.name is None or not declared.is_function:
            # Not a function after all: a loop macro, or the wreck of a syntax error.
            with self.block():
                return self.visit(body)
        if self.text(declared.name) in _STATEMENT_WORDS:
            return self.visit(body)
        if written and body and self._is_macro(node, declared.name):
            return self._made_by_macro(written, body)
        body = body or child_of_type(node, "try_statement")
        self._function(node, declared, None, body)
        return UNKNOWN

    def _is_macro(self, definition: Node, name: Node) -> bool:
        is_untyped = definition.child_by_field_name("type") is None and self.type is None
        return is_untyped and name.type == "identifier" and not self.text(name).islower()

    def _function(
        self, node: Node, declared: Declarator, base: Expr | None, body: Node | None
    ) -> None:
        """`base` is the result type, if that was read already."""
        if declared.name is None or declared.function is None:
            return
        generics = self.take_generics()
        with self.placed(declared.name) as name:
            kind, flags = self._classify(node, self.word(name), body)
            symbol = self._define(
                kind, name, node, flags, child_of_type(node, "field_initializer_list") or body
            )
            detail = self.detail(symbol)
            detail.generics = generics
            with self.inside(symbol):
                result = self.type_of(node) if base is None else base
                detail.parameters = self.parameters(declared.function)
                detail.type = self.result_of(declared.function, result)
                if body is not None:
                    for child in node.named_children:
                        if child.type in ("field_initializer_list", "declaration"):
                            self.visit(child)
                    self.children(body)
                if not detail.type:
                    detail.value = self.first(*self.returns[:3])

    def _classify(self, node: Node, name: str, body: Node | None) -> tuple[str, int]:
        is_static = self._has_storage(node, "static")
        flags = 0 if body else facts.DECLARATION
        if self.type is None or self.parent is not self.type:
            if is_static or self.linkage:
                flags |= facts.UNEXPORTED if self.parent.kind == "module" else facts.PRIVATE
            return "function", flags
        if node.child_by_field_name("default_value") or child_of_type(node, "pure_virtual_clause"):
            flags = facts.ABSTRACT
        kind = "constructor" if name == self.type.name else "method"
        return kind, flags | (facts.STATIC if is_static else 0)

    def on_declaration(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        declarators = node.children_by_field_name("declarator")
        if written is not None and written.type in _KINDS and declarators:
            base = self.on_struct_specifier(
                written, read_declarator(declarators[0]).name, is_typedef=False
            )
        elif written is not None and not declarators and self.type and written.type in _KINDS:
            # The members of a struct or union with no name belong to the one around it.
            is_bare = written.type != "enum_specifier" and not written.child_by_field_name("name")
            base = self.field(written, "body") if is_bare else self.visit(written)
        else:
            base = self.written(written)
        for declarator in declarators:
            declared = read_declarator(declarator)
            if self.is_local:
                self._local(node, declarator, declared, base)
            elif declared.name is not None and self.text(declared.name) in _STATEMENT_WORDS:
                self.visit(declarator)
            elif declared.is_function:
                self._function(node, declared, base, None)
            elif declared.name is not None and declarator.type != "parenthesized_declarator":
                self._variable(node, declarator, declared.name, self.held_by(declared, base))
        return UNKNOWN

    on_field_declaration = on_declaration

    def _local(self, node: Node, declarator: Node, declared: Declarator, base: Expr) -> None:
        written = node.child_by_field_name("type")
        if declared.is_function and declared.function is not None:
            if self.grammar == "cpp" and not self._has_storage(node, "extern"):
                # The grammar reads `Lock held(mutex);` as a prototype.
                self.misread_construction(base, written, declared.function)
                self.bind_variable(declared.name, base)
            return
        given = declarator.child_by_field_name("value") or node.child_by_field_name("value")
        is_object = declarator.type == "identifier" or (
            declarator.type == "init_declarator" and declarator.children[0].type == "identifier"
        )
        is_aggregate = given and given.type == "initializer_list" and child_of_type(declarator, "=")
        if (
            is_object
            and base
            and not is_aggregate
            and (given is None or given.type.endswith("_list"))
        ):
            value = self.construct(base, written, given)
        else:
            value = self.visit(given)
        if declarator.type == "array_declarator":
            self.field(declarator, "size")
        self.bind_variable(declared.name, self.held_by(declared, base) or value)
        if self.grammar == "cpp" and declared.name is not None:
            self.note_pointer(self.text(declared.name), declarator)

    def _variable(self, node: Node, declarator: Node, written: Node, held: Expr) -> None:
        given = declarator.child_by_field_name("value") or node.child_by_field_name("default_value")
        with self.placed(written) as name:
            is_member = self.type is not None
            flags = (
                0
                if is_member
                else facts.PRIVATE
                if self._has_storage(node, "static")
                else self.linkage
            )
            if self.parent.kind == "extension" or (not given and self._has_storage(node, "extern")):
                flags |= facts.DECLARATION
            symbol = self._define("field" if is_member else "variable", name, node, flags, given)
            symbol.signature = short(symbol.signature)
            with self.owning(self.owner if symbol.flags & facts.HIDDEN else symbol):
                value = self.visit(given)
            is_telling = not held or type(self.terms[value]) is op.String
            self.detail(symbol).type, self.detail(symbol).value = (
                held,
                value if is_telling else UNKNOWN,
            )

    def on_type_definition(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        declarators = node.children_by_field_name("declarator")
        tag = ""
        if written is not None and written.type in _KINDS and declarators:
            first = read_declarator(declarators[0]).name
            base = self.on_struct_specifier(written, first, is_typedef=True)
            tag = self.text(written.child_by_field_name("name") or first or written)
        else:
            base = self.written(written)
        for declared in map(read_declarator, declarators):
            if declared.name is not None and self.text(declared.name) != tag:
                self.type_alias(declared.name, node, self.held_by(declared, base))
        return UNKNOWN

    def type_alias(self, name: Node, node: Node, meaning: Expr) -> None:
        written = node.child_by_field_name("type")
        body = written.child_by_field_name("body") if written else None
        detail = self.detail(self._define("type", name, node, self.linkage, body))
        detail.type, detail.generics = meaning, self.take_generics()

    def on_struct_specifier(
        self, node: Node, user: Node | None = None, *, is_typedef: bool = False
    ) -> Expr:
        """`user` is the variable or the typedef that it is written for."""
        written, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            return self.written(written)
        kind, generics = _KINDS[node.type], self.take_generics()
        if kind == "enum" and not child_of_type(node, "class", "struct"):
            self._enumerators("constant", body, 0 if self.type else facts.PRIVATE)
            body = None
        if written is None and (user is None or (kind == "enum" and not is_typedef)):
            return UNKNOWN
        with self.placed(written or user or node) as name:
            whole = node.parent if is_typedef and node.parent else node
            # C's structs are all at the top level, wherever they are written.
            parent = self.symbols[0] if self.type and written and self.grammar != "cpp" else None
            flags = self.linkage if written or is_typedef else facts.HIDDEN
            symbol = self._define(
                kind, name, whole, flags, node.child_by_field_name("body"), parent
            )
            if flags & facts.HIDDEN:
                symbol.name = f"<{symbol.name}>"
            self.detail(symbol).generics = generics
            self.bases(symbol, node)
            context = self.context
            with self.inside(symbol):
                self.context = self.context if self.grammar == "cpp" else context
                if kind == "enum":
                    self._enumerators("variant", body, 0)
                else:
                    self.visit(body)
        return self.typed(self.term(op.Symbol(symbol.index)))

    on_union_specifier = on_class_specifier = on_enum_specifier = on_struct_specifier

    def _enumerators(self, kind: str, body: Node | None, flags: int) -> None:
        for item in parts(body):
            if item.type == "enumerator" and (name := item.child_by_field_name("name")):
                self._define(kind, name, item, flags, None)
                self.field(item, "value")
            else:
                self.visit(item)

    def take_generics(self) -> tuple[str, ...]:
        generics, self.pending_generics = self.pending_generics, ()
        return generics

    def placed(self, name: Node) -> AbstractContextManager[Node]:
        """Enter the scope that a qualified name is defined in. Yields the name's last part."""
        raise NotImplementedError

    def bases(self, symbol: Symbol, node: Node) -> None:
        raise NotImplementedError

    def misread_construction(self, made: Expr, written: Node | None, function: Node) -> None:
        raise NotImplementedError

    def _define(
        self,
        kind: str,
        name: Node,
        node: Node,
        flags: int,
        body: Node | None,
        parent: Symbol | None = None,
    ) -> Symbol:
        whole = node
        if (
            self.grammar == "cpp"
            and (around := node.parent)
            and around.type == "template_declaration"
        ):
            whole = around
        return self.define(
            kind,
            name,
            whole,
            name=self.word(name),
            flags=flags | self.conditions(name),
            signature=self.header(whole, body),
            doc=self.comment_above(whole),
            parent=parent,
        )

    def _has_storage(self, node: Node, word: str) -> bool:
        return any(
            c.type == "storage_class_specifier" and self.text(c) == word for c in node.children
        )
