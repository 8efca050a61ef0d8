"""Java's packages, imports, types and members."""

from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.jvm.java_expressions import Expressions
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import child_of_type, parts

_KINDS = {
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_ANNOTATIONS = ("annotation", "marker_annotation")
_BASE_LISTS = ("super_interfaces", "extends_interfaces")
#: An interface may repeat these and still be a function type.
_OF_OBJECT = ("equals", "hashCode", "toString")
#: Lombok's annotations that write a getter.
_GETTERS = frozenset({"Data", "Getter", "Value"})


class JavaWalker(Expressions):
    def on_package_declaration(self, node: Node) -> Expr:
        name = child_of_type(node, "identifier", "scoped_identifier")
        self.package = "".join(self.text(name).split()) if name else ""
        self.symbols[0].doc = self.comment_above(node) if self._has_javadoc(node) else ""
        return UNKNOWN

    def _has_javadoc(self, node: Node) -> bool:
        above = node.prev_sibling
        text = self.text(above) if above is not None else ""
        return text.startswith("/**") and "Copyright" not in text

    def on_import_declaration(self, node: Node) -> Expr:
        written = child_of_type(node, "identifier", "scoped_identifier")
        if written is None:
            return UNKNOWN
        dotted = "".join(self.text(written).split())
        last = written.child_by_field_name("name") or written
        if child_of_type(node, "asterisk"):
            flags = facts.PRIVATE | (0 if child_of_type(node, "static") else facts.TYPES_ONLY)
            self.alias(WILDCARD, self.imports(self.module(dotted), last), node, flags=flags)
            return UNKNOWN
        around, _, name = dotted.rpartition(".")
        value = self.imports(self.attr(self._holder(around), name), last)
        value = self._holder(dotted) if name.endswith("Kt") else value
        self.alias(name, value, node, flags=facts.PRIVATE)
        return UNKNOWN

    def _holder(self, dotted: str) -> Expr:
        """Java sees the functions of Kotlin's `Name.kt` as members of a class `NameKt`."""
        return self.module(dotted.rpartition(".")[0] if dotted.endswith("Kt") else dotted)

    def on_class_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.children(node)
        symbol = self._define(_KINDS.get(node.type, "class"), name, node, body)
        with self.inside(symbol):
            outer, self.context = self.context, self.context_around(symbol)
            self.detail(symbol).generics = self.generics(node)
            self._bases(symbol, node)
            self.context = outer
            if node.type == "record_declaration":
                self._components(symbol, node, name)
            elif symbol.kind == "enum":
                own = self.instance_of(symbol)
                self.imply("method", "values", name, self.library("Array", own), (), facts.STATIC)
                self.imply("method", "valueOf", name, own, [Parameter("name")], facts.STATIC)
            self._members(body)
            if symbol.kind != "interface":
                self.imply_constructor(name)
        return UNKNOWN

    on_interface_declaration = on_enum_declaration = on_class_declaration
    on_record_declaration = on_annotation_type_declaration = on_class_declaration

    def _bases(self, symbol: Symbol, node: Node) -> None:
        parent = parts(node.child_by_field_name("superclass"))
        listed = parts(child_of_type(child_of_type(node, *_BASE_LISTS), "type_list"))
        detail = self.detail(symbol)
        if symbol.kind == "enum":
            detail.bases = (self.standard("Enum", self.instance_of(symbol)),)
        elif not parent and symbol.name != "Object":
            detail.bases = (self.standard("Object"),)
        for base in (*parent, *listed):
            name, last, arguments = self.named_type(base)
            self.inherit(symbol, self.typed(name, arguments), last)

    def _members(self, body: Node | None) -> None:
        if self.parent.flags & facts.LOCAL:
            declarators = (d for m in parts(body) for d in m.children_by_field_name("declarator"))
            self.hide_captured([self.text(d.children[0]) for d in declarators if d.child_count])
        self.visit(body)

    def _components(self, record: Symbol, node: Node, at: Node) -> None:
        members = parts(node.child_by_field_name("body"))
        written = {
            self.text(name)
            for member in members
            if (name := member.child_by_field_name("name"))
            and not parts(member.child_by_field_name("parameters"))
        }
        taken: list[Parameter] = []
        for item in parts(node.child_by_field_name("parameters")):
            name, declared, flags = self.parameter(item)
            if name is not None:
                taken.append(Parameter(self.text(name), declared, flags))
                held = self.library("Array", declared) if flags else declared
                field = self.define("field", name, item, signature=self.header(item))
                self.detail(field).type = held
                self.imply("method", f"component{len(taken)}", name, held)
                if field.name not in written:
                    self.imply("method", field.name, name, held)
        self.imply("constructor", record.name, at, UNKNOWN, taken)

    def on_compact_constructor_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        around = self.symbols[self.parent.index + 1 :]
        canonical = next((s for s in around if s.kind == "constructor"), None)
        if name is None or canonical is None:
            return self.children(node)
        symbol = self._define("constructor", name, node, body)
        self.detail(symbol).parameters = self.detail(canonical).parameters
        with self.inside(symbol):
            return self.visit(body)

    def on_method_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.children(node)
        words = self._modifiers(node)
        flags = facts.STATIC if "static" in words else 0
        open_ended = "abstract" in words or (self.parent.kind == "interface" and not flags)
        if body is None and open_ended and self.text(name) not in _OF_OBJECT:
            flags |= facts.ABSTRACT
        kind = "constructor" if node.type == "constructor_declaration" else "method"
        symbol = self._define(kind if self.type else "function", name, node, body, flags)
        detail = self.detail(symbol)
        with self.inside(symbol):
            detail.generics = self.generics(node)
            detail.type = self.array(
                self.field(node, "type"), node.child_by_field_name("dimensions")
            )
            detail.parameters = self.parameters(node.child_by_field_name("parameters"))
            self.visit(child_of_type(node, "throws"))
            with self.returning(detail.type):
                self.visit(body)
        return UNKNOWN

    on_constructor_declaration = on_annotation_type_element_declaration = on_method_declaration

    def on_field_declaration(self, node: Node) -> Expr:
        words = self._modifiers(node)
        fixed = {"static", "final"} <= words or node.type == "constant_declaration"
        flags = facts.STATIC if fixed or "static" in words else 0
        for declarator in node.children_by_field_name("declarator"):
            if (name := declarator.child_by_field_name("name")) is None:
                continue
            symbol = self._define("constant" if fixed else "field", name, node, None, flags)
            symbol.signature = short(symbol.signature)
            with self.owning(symbol), self.block():
                declared = self.field(node, "type")
                declared = self.array(declared, declarator.child_by_field_name("dimensions"))
                self.detail(symbol).type = declared
                self.visit_as(declarator.child_by_field_name("value"), declared)
            if not flags and self._has_getter(symbol):
                getter = "get" + symbol.name[:1].upper() + symbol.name[1:]
                self.imply("method", getter, name, declared)
        return UNKNOWN

    on_constant_declaration = on_field_declaration

    def _has_getter(self, field: Symbol) -> bool:
        marks = (*self.detail(field).decorators, *self.detail(self.parent).decorators)
        calls = (self.terms[mark] for mark in marks)
        names = (self.terms[call.callee] for call in calls if type(call) is op.Call)
        wanted = any(type(term) is op.Name and term.name in _GETTERS for term in names)
        return wanted and b"import lombok." in self.source

    def on_enum_constant(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or self.type is None:
            return self.children(node)
        symbol = self._define("variant", name, node, body, facts.STATIC)
        own = self.detail(symbol).type = self.instance_of(self.type)
        with self.owning(symbol), self.block():
            callee = self.term(op.Symbol(self.type.index))
            values = self.given(callee, node)
            self.call(callee, name, values, new=True)
            if body is not None:
                self._anonymous(own, name, node, body)
        return UNKNOWN

    def on_object_creation_expression(self, node: Node) -> Expr:
        written = node.child_by_field_name("type")
        if written is None:
            return self.children(node)
        name, last, arguments = self.named_type(written)
        if node.children[0].type != "new":
            name = self.attr(self.visit(node.children[0]), self.text(last))
        made = self.typed(name, arguments)
        callee = self.class_of(made) if arguments else name
        values = self.given(callee, node)
        result = self.call(made if arguments else name, last, values, new=True)
        body = child_of_type(node, "class_body")
        return result if body is None else self._anonymous(made, last, node, body)

    def _anonymous(self, base: Expr, name: Node, node: Node, body: Node) -> Expr:
        with self.block():
            label = "$" + self.text(name)
            symbol = self.define("class", name, node, name=label, flags=facts.HIDDEN)
            self.detail(symbol).bases = (base,)
            with self.inside(symbol):
                self._members(body)
        return self.instance_of(symbol)

    def on_annotation(self, node: Node) -> Expr:
        written = node.child_by_field_name("name")
        if written is None:
            return UNKNOWN
        name, last, _ = self.named_type(written)
        self.instance(name, last)
        values, keywords = [], []
        for item in parts(node.child_by_field_name("arguments")):
            key = item.child_by_field_name("key")
            values.append(self.field(item, "value") if key else self.visit(item))
            keywords.append(self.text(key) if key else "")
        return self.call(name, None, values, keywords)

    on_marker_annotation = on_annotation

    def on_element_value_array_initializer(self, node: Node) -> Expr:
        return self.library("tuple", *[self.visit(item) for item in parts(node)])

    def _modifiers(self, node: Node) -> set[str]:
        return {child.type for child in self._before(node)}

    def _before(self, node: Node) -> Sequence[Node]:
        first = node.child(0)
        return first.children if first is not None and first.type == "modifiers" else ()

    def _define(
        self, kind: str, name: Node, node: Node, body: Node | None, flags: int = 0
    ) -> Symbol:
        """The signature leaves out annotations, which are kept as decorators."""
        before = self._before(node)
        words = [child.type for child in before if not child.is_named]
        start = before[-1].end_byte if before else node.start_byte
        rest = self.text_between(start, body.start_byte if body else node.end_byte)
        signature, doc = prose.signature(" ".join([*words, rest])), self.comment_above(node)
        symbol = self.define(kind, name, node, flags=flags, signature=signature, doc=doc)
        with self.owning(symbol):
            marks = [self.visit(child) for child in before if child.type in _ANNOTATIONS]
        self.detail(symbol).decorators = tuple(filter(None, marks))
        return symbol
