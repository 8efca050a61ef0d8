"""Assignments that define something: exports of CommonJS, prototypes, fields and globals."""

from dataclasses import replace

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.typescript.functions import Place
from codecairn.languages.packs.typescript.syntax import (
    CALLED,
    FUNCTIONS,
    GLOBALS,
    OWN_EXPORTS,
    bare,
    first_argument,
    last_name,
)
from codecairn.languages.packs.typescript.variables import Variables
from codecairn.languages.walk.walker import parts

_WHOLE_EXPORTS = ("module.exports", "exports")


class Assignments(Variables):
    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        before, value = self.field(node, "left"), self.field(node, "right")
        sign, left = node.child_by_field_name("operator"), node.child_by_field_name("left")
        if sign is None or left is None or sign.type not in ("||=", "??="):
            return UNKNOWN
        value = self.first(before, value)
        if left.type == "identifier" and self.holder(self.text(left)):
            self.assign_name(left, value)
        return value

    def on_assignment_expression(self, node: Node) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return self.children(node)
        if left.type == "member_expression":
            return self._assign_member(node, left, right)
        if left.type == "subscript_expression" and bare(right).type == "function_expression":
            owner = self.field(left, "object")
            self.field(left, "index")
            return self.unnamed_function(bare(right), owner)
        if left.type == "identifier" and bare(right).type in FUNCTIONS:
            place = self.unscoped(self.text(left), left, node)
            place.wanted = self.lookup(place.name)
            value = self.refer(self.store_function(right, bare(right), place))
        else:
            value = self.visit(right)
        if self.source.startswith(b"using ", node.start_byte) and self.is_local:
            self.bind_node(left, value)
        else:
            self.unpack(left, value, self.assign_name)
        return value

    def declare_chain(self, place: Place, assignment: Node) -> None:
        """`var app = module.exports = {}` defines `app`, and exports it."""
        value, exported = assignment, False
        while value.type == "assignment_expression":
            left, right = value.child_by_field_name("left"), value.child_by_field_name("right")
            if left is None or right is None or self.text(left) not in _WHOLE_EXPORTS:
                break
            value, exported = right, True
        if exported:
            self.export_whole(self.refer(self.store(place, value)), assignment)
        else:
            super().declare_chain(place, assignment)

    def export_whole(self, value: Expr, node: Node) -> None:
        """The module is this value: calling it calls the value, and it has the value's members."""
        top = self.symbols[0]
        self.alias_in(top, WILDCARD, value, node)
        for name in ("default", CALLED):
            is_module = type(self.terms[value]) is op.Module
            self.alias_in(top, name, self.attr(value, name) if is_module else value, node)

    def spread_into(self, owner: Symbol, spread: Node) -> None:
        value = self.last(spread)
        if not owner.index:
            self.alias_in(owner, WILDCARD, value, spread)

    def assign_exports(self, statement: Node, target: Node, value: Node) -> Expr:
        """`module.exports = value`, or TypeScript's `export = value`."""
        while value.type == "assignment_expression":
            left, right = value.child_by_field_name("left"), value.child_by_field_name("right")
            if left is None or right is None or self.text(left) not in _WHOLE_EXPORTS:
                break
            value = right
        inner = bare(value)
        if inner.type == "object":
            self.fill(self.symbols[0], inner, self.module(OWN_EXPORTS))
            return self.module(OWN_EXPORTS)
        if inner.type in ("identifier", "member_expression") or self.is_import(inner):
            exported = self.visit(value)
        else:
            own = inner.child_by_field_name("name")
            name = self.text(own) if own else "default"
            place = Place(name, own or target, statement, self.symbols[0], facts.PRIVATE)
            exported = self.refer(self.store(place, value))
        self.export_whole(exported, target)
        return exported

    def _assign_member(self, node: Node, left: Node, right: Node) -> Expr:
        name, holder = left.child_by_field_name("property"), left.child_by_field_name("object")
        if name is None or holder is None:
            return self.children(node)
        owner, word = self.receiver(holder), self.text(name)
        whole = node.parent if node.parent and node.parent.type == "expression_statement" else node
        if word == "exports" and self.text(holder) == "module":
            return self.assign_exports(whole, name, right)
        if word == "prototype":
            return self._assign_prototype(owner, holder, right)
        place = Place(word, name, whole, this=owner)
        term = self.terms[owner]
        if term == op.Module(OWN_EXPORTS) and self.text(right) != "void 0":
            return self.store_member(replace(place, parent=self.symbols[0]), right)
        if term == op.Module(GLOBALS) and self._defines_global(right):
            place.parent, place.flags = self.symbols[0], facts.GLOBAL
            return self.store_member(place, right)
        parent = self._holder_of_members(owner, holder)
        if (value := self._assign_own(replace(place, parent=parent), right)) is not None:
            return value
        wanted = self.member(owner, name)
        if bare(right).type not in FUNCTIONS:
            return self.visit_as(right, wanted if right.type in self.contextual else UNKNOWN)
        place = replace(self.unscoped(word, name, whole), wanted=wanted, this=owner, is_member=True)
        return self.refer(self.store_function(right, bare(right), place))

    def _defines_global(self, value: Node) -> bool:
        """A module that sets `window.x` is more often replacing the platform's, as tests do."""
        if self.is_typed or not self.package or self.parent.index:
            return False
        if value.type == "identifier":
            return self.holder(self.text(value)) is not None
        return value.type in FUNCTIONS or value.type in ("object", "class")

    def _assign_own(self, place: Place, right: Node) -> Expr | None:
        """An assignment to a member of something that this file defines."""
        if (parent := place.parent) is None or place.name == "constructor":
            return None
        place.is_member = True
        is_self = isinstance(self.terms[place.this], (op.Self, op.ClassOf))
        earlier = self.defined.get((parent.index, place.name))
        if earlier is not None and earlier.kind in facts.VALUE_KINDS:
            wanted = self.member(place.this, place.name_node)
            value = self.visit_as(right, wanted if self.detail(earlier).type else UNKNOWN)
            if not (self.is_typed and self.detail(earlier).value):
                self.give(earlier, value)
            return value
        is_function = self.function_in(right, place.name) is not None
        if earlier is not None or (self.is_typed and (is_self or parent.kind == "class")):
            return None
        if not isinstance(self.terms[place.this], (op.Self, op.Typed)):
            place.flags |= facts.STATIC
        if not is_self:
            if type(self.terms[place.this]) is op.Typed and parent.kind == "class":
                place.this = self.term(op.Self(parent.index))
            return self.store_member(place, right)
        if is_function:
            return self.refer(self.store(place, right))
        if f".{place.name}.bind(" in self.text(right)[:200]:
            return None
        place.flags |= facts.ASSIGNED
        count = len(self.sites)
        field = self.store(place, right)
        for site in self.sites[count:]:
            site.owner = self.owner.index if site.owner == field.index else site.owner
        return self.refer(field)

    def _holder_of_members(self, owner: Expr, node: Node) -> Symbol | None:
        term = self.terms[owner]
        if type(term) is op.Typed and self.text(last_name(node)) == "prototype":
            return self._prototype_of(term.type, node.child_by_field_name("object") or node)
        if type(term) is op.ClassOf:
            term = self.terms[term.value]
        if type(term) is op.Self:
            return self.symbols[term.symbol]
        symbol = self._symbol_of(owner)
        if symbol is None or symbol.kind in ("class", "object"):
            return symbol
        return symbol if symbol.kind == "function" and not symbol.flags & facts.LOCAL else None

    def _symbol_of(self, value: Expr) -> Symbol | None:
        term = self.terms[value]
        if type(term) is op.Symbol:
            return self.symbols[term.symbol]
        if type(term) is op.Attr:
            is_export = self.terms[term.owner] == op.Module(OWN_EXPORTS)
            owner = self.symbols[0] if is_export else self._symbol_of(term.owner)
            return owner and self.defined.get((owner.index, term.name))
        return self.defined.get((term.context, term.name)) if type(term) is op.Name else None

    def _prototype_of(self, constructor: Expr, node: Node) -> Symbol:
        """The class, if this file has defined it; else an extension of it."""
        symbol = self._symbol_of(constructor)
        if symbol is not None and symbol.kind == "class":
            return symbol
        name = last_name(node)
        extension = self.define("extension", name, node, parent=self.symbols[0])
        self.detail(extension).type = self.typed(constructor)
        return extension

    def _assign_prototype(self, constructor: Expr, holder: Node, value: Node) -> Expr:
        symbol = self._prototype_of(constructor, holder)
        if value.type == "object":
            self.fill(symbol, value, self.term(op.Self(symbol.index)))
        else:
            is_create = self.source.startswith(b"Object.create(", value.start_byte)
            base = (first_argument(value) if is_create else None) or value
            self._derive(symbol, self.visit(base), base)
        return self.typed(constructor)

    def _derive(self, symbol: Symbol, base: Expr, node: Node) -> None:
        if symbol.kind == "extension":
            self.detail(symbol).bases += (base,)
        else:
            named = node.child_by_field_name("object") or node.child_by_field_name("constructor")
            self.inherit(symbol, base, last_name(named or node))

    def special_call(self, function: Node, word: str, arguments: list[Node]) -> Expr | None:
        if len(arguments) != 2 or word not in ("inherits", "setPrototypeOf", "assign", "extend"):
            return None
        target, source = arguments
        if word == "inherits":
            symbol = self._prototype_of(self.visit(target), target)
            self._derive(symbol, self.typed(self.visit(source)), last_name(source))
        elif self.text(target) in _WHOLE_EXPORTS and source.type == "object":
            self.fill(self.symbols[0], source, self.module(OWN_EXPORTS))
        elif self.text(last_name(target)) == "prototype" and (inner := parts(target)):
            self._assign_prototype(self.visit(inner[0]), inner[0], source)
        else:
            return None
        return UNKNOWN
