"""Kotlin's packages, imports, classes, functions and properties."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.jvm.kotlin_expressions import Expressions
from codecairn.languages.packs.jvm.kotlin_types import TYPES
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import child_of_type, parts

_BODIES = ("class_body", "enum_class_body")
_ACCESSORS = ("getter", "setter")


class KotlinWalker(Expressions):
    #: The members of a companion object are kept as static members of its class.
    _static = 0

    def on_package_header(self, node: Node) -> Expr:
        self.package = ".".join(map(self.text, parts(child_of_type(node, "identifier"))))
        return UNKNOWN

    def on_import_header(self, node: Node) -> Expr:
        nodes = parts(child_of_type(node, "identifier"))
        if not nodes:
            return UNKNOWN
        *around, name = map(self.text, nodes)
        value = self.imports(self.attr(self.module(".".join(around)), name), nodes[-1])
        if child_of_type(node, "wildcard_import"):
            name = WILDCARD
        elif renamed := parts(child_of_type(node, "import_alias")):
            name = self.text(renamed[0])
        self.imported[name] = value
        self.alias(name, value, node, flags=facts.PRIVATE)
        return UNKNOWN

    def on_type_alias(self, node: Node) -> Expr:
        if (name := child_of_type(node, "type_identifier")) is not None:
            symbol = self._define("type", name, node, None)
            with self.block(), self.owning(symbol):
                self.detail(symbol).generics = self.generics(node)
                self.detail(symbol).type = self.written_type(node)
        return UNKNOWN

    def on_class_declaration(self, node: Node) -> Expr:
        name, body = child_of_type(node, "type_identifier"), child_of_type(node, *_BODIES)
        if name is None:
            return self.children(node)
        word = child_of_type(node, "interface", "enum", "object")
        symbol = self._define(word.type if word else "class", name, node, body)
        with self._type(symbol):
            self.detail(symbol).generics = self.generics(node)
            self._primary_constructor(symbol, node, name)
            self._bases(symbol, node)
            if symbol.kind == "enum":
                own = self.instance_of(symbol)
                self.imply("method", "values", name, self.library("Array", own))
                self.imply("field", "entries", name, self.library("List", own))
                self.imply("method", "valueOf", name, own, [Parameter("name")])
            self.visit(body)
            if symbol.kind != "interface":
                self.imply_constructor(name)
        return UNKNOWN

    on_object_declaration = on_class_declaration

    def on_object_literal(self, node: Node, base: Expr = UNKNOWN) -> Expr:
        written = child_of_type(node, "delegation_specifier", "simple_identifier")
        label = self.text(written).partition("(")[0].partition("<")[0] if written else "object"
        with self.block():
            name = "$" + label.rpartition(".")[2].strip()
            symbol = self.define("class", node.children[0], node, name=name, flags=facts.HIDDEN)
            self.detail(symbol).bases = (base,) if base else ()
            with self._type(symbol):
                self._bases(symbol, node)
                self.visit(child_of_type(node, "class_body"))
        return self.instance_of(symbol)

    def on_companion_object(self, node: Node) -> Expr:
        name = child_of_type(node, "type_identifier")
        if self.type is not None:
            own = self.term(op.Symbol(self.type.index))
            self.alias(self.text(name) if name else "Companion", own, node)
        saved, self._static = self._static, facts.STATIC
        for part in parts(node):
            if part != name:
                self.visit(part)
        self._static = saved
        return UNKNOWN

    @contextmanager
    def _type(self, symbol: Symbol) -> Iterator[None]:
        saved, self._static = self._static, 0
        # Where there are other receivers, the class's members must come before theirs.
        with self.inside(symbol), self.receiving(self.this() if self.receivers else UNKNOWN):
            yield
        self._static = saved

    def _bases(self, symbol: Symbol, node: Node) -> None:
        for specifier in (p for p in parts(node) if p.type == "delegation_specifier"):
            holder = child_of_type(specifier, "constructor_invocation", "explicit_delegation")
            if (written := child_of_type(holder or specifier, "user_type")) is None:
                continue
            inner, self.context = self.context, self.context_around(symbol)
            name, last, arguments = self.named_type(written)
            self.context = inner
            if symbol.flags & facts.HIDDEN:
                self.detail(symbol).bases += (self.instance(name, last, arguments),)
            else:
                self.inherit(symbol, self.typed(name, arguments), last)
            if holder is not None and holder.type == "constructor_invocation":
                self._construct(name, last, holder)
            elif holder is not None:
                self.visit(parts(holder)[-1])
        self.detail(symbol).bases += (self.library("Object"),)

    def _construct(self, callee: Expr, name: Node | None, node: Node) -> Expr:
        nodes, keywords = self.argument_nodes(child_of_type(node, "value_arguments"))
        return self.call(callee, name, self.passed(callee, nodes, keywords), keywords)

    def _primary_constructor(self, owner: Symbol, node: Node, name: Node) -> None:
        primary = child_of_type(node, "primary_constructor")
        if primary is None:
            return
        signature = prose.signature(owner.name + self.text(primary))
        symbol = self.define("constructor", primary, primary, name=owner.name, signature=signature)
        taken = []
        for item in parts(primary):
            if (word := child_of_type(item, "simple_identifier")) is None:
                continue
            equals = child_of_type(item, "=")
            with self.owning(symbol):
                parameter, held = self._parameter(item, item, parts(item)[-1] if equals else None)
            taken.append(parameter)
            if child_of_type(item, "binding_pattern_kind"):
                self.detail(self._define("field", word, item, equals)).type = held
            else:
                self.bind(parameter.name, held)
        self.detail(symbol).parameters = tuple(taken)
        if "data" in self._modifiers(node):
            optional = [Parameter(p.name, p.type, facts.OPTIONAL) for p in taken]
            self.imply("method", "copy", name, self.this(), optional)
            for number, parameter in enumerate(taken, 1):
                self.imply("method", f"component{number}", name, parameter.type)

    def _parameter(
        self, node: Node, modifiers: Node | None, default: Node | None
    ) -> tuple[Parameter, Expr]:
        """A parameter, and the value that its name has."""
        name, declared = child_of_type(node, "simple_identifier"), self.written_type(node)
        self.visit_as(default, declared)
        before = (
            self.text_between(modifiers.start_byte, name.start_byte) if modifiers and name else ""
        )
        flags = facts.REST if "vararg" in before.split() else facts.OPTIONAL if default else 0
        held = self.library("Array", declared) if flags == facts.REST else declared
        return Parameter(self.text(name) if name else "", declared, flags), held

    def _parameters(self, node: Node) -> list[Parameter]:
        listed = parts(child_of_type(node, "function_value_parameters"))
        found: list[Parameter] = []
        for at, item in enumerate(listed):
            if item.type != "parameter":
                continue
            marked = at and listed[at - 1].type == "parameter_modifiers"
            after = listed[at + 1] if at + 1 < len(listed) else None
            default = after if after and not after.type.startswith("parameter") else None
            parameter, held = self._parameter(item, listed[at - 1] if marked else None, default)
            if any(p.flags & facts.REST for p in found):
                parameter = Parameter(parameter.name, held, parameter.flags | facts.KEYWORD_ONLY)
            found.append(parameter)
            self.bind(parameter.name, held)
        return found

    def on_secondary_constructor(self, node: Node) -> Expr:
        word, owner = child_of_type(node, "constructor"), self.type
        if word is None or owner is None:
            return self.children(node)
        symbol = self._define("constructor", word, node, child_of_type(node, "{"), name=owner.name)
        with self.inside(symbol):
            self.detail(symbol).parameters = tuple(self._parameters(node))
            if (call := child_of_type(node, "constructor_delegation_call")) is not None:
                own = self.term(op.Symbol(owner.index))
                word = call.children[0]
                self._construct(own if word.type == "this" else self.super(), word, call)
            self.visit(child_of_type(node, "statements"))
        return UNKNOWN

    def on_enum_entry(self, node: Node) -> Expr:
        name, body = child_of_type(node, "simple_identifier"), child_of_type(node, "class_body")
        if name is not None and self.type is not None:
            symbol = self._define("variant", name, node, body, facts.STATIC)
            self.detail(symbol).type = self.instance_of(self.type)
            with self.owning(symbol):
                self._construct(self.term(op.Symbol(self.type.index)), name, node)
                if body is not None:
                    self.on_object_literal(node, self.detail(symbol).type)
        return UNKNOWN

    def on_function_declaration(self, node: Node) -> Expr:
        name, body = child_of_type(node, "simple_identifier"), child_of_type(node, "function_body")
        if name is None:
            return self.children(node)
        written, words = node.child_by_field_name("receiver"), self._modifiers(node)
        is_member = self.type is not None and not self.is_local
        flags = facts.RECEIVER if written else 0
        if is_member and body is None and "external" not in words:
            flags |= facts.ABSTRACT
        symbol = self._define("method" if is_member else "function", name, node, body, flags)
        detail = self.detail(symbol)
        with self.inside(symbol):
            detail.generics = self.generics(node)
            receiver = self.visit(written)
            self.bind("this@" + symbol.name, receiver)
            with self.receiving(receiver):
                taken = self._parameters(node)
                if "override" in words:
                    taken = self._with_inherited_defaults(taken)
                detail.parameters = (*([Parameter("this", receiver)] if written else []), *taken)
                detail.type = self.written_type(node)
                value = self._body(body, detail.type)
                detail.value = UNKNOWN if detail.type else value
        if written is not None:
            self.list_as_extension(symbol, receiver, node)
        return UNKNOWN

    def _with_inherited_defaults(self, taken: list[Parameter]) -> list[Parameter]:
        """An override cannot repeat default values, so any of its parameters may have one."""
        return [Parameter(p.name, p.type, p.flags | facts.OPTIONAL) for p in taken]

    def _body(self, body: Node | None, declared: Expr) -> Expr:
        """Visit a function's body. Gives its result, where the body is one expression."""
        with self.returning(declared):
            if body is not None and child_of_type(body, "=") and (inner := parts(body)):
                return self.visit_as(inner[-1], declared)
            self.visit(body)
        return UNKNOWN

    def on_anonymous_function(self, node: Node) -> Expr:
        with self.anonymous():
            taken = [p.type for p in self._parameters(node)]
            declared = self.written_type(node)
            value = self._body(child_of_type(node, "function_body"), declared)
            return self.function(taken, declared or value)

    def on_property_declaration(self, node: Node) -> Expr:
        target = child_of_type(node, "variable_declaration", "multi_variable_declaration")
        name = child_of_type(target, "simple_identifier")
        if self.is_local or name is None:
            declared = self.written_type(target)
            value = self._initial(node, declared)
            if name is None:
                self.declare(target, value)
            else:
                self.bind(self.text(name), declared or value)
            return UNKNOWN
        written = node.child_by_field_name("receiver")
        if written is None:
            self._define_property(node, name)
            return UNKNOWN
        with self.block(is_local=False):
            self.generics(node)
            extension = self.extension(self.visit(written), node)
            with self.inside(extension), self.receiving(self.this()):
                self._define_property(node, name)
        return UNKNOWN

    def _define_property(self, node: Node, name: Node) -> None:
        accessors = [part for part in parts(node) if part.type in _ACCESSORS]
        after = node.next_named_sibling
        while after is not None and (after.type in _ACCESSORS or after.is_extra):
            accessors += [] if after.is_extra else [after]
            after = after.next_named_sibling
        kind = "property" if accessors else "field" if self.type else "variable"
        kind = "constant" if "const" in self._modifiers(node) else kind
        symbol = self._define(kind, name, node, child_of_type(node, *_ACCESSORS))
        symbol.signature = short(symbol.signature)
        symbol.end_line = max([symbol.end_line, *(a.end_point[0] + 1 for a in accessors)])
        detail = self.detail(symbol)
        with self.owning(symbol), self.block():
            detail.type = self.written_type(name.parent)
            value = self._initial(node, detail.type)
            for accessor in accessors:
                with self.anonymous():
                    self.bind("field", detail.type or value)
                    given = child_of_type(accessor, "parameter_with_optional_type")
                    self.declare(given, detail.type or value)
                    result = self._body(child_of_type(accessor, "function_body"), detail.type)
                value = value or (result if accessor.type == "getter" else UNKNOWN)
        detail.value = UNKNOWN if detail.type else value

    def on_getter(self, node: Node) -> Expr:
        """It was read with the property before it."""
        return UNKNOWN

    on_setter = on_getter

    def _initial(self, node: Node, declared: Expr) -> Expr:
        if (delegate := child_of_type(node, "property_delegate")) is not None:
            return self.invoke(self.last(delegate), "getValue")
        given = [part for part in parts(node) if part.type not in _ACCESSORS]
        return self.visit_as(given[-1], declared) if given and child_of_type(node, "=") else UNKNOWN

    def on_annotation(self, node: Node) -> Expr:
        holder = child_of_type(node, "constructor_invocation") or node
        if (written := child_of_type(holder, *TYPES)) is None:
            return UNKNOWN
        name, last, _ = self.named_type(written)
        self.instance(name, last)
        return self._construct(name, None, holder)

    def _modifiers(self, node: Node) -> list[str]:
        before = parts(child_of_type(node, "modifiers"))
        return [self.text(part) for part in before if part.type != "annotation"]

    def _define(
        self, kind: str, at: Node, node: Node, body: Node | None, flags: int = 0, name: str = ""
    ) -> Symbol:
        before, words = child_of_type(node, "modifiers"), self._modifiers(node)
        start = before.end_byte if before else node.start_byte
        rest = self.text_between(start, body.start_byte if body else node.end_byte)
        flags |= self._static | (facts.PRIVATE if "private" in words and not self.type else 0)
        signature = prose.signature(" ".join([*words, rest]))
        doc = self.comment_above(node) or self._swallowed_doc(node)
        symbol = self.define(kind, at, node, name=name, flags=flags, signature=signature, doc=doc)
        with self.owning(symbol):
            marks = [self.visit(part) for part in parts(before) if part.type == "annotation"]
        self.detail(symbol).decorators = tuple(filter(None, marks))
        return symbol

    def _swallowed_doc(self, node: Node) -> str:
        """The grammar gives the comment above a declaration to whatever came before that."""
        before = node.prev_sibling
        while before is not None and before.child_count:
            before = before.children[-1]
        text = self.text(before) if before is not None and "comment" in before.type else ""
        return prose.comment_text(text) if text.startswith("/**") else ""
