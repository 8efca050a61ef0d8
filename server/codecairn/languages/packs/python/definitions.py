"""Python's functions, classes and variables."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.python.statements import Statements
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import child_of_type, parts

_IMPLICIT_CLASS_METHODS = ("__new__", "__init_subclass__", "__class_getitem__")
_ACCESSORS = ("setter", "deleter")
_RECEIVERS = facts.RECEIVER | facts.CLASS_RECEIVER
_ONLY_SELF = (Parameter("self"),)
_SPLATS = {"list_splat_pattern": facts.REST, "dictionary_splat_pattern": facts.REST_KEYWORDS}
_MAY_OPEN_DOC = re.compile(rb"""\s*(?:#|\w{0,2}["'])""")
_ANNOTATED = re.compile(r"\w+ ?:")
_TYPE_ALIAS = re.compile(
    r"(?:\w+\.)?(?:Union|Optional|Callable|Annotated|[Ll]ist|[Dd]ict|[Tt]uple|[Tt]ype|Sequence)\["
    r"|[A-Z][a-z]\w* \| "
)


class PythonWalker(Statements):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self._variables: dict[tuple[int, str], Symbol] = {}
        self._outer_names: set[tuple[int, str]] = set()

    def on_module(self, node: Node) -> Expr:
        self.symbols[0].doc = self._docstring(node)
        return self.children(node)

    def on_decorated_definition(self, node: Node) -> Expr:
        definition = node.child_by_field_name("definition")
        decorators = [p[0] for c in parts(node) if c.type == "decorator" and (p := parts(c))]
        if definition is not None and definition.type == "class_definition":
            return self.on_class_definition(definition, node, decorators)
        return self.on_function_definition(definition, node, decorators) if definition else UNKNOWN

    def on_class_definition(
        self, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()
    ) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.children(node)
        # The bases are read first: one of them may have the class's own name.
        with self.block():
            generics = self._generics(node)
            bases = [self._base(b) for b in parts(node.child_by_field_name("superclasses"))]
        signature, doc = self._header(node, body), self._docstring(body)
        symbol = self.define("class", name, whole or node, signature=signature, doc=doc)
        detail = self.detail(symbol)
        detail.decorators = self._decorators(symbol, decorators)
        for base, base_name in filter(None, bases):
            self.inherit(symbol, base, base_name)
        listed = [n for base in reversed(detail.bases) for n in self.type_variables(base)]
        detail.generics = generics or tuple(dict.fromkeys(listed))
        with self.inside(symbol):
            self._generics(node)
            self.visit(body)
        self._hide_accessor_fields(symbol)
        if any(self.text(base_name) == "NamedTuple" for _, base_name in filter(None, bases)):
            detail.bases += (self._as_tuple(symbol),)
        return UNKNOWN

    def _as_tuple(self, owner: Symbol) -> Expr:
        """A named tuple's parts are its annotated fields, in order."""
        members = (s for s in self.symbols[owner.index + 1 :] if s.parent == owner.index)
        fields = (s for s in members if s.kind in ("field", "constant"))
        annotated = (s for s in fields if _ANNOTATED.match(s.signature))
        return self.library("tuple", *(self.detail(field).type for field in annotated))

    def _hide_accessor_fields(self, owner: Symbol) -> None:
        """Assigning to a property calls its setter: it makes no field."""
        for member in self.symbols[owner.index + 1 :]:
            if member.kind == "property" and member.parent == owner.index:
                field = self._variables.get((owner.index, member.name))
                if field is not None and field.flags & facts.ASSIGNED:
                    field.name, field.flags = f"={field.name}", field.flags | facts.HIDDEN

    def _base(self, node: Node) -> tuple[Expr, Node] | None:
        if node.type == "keyword_argument":
            self.field(node, "value")
            return None
        head = node.child_by_field_name("value") if node.type == "subscript" else node
        if head is None or head.type not in ("identifier", "attribute"):
            return self.typed(self.visit(node)), node
        name = head.child_by_field_name("attribute") or head
        if head is node:
            return self.typed(self.callee(node)[0]), name
        return self._written(self.text(node)), name

    def _generics(self, node: Node) -> tuple[str, ...]:
        names = []
        for item in parts(node.child_by_field_name("type_parameters")):
            name, _, bound = self.text(item).partition(":")
            names.append(name.strip("* "))
            self.generic(names[-1], self._written(bound.strip()) if bound else UNKNOWN)
        return tuple(names)

    def on_function_definition(
        self, node: Node, whole: Node | None = None, decorators: Sequence[Node] = ()
    ) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.children(node)
        text, first_site = self.text(name), len(self.sites)
        marks: set[str] = set()
        applied: tuple[Expr, ...] = ()
        if decorators:
            marks = {self.text(d).partition("(")[0].rpartition(".")[2] for d in decorators}
            # Decorators are read first: `@value.setter` names the earlier `value`.
            applied = self._decorators(self.owner, decorators)
        kind, flags = self._classify(text, marks)
        signature, doc = self._header(node, body), self._docstring(body)
        symbol = self.define(
            kind, name, whole or node, name=text, flags=flags, signature=signature, doc=doc
        )
        for site in self.sites[first_site:] if not flags & facts.DECLARATION else ():
            site.owner = symbol.index
        detail = self.details[symbol.index]
        detail.decorators = applied
        with self.inside(symbol):
            detail.generics = self._generics(node) if "[" in signature else ()
            detail.parameters = self._parameters(symbol, node.child_by_field_name("parameters"))
            declared = self.annotation(node.child_by_field_name("return_type"))
            self.visit(body)
            returns = self.returns
        result = declared or (self.union(returns) if returns else UNKNOWN)
        if "contextmanager" in marks or "asynccontextmanager" in marks:
            result = self.library("ContextManager", self.element(result))
        elif result and signature.startswith("async "):
            yields = any(self.is_library(r, "Generator") for r in returns)
            result = result if yields else self.library("Awaitable", result)
        detail.type, detail.value = (result, UNKNOWN) if declared else (UNKNOWN, result)
        return UNKNOWN

    def _classify(self, name: str, marks: set[str]) -> tuple[str, int]:
        flags = facts.DECLARATION if "overload" in marks else 0
        if self.is_local or self.parent.kind != "class":
            return "function", flags
        if "abstractmethod" in marks:
            flags |= facts.ABSTRACT
        if "staticmethod" in marks:
            return "method", flags | facts.STATIC
        if "classmethod" in marks or "classproperty" in marks or name in _IMPLICIT_CLASS_METHODS:
            flags |= facts.CLASS_RECEIVER
        accessor = marks and any(m.endswith("property") or m in _ACCESSORS for m in marks)
        return "property" if accessor else "method", flags | facts.RECEIVER

    def _decorators(self, owner: Symbol, nodes: Sequence[Node]) -> tuple[Expr, ...]:
        applied = []
        with self.owning(owner):
            for node in nodes:
                if node.type == "call":
                    applied.append(self.visit(node))
                else:
                    callee, name = self.callee(node)
                    self.call(callee, name, [UNKNOWN])
                    applied.append(callee)
        return tuple(applied)

    def _parameters(self, symbol: Symbol, node: Node | None) -> tuple[Parameter, ...]:
        if (
            node is not None
            and symbol.flags & _RECEIVERS == facts.RECEIVER
            and self.text(node) == "(self)"
        ):
            self.bind("self", self.this())
            return _ONLY_SELF
        found: list[Parameter] = []
        values: list[Expr] = []
        mode = 0
        for item in parts(node):
            kind = item.type
            if kind == "positional_separator":
                found = [Parameter(p.name, p.type, p.flags | facts.POSITIONAL_ONLY) for p in found]
                continue
            if kind == "keyword_separator":
                mode = facts.KEYWORD_ONLY
                continue
            target = item if kind == "identifier" or kind in _SPLATS else item.children[0]
            name, flags = self.text(target).lstrip("* "), _SPLATS.get(target.type, mode)
            declared = default = UNKNOWN
            if target is not item:
                declared = self.annotation(item.child_by_field_name("type"))
                if (given := item.child_by_field_name("value")) is not None:
                    default, flags = self.visit(given), flags | facts.OPTIONAL
            found.append(Parameter(name, declared, flags))
            values.append(self._parameter_value(symbol, found, default))
            if flags & facts.REST:
                mode = facts.KEYWORD_ONLY
        for parameter, value in zip(found, values, strict=True):
            self.bind(parameter.name, value)
            if parameter.type and self.scope is not None:
                self.scope.declared[parameter.name] = value
        return tuple(found)

    def _parameter_value(self, symbol: Symbol, found: list[Parameter], default: Expr) -> Expr:
        parameter = found[-1]
        if parameter.flags & facts.REST:
            return self.library("Sequence", parameter.type)
        if parameter.flags & facts.REST_KEYWORDS:
            return self.library("dict", UNKNOWN, parameter.type)
        if len(found) == 1 and symbol.flags & facts.RECEIVER:
            return (
                self.class_of(self.this()) if symbol.flags & facts.CLASS_RECEIVER else self.this()
            )
        if parameter.type:
            return parameter.type
        passed = self.term(op.Parameter(symbol.index, parameter.name))
        names_something = isinstance(self.terms[default], (op.Name, op.Attr, op.Call, op.Same))
        return self.union([passed, default]) if names_something else passed

    def on_global_statement(self, node: Node) -> Expr:
        self._outer_names.update((self.parent.index, self.text(name)) for name in parts(node))
        return UNKNOWN

    on_nonlocal_statement = on_global_statement

    def on_type_alias_statement(self, node: Node) -> Expr:
        left, *_, right = parts(node)
        name = left
        while inner := parts(name):
            name = inner[0]
        symbol = self.define("type", name, node, signature=self.header(node))
        with self.block(), self.owning(symbol):
            listed = self.text(left).partition("[")[2].rstrip("]").split(",")
            names = tuple(filter(None, (item.partition(":")[0].strip("* ") for item in listed)))
            for generic in names:
                self.generic(generic)
            self.detail(symbol).generics = names
            self.detail(symbol).type = self.annotation(right)
        return UNKNOWN

    def on_augmented_assignment(self, node: Node) -> Expr:
        self.field(node, "left")
        self.field(node, "right")
        return UNKNOWN

    def on_assignment(self, node: Node) -> Expr:
        children = node.children
        left = children[0]
        right: Node | None = children[-1]
        written, declared = None, UNKNOWN
        if len(children) != 3 or children[1].type != "=":
            right, written = node.child_by_field_name("right"), node.child_by_field_name("type")
            declared = self.annotation(written)
        kind = left.type
        if kind != "identifier" or self.is_local:
            value = self.visit_as(right, declared) if declared else self.visit(right)
            if kind == "identifier":
                self._store_name(left, value, declared)
            elif kind == "attribute":
                self.store(left, value, declared, node)
            else:
                self.unpack(left, value)
            return value
        if right is not None and self._is_type_alias(written, right):
            symbol = self.define("type", left, node, signature=self.header(node))
            with self.owning(symbol):
                self.detail(symbol).type = self.annotation(right)
            return UNKNOWN
        symbol = self._variable(self.parent, left, node)
        with self.owning(symbol):
            value = self.visit_as(right, declared)
        self._give(symbol, value if right else None, declared)
        return value

    def _is_type_alias(self, written: Node | None, value: Node) -> bool:
        if written is not None:
            return self.text(written).endswith("TypeAlias")
        shaped = value.type in ("subscript", "binary_operator")
        return shaped and _TYPE_ALIAS.match(self.text(value)) is not None

    def store(
        self, target: Node, value: Expr, declared: Expr = UNKNOWN, statement: Node | None = None
    ) -> None:
        kind = target.type
        if kind == "identifier":
            self._store_name(target, value, declared)
        elif kind == "attribute":
            owner, *_, name = target.children
            receiver = self.visit(owner)
            self.member(receiver, name)
            if self.type is not None and receiver in (self.this(), self.class_of(self.this())):
                field = self._variable(self.type, name, statement or target, facts.ASSIGNED)
                self._give(field, value, declared)
        else:
            self.visit(target)

    def _store_name(self, target: Node, value: Expr, declared: Expr) -> None:
        name = self.text(target)
        if self.scope is None or not self.scope.is_local:
            self._give(self._variable(self.parent, target, target), value, declared)
        elif (self.parent.index, name) not in self._outer_names:
            if declared:
                self.scope.declared[name] = declared
            earlier = self.scope.declared.get(name)
            self.bind(name, declared or (self.first(value, earlier) if earlier else value))
        elif variable := self._variables.get((0, name)):
            self._give(variable, value, UNKNOWN)

    def _variable(self, parent: Symbol, name_node: Node, node: Node, flags: int = 0) -> Symbol:
        name = self.text(name_node)
        symbol = self._variables.get((parent.index, name))
        if symbol is None:
            kind = "constant" if name.isupper() else "field" if parent.index else "variable"
            symbol = self._variables[parent.index, name] = self.define(
                kind,
                name_node,
                node,
                flags=flags,
                signature=self.header(node)[:120],
                doc=self._variable_doc(node),
                parent=parent,
            )
        return symbol

    def _give(self, symbol: Symbol, value: Expr | None, declared: Expr) -> None:
        detail = self.detail(symbol)
        if value is not None and type(self.terms[value]) is op.TypeVariable:
            declared = value
        detail.type = detail.type or declared
        if value is not None and not detail.type:
            earlier = [detail.value] if detail.value else []
            detail.value = self.union([*earlier, value])

    def _header(self, node: Node, body: Node | None) -> str:
        start = node.start_byte
        written = self.source[start : body.start_byte] if body else b"#"
        if b"#" not in written:
            return prose.signature(written[:1000].decode("utf-8", "ignore"))
        return self.header(node, child_of_type(node, ":"))

    def _variable_doc(self, node: Node) -> str:
        row_start = node.start_byte - node.start_point[1]
        above = self.source.rfind(b"\n", 0, max(0, row_start - 1)) + 1
        if not self.source[above:row_start].lstrip().startswith(b"#"):
            return ""
        wrapped = node.parent is not None and node.parent.type == "expression_statement"
        return self.comment_above(node.parent if wrapped and node.parent else node)

    def _docstring(self, body: Node | None) -> str:
        if body is None or not _MAY_OPEN_DOC.match(self.source, body.start_byte):
            return ""
        first = body.named_child(0) if body.named_child_count else None
        while first is not None and first.type == "comment":
            first = first.next_named_sibling
        if first is not None and first.type == "expression_statement":
            first = first.named_child(0)
        content = (
            child_of_type(first, "string_content") if first and first.type == "string" else None
        )
        return prose.doc(self.text(content)) if content else ""
