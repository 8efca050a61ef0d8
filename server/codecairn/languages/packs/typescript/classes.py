"""Classes, interfaces, type aliases and enums."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.annotations import operands
from codecairn.languages.packs.typescript.functions import Functions, Place
from codecairn.languages.packs.typescript.syntax import CALLED, INDEXED, keywords_before, last_name
from codecairn.languages.walk.walker import child_of_type, parts

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")


class Classes(Functions):
    @contextmanager
    def inside_type(self, symbol: Symbol) -> Iterator[None]:
        """A bare name never means a member."""
        context = self.context
        with self.inside(symbol):
            self.context = context
            yield

    def on_class(self, node: Node) -> Expr:
        name = node.child_by_field_name("name")
        place = self.unscoped(self.text(name) if name else "class", name or node, node)
        return self.refer(self.named_class(node, place))

    def named_class(self, node: Node, place: Place) -> Symbol:
        body = node.child_by_field_name("body")
        symbol = self.put("class", place, body)
        holders = (node,) if place.whole == node else (place.whole, node)
        self.decorate(symbol, [d for n in holders for d in n.children_by_field_name("decorator")])
        tags = self.tags(place.whole)
        with self.inside_type(symbol):
            if node.type == "class" and (own := node.child_by_field_name("name")):
                self.bind_node(own, self.refer(symbol))
            self.detail(symbol).generics = self.type_parameters(node, tags)
            for clause in parts(child_of_type(node, "class_heritage")):
                if clause.type == "implements_clause":
                    self._implement(symbol, parts(clause))
                else:
                    self._extend(symbol, clause, self.written(jsdoc.type_of(tags, "extends")))
            self.members(symbol, parts(body))
        return symbol

    def _extend(self, symbol: Symbol, clause: Node, documented: Expr) -> None:
        is_clause = clause.type == "extends_clause"
        written = (clause.child_by_field_name("value") if is_clause else None) or clause
        base = self.visit(written)
        arguments = self.type_arguments(clause) if is_clause else []
        self.inherit(symbol, documented or self.typed(base, arguments), last_name(written))
        # A mixin's class derives from the class that it is given.
        for _ in range(8):
            if written.type != "call_expression" or type(term := self.terms[base]) is not op.Call:
                break
            given = parts(written.child_by_field_name("arguments"))
            if not given or not term.arguments:
                break
            written, base = given[0], term.arguments[0]
            self.detail(symbol).bases += (self.typed(base),)

    def _implement(self, symbol: Symbol, bases: Sequence[Node]) -> None:
        for base in bases:
            count = len(self.sites)
            value, name = self.annotation(base), last_name(base)
            place = (name.start_point[0] + 1, name.start_point[1])
            self.sites[count:] = [s for s in self.sites[count:] if (s.line, s.column) != place]
            self.inherit(symbol, value, name)

    def named_interface(self, node: Node, place: Place) -> Symbol:
        body = node.child_by_field_name("body")
        symbol = self.put("interface", place, body)
        with self.inside_type(symbol):
            self.detail(symbol).generics = self.type_parameters(node)
            self._implement(symbol, parts(child_of_type(node, "extends_type_clause")))
            self.members(symbol, parts(body))
        return symbol

    def named_alias(self, node: Node, place: Place) -> Symbol:
        """An alias that lists members, or joins other types, is an interface in all but name."""
        value = node.child_by_field_name("value")
        joined = operands(value) if value and value.type == "intersection_type" else [value]
        listing = [part for part in joined if part is not None and _lists_members(part)]
        is_interface = bool(listing) or len(joined) > 1
        symbol = self.put("interface" if is_interface else "type", place, next(iter(listing), None))
        with self.inside_type(symbol):
            detail = self.detail(symbol)
            detail.generics = self.type_parameters(node)
            for part in joined:
                if part in listing:
                    self.members(symbol, parts(part))
                elif is_interface:
                    detail.bases += (self.annotation(part),)
                else:
                    detail.type = self.annotation(part)
        return symbol

    def named_enum(self, node: Node, place: Place) -> Symbol:
        body = node.child_by_field_name("body")
        symbol = self.put("enum", place, body)
        for item in parts(body):
            name = item.child_by_field_name("name") or item
            with self.owning(self.put("variant", Place(self.key_of(name), name, item, symbol))):
                self.field(item, "value")
        return symbol

    def members(self, owner: Symbol, items: Sequence[Node]) -> None:
        decorators: list[Node] = []
        named = [
            (i, i.child_by_field_name("name") or i.child_by_field_name("property")) for i in items
        ]
        bodies = {self.text(n) for i, n in named if n and i.type == "method_definition"}
        for item, name in named:
            kind = item.type
            if kind == "decorator":
                decorators.append(item)
                continue
            if name is not None and (kind in _METHODS or kind in _FIELDS):
                decorators += item.children_by_field_name("decorator")
                self._member(owner, item, name, decorators, self.text(name) in bodies)
            elif kind == "call_signature":
                self.named_function(
                    item, Place(CALLED, item, item, owner, facts.DECLARATION), "method"
                )
            elif kind == "index_signature":
                symbol = self.put("method", Place(INDEXED, item, item, owner, facts.DECLARATION))
                self.detail(symbol).type = self.annotation(item.child_by_field_name("type"))
            elif kind == "construct_signature":
                symbol = self.put("field", Place(CALLED, item, item, owner, facts.HIDDEN))
                self.detail(symbol).type = self._read_constructor_type(item, 0)
            else:
                with self.block(is_function=True):
                    self.bind("this", self.class_of(self.this()))
                    self.visit(item)
            decorators = []

    def _member(
        self, owner: Symbol, item: Node, name: Node, decorators: list[Node], has_body: bool
    ) -> None:
        marks = keywords_before(item, name)
        place = Place(self.key_of(name), name, item, owner, is_member=True, this=self.this())
        if "static" in marks:
            place.flags, place.this = facts.STATIC, self.class_of(place.this)
        if name.type == "computed_property_name":
            self.visit(name)
        is_abstract = "abstract" in marks or owner.kind == "interface"
        if item.type in _FIELDS:
            self._field(item, place, decorators, is_abstract)
            return
        if is_abstract:
            place.flags |= facts.ABSTRACT
        elif item.type == "method_signature" and has_body:
            place.flags |= facts.DECLARATION
        kind = "property" if marks & {"get", "set"} else "method"
        self.named_function(
            item, place, "constructor" if place.name == "constructor" else kind, decorators
        )

    def _field(self, item: Node, place: Place, decorators: list[Node], is_abstract: bool) -> None:
        written, value = item.child_by_field_name("type"), item.child_by_field_name("value")
        inner = next(iter(parts(written)), None)
        if is_abstract and inner is not None and inner.type == "function_type":
            place.flags |= facts.ABSTRACT
            self.named_function(inner, place)
            return
        with self.block(is_local=False):
            self.bind("this", place.this)
            symbol = self.store(place, value, written)
        self.decorate(symbol, decorators)

    def store(self, place: Place, value: Node | None, written: Node | None = None) -> Symbol:
        """Define whatever a value makes of a place: a function, a class or a variable."""
        raise NotImplementedError


def _lists_members(node: Node) -> bool:
    if node.type != "object_type":
        return False
    return any(item.type not in ("index_signature", "construct_signature") for item in parts(node))
