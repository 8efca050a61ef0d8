"""PHP's namespaces, classes, functions and variables."""

import re
from contextlib import ExitStack

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.php.expressions import Expressions
from codecairn.languages.packs.php.names import Tag, last_name, type_in
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import child_of_type, parts

_BASE_TAGS = ("extends", "implements", "use", "template-extends", "template-implements")
_TAGS_OF_A_DOC = re.compile(r"(?:^|\s)@(?:param|return|var|template|throws|method)\b.*", re.S)
#: A function that is written in PHP accepts any further arguments.
_ANY_MORE = Parameter("...", UNKNOWN, facts.REST)


class PhpWalker(Expressions):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self._fields: dict[tuple[int, str], Symbol] = {}
        self._home = self.symbols[0]

    def on_program(self, node: Node) -> Expr:
        statements = node.named_children
        several = sum(s.type == "namespace_definition" for s in statements) > 1
        with self.block(is_local=False), ExitStack() as opened:
            for statement in statements:
                if statement.type != "namespace_definition":
                    self.visit(statement)
                    continue
                opened.close()
                name = statement.child_by_field_name("name")
                self.namespace, self.used = self.text(name) if name else "", {}
                if not several:
                    self.package = self.namespace
                elif name is not None:
                    opened.enter_context(self.inside(self.define("module", name, statement)))
                self._home = self.parent
                self.field(statement, "body")
        return UNKNOWN

    def on_namespace_use_declaration(self, node: Node) -> Expr:
        prefix = child_of_type(node, "namespace_name")
        for clause in parts(node.child_by_field_name("body") or node):
            if clause.type != "namespace_use_clause" or not (inner := parts(clause)):
                continue
            marked = clause.child_by_field_name("type") or node.child_by_field_name("type")
            kind = (
                "class" if marked is None else "constant" if marked.type == "const" else "function"
            )
            whole = f"{self.text(prefix) if prefix else ''}\\{self.text(inner[0])}".lstrip("\\")
            self.used[kind, self.text(last_name(inner[-1])).lower()] = whole
            self.imports(self.module(f"{kind} {whole}"), last_name(inner[0]))
        return UNKNOWN

    def _define(
        self, kind: str, name: Node, node: Node, flags: int = 0, parent: Symbol | None = None
    ) -> Symbol:
        attributes = node.child_by_field_name("attributes")
        body = node.child_by_field_name("body")
        start = attributes.end_byte if attributes else node.start_byte
        written = self.source[start : min(body.start_byte if body else node.end_byte, start + 1000)]
        symbol = self.define(
            kind,
            name,
            node,
            flags=flags | (facts.STATIC if child_of_type(node, "static_modifier") else 0),
            signature=prose.signature(written.decode(errors="ignore")),
            doc=_TAGS_OF_A_DOC.sub("", self.comment_above(node)),
            parent=parent or self.type or self._home,
        )
        with self.owning(symbol):
            listed = (item for group in parts(attributes) for item in parts(group))
            self.detail(symbol).decorators = tuple(map(self.on_object_creation_expression, listed))
        return symbol

    def on_class_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            self._class(self._define(node.type.partition("_")[0], name, node, 0, self._home), node)
        return UNKNOWN

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_class_declaration

    def on_anonymous_class(self, node: Node) -> Expr:
        self.visit(child_of_type(node, "arguments"))
        keyword = child_of_type(node, "class") or node
        symbol = self._define("class", keyword, node, facts.LOCAL, self.owner)
        self._class(symbol, node)
        return self.term(op.Symbol(symbol.index))

    def _class(self, symbol: Symbol, node: Node) -> None:
        tags, members = self.tags(node), parts(node.child_by_field_name("body"))
        outer, self.base = self.base, UNKNOWN
        with self.inside(symbol):
            self.detail(symbol).generics = self._templates(tags)
            # A trait's methods come before the parent's, and the parent's before an interface's.
            uses = [member for member in members if member.type == "use_declaration"]
            extended = child_of_type(node, "base_clause")
            for clause in (*uses, extended, child_of_type(node, "class_interface_clause")):
                for name in parts(clause):
                    if name.type != "use_list":
                        base = self._inherit(symbol, name, tags)
                        self.base = base if clause is extended else self.base
                        if clause in uses:
                            self._use_trait(symbol, base, last_name(name))
            self._documented_members(symbol, node, tags)
            for member in sorted(members, key=lambda m: m.type == "method_declaration"):
                self.visit(member)
        self.base = outer

    def _use_trait(self, host: Symbol, trait: Expr, name: Node) -> None:
        written = self.text(name)
        imported = self.used.get(("class", written.lower()), written)
        self.mix_in(host, imported.rpartition("\\")[2], trait, name)

    def _inherit(self, symbol: Symbol, name: Node, tags: list[Tag]) -> Expr:
        short = self.text(last_name(name)) + "<"
        given = next((t.type for t in tags if t.tag in _BASE_TAGS and short in t.type), "")
        base = self.written(given or self.text(name))
        self.inherit(symbol, base, last_name(name))
        return base

    def _documented_members(self, symbol: Symbol, node: Node, tags: list[Tag]) -> None:
        """Members that `__get` and `__call` supply give types, but are never a call's target."""
        for tag, written, rest in tags:
            if tag == "mixin":
                self.detail(symbol).bases += (self.written(written),)
            elif tag.startswith("property") and (name := re.match(r"\$(\w+)", rest)):
                field = self.define("field", node, node, name=name[1], flags=facts.HIDDEN)
                self.detail(field).type = self.written(written)
            elif tag == "method" and (name := re.match(r"(?:(.+?)\s+)?(\w+)\(", rest)):
                method = self.define("method", node, node, name=name[2], flags=facts.DECLARATION)
                self.detail(method).type = self.written(name[1] or written)

    def on_use_declaration(self, node: Node) -> Expr:
        """A trait's method under another name, or chosen over another trait's."""
        traits = [self.written(self.text(n)) for n in parts(node) if n.type != "use_list"]
        for clause in parts(child_of_type(node, "use_list")):
            inner = [part for part in parts(clause) if part.type != "visibility_modifier"]
            if len(inner) == 2:
                trait, _, method = self.text(inner[0]).rpartition("::")
                source = self.written(trait) or self.merged(traits)
                name = self.text(inner[1]) if clause.type == "use_as_clause" else method
                self.alias(name, self.attr(source, method), clause)
        return UNKNOWN

    def _templates(self, tags: list[Tag]) -> tuple[str, ...]:
        listed = [tag for tag in tags if tag.tag in ("template", "template-covariant")]
        for tag in listed:
            words = tag.rest.split()
            bound = self.written(words[1]) if words[1:] and words[0] in ("of", "as") else UNKNOWN
            self.bind("<" + tag.type, self.term(op.TypeVariable(tag.type, bound)))
        return tuple(tag.type for tag in listed)

    def on_const_declaration(self, node: Node) -> Expr:
        for item in parts(node):
            if item.type == "const_element" and len(inner := parts(item)) == 2:
                with self.owning(symbol := self._define("constant", inner[0], node)):
                    self.detail(symbol).value = self.visit(inner[1])
        return UNKNOWN

    def on_enum_case(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is not None:
            self.detail(self._define("variant", name, node)).type = self.this()
        return UNKNOWN

    def on_property_declaration(self, node: Node) -> Expr:
        for item in parts(node):
            if item.type == "property_element" and (name := item.child_by_field_name("name")):
                field = self._field(last_name(name), node)
                with self.owning(field):
                    documented = type_in(self.tags(node), "var")
                    declared = self.annotation(node.child_by_field_name("type"), documented)
                    self.detail(field).type = declared
                    self.detail(field).value = self.field(item, "default_value")
            elif item.type == "property_hook_list":
                self.children(item)
        return UNKNOWN

    def _field(self, name: Node, node: Node, flags: int = 0) -> Symbol:
        key = (self.type.index if self.type else 0, self.text(name))
        if key not in self._fields:
            self._fields[key] = self._define("field", name, node, flags)
        return self._fields[key]

    def on_method_declaration(self, node: Node) -> Expr:
        if (name := node.child_by_field_name("name")) is None:
            return self.children(node)
        if node.type == "function_definition":
            symbol = self._define("function", name, node, 0, self._home)
        else:
            kind = "constructor" if self.text(name) == "__construct" else "method"
            flags = 0 if node.child_by_field_name("body") else facts.ABSTRACT
            symbol = self._define(kind, name, node, flags)
        detail, tags = self.detail(symbol), self.tags(node)
        with self.inside(symbol):
            detail.generics = self._templates(tags)
            detail.parameters = self._parameters(node, tags, symbol)
            result = node.child_by_field_name("return_type")
            detail.type = self.annotation(result, type_in(tags, "return"))
            self.field(node, "body")
            detail.value = UNKNOWN if detail.type else self.union(self.returns)
        return UNKNOWN

    on_function_definition = on_method_declaration

    def on_anonymous_function(self, node: Node) -> Expr:
        with self.anonymous() as returns:
            fork = self.fork()
            parameters = self._parameters(node, [], None)
            declared = self.annotation(node.child_by_field_name("return_type"))
            value = self.field(node, "body")
            fork.end()
        return self.function([p.type for p in parameters], declared or value or self.union(returns))

    on_arrow_function = on_anonymous_function

    def _parameters(
        self, node: Node, tags: list[Tag], symbol: Symbol | None
    ) -> tuple[Parameter, ...]:
        found: list[Parameter] = []
        for item in parts(node.child_by_field_name("parameters")):
            if (written := item.child_by_field_name("name")) is None:
                continue
            name = self.text(written).lstrip("& ")
            documented = type_in(tags, "param", name)
            value = declared = self.annotation(item.child_by_field_name("type"), documented)
            default = item.child_by_field_name("default_value")
            self.visit(default)
            flags = facts.OPTIONAL if default else 0
            if item.type == "variadic_parameter":
                value, flags = self.library("array", declared), facts.REST
            elif item.type == "property_promotion_parameter":
                self.detail(self._field(last_name(written), item)).type = declared
            if not value and symbol is not None:
                value = self.term(op.Parameter(symbol.index, name[1:]))
            self.bind(name, value or self.parameter_of(self.expected(node), len(found)))
            found.append(Parameter(name[1:], declared, flags))
        return tuple(found) if found and found[-1].flags & facts.REST else (*found, _ANY_MORE)

    def on_assignment_expression(self, node: Node) -> Expr:
        left, value = node.child_by_field_name("left"), self.field(node, "right")
        if left is None:
            return value
        statement = (
            node.parent if node.parent and node.parent.start_byte == node.start_byte else node
        )
        value = self.written(type_in(self.tags(statement), "var", self.text(left))) or value
        self.store(left, value)
        return value

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        left = node.child_by_field_name("left")
        if left is None or not child_of_type(node, "??="):
            return self.children(node)
        before, value = self.visit(left), self.field(node, "right")
        self.store(left, self.first(before, value) if left.type == "variable_name" else value)
        return self.first(before, value)

    def store(self, target: Node, value: Expr) -> None:
        kind, inner = target.type, parts(target)
        if kind == "variable_name":
            self.bind(self.text(target), value)
        elif kind in ("list_literal", "by_ref"):
            for item in inner:
                self.store(item, value if kind == "by_ref" else self.index(value))
        elif kind == "subscript_expression" and inner:
            for key in inner[1:]:
                self.visit(key)
            if inner[0].type == "variable_name":
                held = self.union([self.index(self.visit(inner[0])), value])
                self.store(
                    inner[0], self.first(self._declared(inner[0]), self.library("array", held))
                )
            else:
                self.visit(inner[0])
                self._store_field(inner[0], self.library("array", value), defines=False)
        else:
            self.visit(target)
            self._store_field(target, value, defines=True)

    def _declared(self, variable: Node) -> Expr:
        """What a variable holds, unless that is an array which assignments fill."""
        value = self.on_variable_name(variable)
        return UNKNOWN if isinstance(self.terms[value], (op.Library, op.Union)) else value

    def _store_field(self, target: Node, value: Expr, *, defines: bool) -> None:
        inner = parts(target)
        if (
            self.type is None
            or len(inner) != 2
            or self.text(inner[0]) not in ("$this", "self", "static")
        ):
            return
        name = last_name(inner[1])
        is_known = (self.type.index, self.text(name)) in self._fields
        if is_known or (defines and inner[1].type == "name"):
            detail = self.detail(self._field(name, target, facts.ASSIGNED))
            if not detail.type:
                given = self.guess(value)
                detail.value = self.union([detail.value, given]) if detail.value else given
