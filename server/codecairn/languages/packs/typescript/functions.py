"""Functions, however they are written, and object literals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Parameter, Symbol
from codecairn.languages import prose
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.annotations import THIS_POSITION
from codecairn.languages.packs.typescript.statements import Statements
from codecairn.languages.packs.typescript.syntax import FUNCTIONS, bare, keywords_before
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import parts

_WIDEST_RECORD = 400
_TAGS_OF_A_DOC = re.compile(r"(?:^|\s)@(?:param|returns?|template|typedef|type|example)\b.*", re.S)
#: JavaScript accepts any further arguments.
_ANY_MORE = Parameter("arguments", UNKNOWN, facts.REST)


@dataclass(slots=True)
class Place:
    """Where a value is given a name."""

    name: str
    name_node: Node
    #: The statement or member that the symbol spans, and that comments stand above.
    whole: Node
    #: None for a name in the current scope.
    parent: Symbol | None = None
    flags: int = 0
    is_member: bool = False
    #: The declared type, and what `this` is in a function stored here.
    wanted: Expr = UNKNOWN
    this: Expr = UNKNOWN
    #: What the qualified name has between the parent's and this name.
    path: str = ""


class Functions(Statements):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        #: The first symbol of each name, by its parent's index.
        self.defined: dict[tuple[int, str], Symbol] = {}
        #: The names of the variables and properties that lead to an object literal, by its node.
        self.paths: dict[int, str] = {}

    def put(self, kind: str, place: Place, body: Node | None = None) -> Symbol:
        """Define a symbol at a place."""
        whole = place.whole
        written = next((c for c in whole.children if c.type not in ("decorator", "comment")), whole)
        end = min(body.start_byte if body else whole.end_byte, written.start_byte + 1000)
        symbol = self.define(
            kind,
            place.name_node,
            whole,
            name=place.name,
            flags=place.flags,
            signature=self.signature_between(written.start_byte, end),
            doc=self._doc(whole),
            parent=place.parent,
        )
        if place.path:
            symbol.qualified = symbol.qualified.removesuffix(symbol.name) + place.path + symbol.name
        if place.parent is not None or not self.is_local:
            self.defined.setdefault((symbol.parent, symbol.name), symbol)
        return symbol

    def signature_between(self, start: int, end: int) -> str:
        return prose.signature(self.source[start:end].decode(errors="ignore")).removesuffix(" =>")

    def _doc(self, node: Node) -> str:
        above = self.source[max(0, node.start_byte - 300) : node.start_byte]
        if b"*/" not in above and b"//" not in above:
            return ""
        return _TAGS_OF_A_DOC.sub("", self.comment_above(node))

    def refer(self, symbol: Symbol) -> Expr:
        return self.term(op.Symbol(symbol.index))

    def unscoped(self, name: str, name_node: Node, whole: Node) -> Place:
        """A place for a function that no scope holds by its name."""
        hidden = self.is_local or self.owner.kind not in facts.VALUE_KINDS
        return Place(name, name_node, whole, self.owner, facts.LOCAL if hidden else 0)

    def named_function(
        self, node: Node, place: Place, kind: str = "", decorators: Sequence[Node] = ()
    ) -> Symbol:
        kind = kind or ("method" if place.is_member else "function")
        symbol = self.put(kind, place, node.child_by_field_name("body"))
        self.decorate(symbol, decorators)
        self.function_body(symbol, node, place)
        return symbol

    def function_body(self, symbol: Symbol, node: Node, place: Place) -> None:
        detail, tags = self.detail(symbol), self.tags(place.whole)
        with self.inside(symbol):
            detail.generics = self.type_parameters(node, tags)
            own = node.child_by_field_name("name") if node.type in FUNCTIONS else None
            if own is not None and not symbol.flags & facts.HIDDEN:
                self.bind_node(own, self.refer(symbol))
            detail.parameters, declared, result = self._inside(node, place, symbol, tags)
        if symbol.kind == "property" and detail.parameters and node.type.startswith("method"):
            declared = declared or detail.parameters[0].type
        detail.type, detail.value = (declared, UNKNOWN) if declared else (UNKNOWN, result)

    def decorate(self, symbol: Symbol, decorators: Sequence[Node]) -> None:
        if decorators:
            with self.owning(symbol):
                self.detail(symbol).decorators += tuple(self.visit(d) for d in decorators)
            symbol.start_line = min(symbol.start_line, decorators[0].start_point[0] + 1)

    def on_arrow_function(self, node: Node) -> Expr:
        return self.unnamed_function(node, UNKNOWN)

    def unnamed_function(self, node: Node, this: Expr) -> Expr:
        """A function that is not stored under a name, though it may have one of its own."""
        wanted = self.expected(node)
        if (name := node.child_by_field_name("name")) is not None:
            place = replace(self.unscoped(self.text(name), name, node), wanted=wanted, this=this)
            return self.refer(self.named_function(node, place))
        with self.anonymous():
            self.type_parameters(node)
            place = Place("", node, node, wanted=wanted, this=this)
            parameters, declared, result = self._inside(node, place, None, self.tags(node))
        return self.function([p.type for p in parameters if p is not _ANY_MORE], declared or result)

    on_function_expression = on_generator_function = on_arrow_function

    def _inside(
        self, node: Node, place: Place, symbol: Symbol | None, tags: list[jsdoc.Tag]
    ) -> tuple[tuple[Parameter, ...], Expr, Expr]:
        """Walk a function. Gives its parameters, and its declared and inferred results."""
        if node.type != "arrow_function":
            this = place.this or self.parameter_of(place.wanted, THIS_POSITION)
            self.bind("this", self.written(jsdoc.type_of(tags, "this")) or this)
        parameters = self._parameters(node, place.wanted, symbol, tags)
        declared = self.annotation(node.child_by_field_name("return_type"))
        declared = declared or self.written(jsdoc.type_of(tags, "returns"))
        body = node.child_by_field_name("body")
        if body is None:
            return parameters, declared, UNKNOWN
        promised = place.wanted and self.call(place.wanted, None)
        is_async = "async" in keywords_before(node, body)
        with self.returning(
            self.awaited(declared or promised) if is_async else declared or promised
        ):
            if body.type == "statement_block":
                self.statements(body.named_children)
            else:
                self.returns.append(self.visit_as(body, self.wanted_result))
        yielded = [r for r in self.returns if self.is_library(r, "Generator")]
        result = self.union(yielded or self.returns)
        if is_async and not yielded:
            result = self.library("Promise", self.awaited(result))
        if symbol is not None and not place.is_member:
            result = self.first(promised, result)
        return parameters, declared, result

    def _parameters(
        self, node: Node, wanted: Expr, symbol: Symbol | None, tags: list[jsdoc.Tag]
    ) -> tuple[Parameter, ...]:
        single = node.child_by_field_name("parameter")
        found: list[Parameter] = []
        for item in [single] if single else parts(node.child_by_field_name("parameters")):
            pattern, default, declared = item, None, UNKNOWN
            if item.type in ("required_parameter", "optional_parameter"):
                pattern = item.child_by_field_name("pattern") or item
                default = item.child_by_field_name("value")
                declared = self.annotation(item.child_by_field_name("type"))
            elif item.type == "assignment_pattern":
                pattern = item.child_by_field_name("left") or item
                default = item.child_by_field_name("right")
            if pattern.type == "this":
                self.bind("this", declared)
                continue
            is_rest, is_plain = pattern.type == "rest_pattern", pattern.type == "identifier"
            name = self.text(pattern).lstrip(".") if is_plain or is_rest else f"#{len(found) + 1}"
            if tags:
                listed = [t.type for t in tags if t.tag == "param" and "." not in t.name]
                by_place = listed[len(found)] if name[0] == "#" and len(found) < len(listed) else ""
                declared = self.written(by_place or jsdoc.type_of(tags, "param", name))
            value = declared or (UNKNOWN if is_rest else self.parameter_of(wanted, len(found)))
            if not value and symbol is not None and is_plain and default is None:
                value = self.term(op.Parameter(symbol.index, name))
            if default is not None:
                given = self.visit_as(default, value)
                value = declared or self.or_default(value, given)
            self.unpack(pattern, value, self.bind_node)
            if declared and is_plain and self.scope is not None:
                self.scope.declared[name] = declared
            if self.is_typed and item.start_byte < pattern.start_byte:
                self.parameter_property(item, pattern, declared, value)
            if is_rest:
                found.append(Parameter(name, self.element(declared), facts.REST))
            else:
                required = self.is_typed and not default and item.type != "optional_parameter"
                found.append(Parameter(name, declared, 0 if required else facts.OPTIONAL))
        if not self.is_typed and not (found and found[-1].flags & facts.REST):
            found.append(_ANY_MORE)
        return tuple(found)

    def parameter_property(self, item: Node, name: Node, declared: Expr, value: Expr) -> None:
        """A parameter with decorators or modifiers, which may make it a field too."""
        marks = [child for child in item.children if child.start_byte < name.start_byte]
        applied = tuple(self.visit(mark) for mark in marks if mark.type == "decorator")
        if self.type is not None and len(applied) < len(marks):
            field = self.put("field", Place(self.text(name), name, item, self.type))
            detail = self.detail(field)
            detail.type, detail.value, detail.decorators = declared, value, applied

    def function_in(self, value: Node, name: str) -> Node | None:
        """The function that a value is, or that a wrapper such as `memo` passes calls on to."""
        raise NotImplementedError

    def store_function(self, value: Node, function: Node, place: Place) -> Symbol:
        raise NotImplementedError

    def on_object(self, node: Node) -> Expr:
        wanted, path = self.expected(node), self.paths.get(node.id, "")
        members: dict[str, Expr] = {}
        spread: list[Expr] = []
        this = UNKNOWN
        if self.source.find(b"this", node.start_byte, node.end_byte) >= 0:
            this = self.cell()
        for item in parts(node):
            kind = item.type
            if kind == "shorthand_property_identifier":
                members[self.text(item)] = self.variable(item)
            elif kind == "spread_element":
                spread.append(self.last(item))
            elif (key := item.child_by_field_name("key" if kind == "pair" else "name")) is None:
                self.visit(item)
            else:
                if key.type == "computed_property_name":
                    self.visit(key)
                name = self.key_of(key)
                members[name] = self._entry(item, key, name, wanted, this, path)
        record = self.record(dict(list(members.items())[:_WIDEST_RECORD]))
        if spread:
            record = self.merged([record, *reversed(spread)])
        if this:
            self.terms[this] = op.Same(self.object_this(node, record, members))
        return record

    def object_this(self, node: Node, record: Expr, members: dict[str, Expr]) -> Expr:
        """`this` in an object's methods. Vue and Pinia add the groups of methods to it."""
        groups = [members[key] for key in ("methods", "actions") if key in members]
        return self.merged([record, *groups]) if groups else record

    def _entry(self, item: Node, key: Node, name: str, wanted: Expr, this: Expr, path: str) -> Expr:
        value = item.child_by_field_name("value") if item.type == "pair" else item
        if value is None:
            return UNKNOWN
        function = item if value is item else self.function_in(value, "")
        if function is None and value.type not in self.contextual:
            return self.visit(value)
        wanted = wanted and self.attr(wanted, name)
        if function is None:
            self.paths[bare(value).id] = f"{path}{name}."
            return self.visit_as(value, wanted)
        place = replace(self.unscoped(name, key, item), wanted=wanted, this=this, path=path)
        place.is_member = True
        if value is item:
            is_accessor = keywords_before(item, key) & {"get", "set"}
            symbol = self.named_function(item, place, "property" if is_accessor else "")
        else:
            symbol = self.store_function(value, function, place)
        if wanted and symbol.kind == "method":
            self.detail(symbol).bases = (wanted,)
        return self.refer(symbol)

    def listed_method(self, item: Node, name: Node) -> Expr:
        place = self.unscoped(self.key_of(name), name, item)
        place.flags = facts.LOCAL | facts.ABSTRACT
        return self.refer(self.named_function(item, place, "method"))
