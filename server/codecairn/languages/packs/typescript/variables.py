"""Declarations and assignments, by which JavaScript also makes functions and classes."""

import re
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.typescript import jsdoc
from codecairn.languages.packs.typescript.classes import Classes
from codecairn.languages.packs.typescript.functions import Place
from codecairn.languages.packs.typescript.syntax import (
    FUNCTIONS,
    bare,
    first_argument,
    last_name,
)
from codecairn.languages.walk.scopes import Scope
from codecairn.languages.walk.walker import parts

#: Functions that return a stand-in for the function that they are given.
_WRAPPER = re.compile(
    r"use\w*(?:Callback|Event|Fn)|debounce|throttle|once|memoize\w*|cache"
    r"|curry\w*|action|flow|deprecate|promisify|(?:async|catch|wrap)\w*|\w+Wrapper"
    r"|define\w*(?:Handler|Component)|component\$"
)
_COMPONENT_WRAPPERS = ("memo", "forwardRef", "observer")
_HAS_PROTOTYPE = re.compile(rb"(?<![\w$])([\w$]+)\.prototype\b|inherits\(\s*([\w$]+)")
_GIVEN_METHODS = re.compile(
    rb"\n[ \t]*([\w$.]+) ?= ?(?:async )?(?:function\b|class\b|(?:\([^()\n]*\)|\w+) ?=>)"
)
_SETS_OWN_FIELD = re.compile(rb"\bthis\.[\w$]+ ?=[^=]")
_LONGEST_VALUE = 120


class Variables(Classes):
    @cached_property
    def _constructors(self) -> set[str]:
        lines = [n for n in self.source.split(b"\n") if b".prototype" in n or b"inherits(" in n]
        found = _HAS_PROTOTYPE.findall(b"\n".join(lines))
        return {(one or other).decode() for one, other in found}

    @cached_property
    def _given_methods(self) -> set[str]:
        paths = (path.decode().split(".") for path in _GIVEN_METHODS.findall(self.source))
        return {name for path in paths if "prototype" not in path for name in path[:-1]}

    def function_in(self, value: Node, name: str) -> Node | None:
        value = bare(value)
        for _ in range(4):
            if value.type != "call_expression":
                break
            callee, given = value.child_by_field_name("function"), first_argument(value)
            if callee is None or given is None:
                return None
            is_component = name[:1].isupper() and not name.isupper() and not self.is_local
            word = self.text(last_name(callee))[:80]
            wraps = name[:1].isupper() if word in _COMPONENT_WRAPPERS else _WRAPPER.fullmatch(word)
            if not wraps or word == "catch":
                if not is_component or callee.type != "identifier" or word == "lazy":
                    return None
                if self.source.find(b"</", given.start_byte, given.end_byte) < 0:
                    return None
            value = bare(given)
        return value if value.type in FUNCTIONS else None

    def store_function(self, value: Node, function: Node, place: Place) -> Symbol:
        if self._is_constructor(function, place):
            return self._constructor_function(function, place)
        kind = "method" if place.is_member else "function"
        symbol = self.put(kind, place, function.child_by_field_name("body"))
        with self.owning(symbol):
            # The wrappers around the function, from the outside in.
            while (call := bare(value)) != function and (inner := first_argument(call)):
                callee, name = self.callee(call.child_by_field_name("function") or inner)
                callee = self.applied(callee, self.type_arguments(call))
                others = parts(call.child_by_field_name("arguments"))[1:]
                given = [UNKNOWN, *[self.visit(other) for other in others]]
                self.call(callee, name, given)
                expected = self.term(op.Expected(callee, tuple(given), (), 0))
                place, value = replace(place, wanted=self.first(place.wanted, expected)), inner
            if not place.wanted and value.type in ("as_expression", "satisfies_expression"):
                place.wanted = self.annotation(parts(value)[-1])
        self.function_body(symbol, function, place)
        return symbol

    def _is_constructor(self, function: Node, place: Place) -> bool:
        if self.is_typed or function.type == "arrow_function":
            return False
        if place.name in self._constructors:
            return True
        if not place.name[:1].isupper():
            return False
        return bool(_SETS_OWN_FIELD.search(self.source, function.start_byte, function.end_byte))

    def _constructor_function(self, function: Node, place: Place) -> Symbol:
        """The class takes the sites. Its hidden constructor has the parameters and the locals."""
        symbol = self.put("class", place, function.child_by_field_name("body"))
        with self.inside_type(symbol):
            inner = replace(
                place, parent=symbol, flags=facts.DECLARATION, this=self.this(), path=""
            )
            constructor = self.put("constructor", inner)
            constructor.qualified = symbol.qualified
            self.function_body(constructor, function, inner)
        return symbol

    def store(self, place: Place, value: Node | None, written: Node | None = None) -> Symbol:
        count = len(self.sites)
        place.wanted = self.declared_type(place.whole, written)
        typing = self.sites[count:]
        symbol = self._definition(place, value) or self._variable(place, value)
        for site in typing:
            site.owner = symbol.index
        return symbol

    def declared_type(self, statement: Node, written: Node | None) -> Expr:
        return self.annotation(written) or self.written(jsdoc.type_of(self.tags(statement), "type"))

    def _definition(self, place: Place, value: Node | None) -> Symbol | None:
        if value is None:
            return None
        if (function := self.function_in(value, place.name)) is not None:
            return self.store_function(value, function, place)
        inner = bare(value)
        if inner.type == "class":
            return self.named_class(inner, place)
        is_field = place.is_member and not place.flags & facts.STATIC
        if is_field or place.wanted or not self._is_open_object(place.name, inner):
            return None
        symbol = self.put("object", place, inner)
        if inner.type == "object":
            self.fill(symbol, inner, self.class_of(self.term(op.Self(symbol.index))))
        else:
            self.visit(value)
        return symbol

    def _is_open_object(self, name: str, value: Node) -> bool:
        """Whether an object gets its methods by later assignments."""
        if value.type == "binary_expression":
            value = value.child_by_field_name("right") or value
        made = value.type == "object" or self.source.startswith(b"Object.create(", value.start_byte)
        return made and name in self._given_methods

    def fill(self, owner: Symbol, literal: Node, this: Expr, flags: int = 0) -> None:
        """Make an object literal's entries the members of a symbol."""
        for item in parts(literal):
            key = item.child_by_field_name("key") or item.child_by_field_name("name") or item
            place = Place(self.key_of(key), key, item, owner, flags, bool(owner.index), this=this)
            value = item.child_by_field_name("value")
            if item.type == "method_definition":
                is_accessor = any(c.type in ("get", "set") for c in item.children)
                self.named_function(item, place, "property" if is_accessor else "")
            elif item.type == "spread_element":
                self.spread_into(owner, item)
            elif place.name != "constructor":
                self.store_member(place, value or item)

    def spread_into(self, owner: Symbol, spread: Node) -> None:
        self.visit(spread)

    def store_member(self, place: Place, value: Node) -> Expr:
        """A member that is given another name's value is an alias for it."""
        names = ("identifier", "shorthand_property_identifier")
        if place.parent and (value.type in names or self.is_import(value)):
            target = self.visit(value)
            if isinstance(self.terms[target], (op.Name, op.Symbol, op.Same, op.Module, op.Attr)):
                self.alias_in(place.parent, place.name, target, place.name_node, place.flags)
                return target
            self.detail(symbol := self._variable(place, None)).value = target
            return self.refer(symbol)
        return self.refer(self.store(place, value))

    def alias_in(self, parent: Symbol, name: str, value: Expr, node: Node, flags: int = 0) -> None:
        """An alias among a symbol's members, even from inside a function."""
        outer = self.scope, self.parent
        self.scope, self.parent = None, parent
        self.alias(name, value, node, flags=flags)
        self.scope, self.parent = outer

    def is_import(self, value: Node) -> bool:
        """Whether this is `require("…")`, or a member of it."""
        while value.type == "member_expression" and (inner := value.child_by_field_name("object")):
            value = inner
        return bool(self.required(value))

    def _variable(self, place: Place, value: Node | None) -> Symbol:
        kind = "constant" if place.name.isupper() else "field" if place.is_member else "variable"
        symbol = self.put(kind, place)
        symbol.signature = symbol.signature[:_LONGEST_VALUE]
        detail = self.detail(symbol)
        with self.owning(symbol):
            given = self.visit_as(value, place.wanted)
        detail.type, detail.value = place.wanted, UNKNOWN if place.wanted else given
        return symbol

    def give(self, symbol: Symbol, value: Expr) -> None:
        """Note a further value that a variable or a field can hold."""
        detail = self.detail(symbol)
        if symbol.kind in facts.VALUE_KINDS and value and not detail.type:
            detail.value = self.union([detail.value, value]) if detail.value else value

    def declare_variables(self, node: Node, whole: Node, flags: int) -> None:
        declarators = [item for item in node.named_children if item.type == "variable_declarator"]
        outer = self.scope
        home = self._function_scope() if node.type == "variable_declaration" else None
        for item in declarators:
            name = item.child_by_field_name("name")
            if name is None:
                continue
            self._declare(item, name, whole if len(declarators) == 1 else item, flags)
            # A `var` outlives its block.
            if outer is not None and home is not None and (word := self.text(name)) in outer.names:
                home.names.setdefault(word, outer.names[word])

    def _function_scope(self) -> Scope | None:
        scope = self.scope
        while scope is not None and not scope.is_function:
            scope = scope.parent
        return scope

    def _declare(self, item: Node, name: Node, whole: Node, flags: int) -> None:
        value, written = item.child_by_field_name("value"), item.child_by_field_name("type")
        place = Place(self.text(name), name, whole, flags=flags)
        if not self.is_local and value is not None and self.is_import(value):
            self.unpack(name, self.visit(value), lambda n, v: self.import_as(n, v, flags))
        elif name.type != "identifier":
            declared = self.declared_type(whole, written)
            given = self.visit_as(value, declared)
            self.unpack(name, declared or given, lambda n, v: self._declare_part(place, n, v))
        elif value is not None and bare(value).type == "assignment_expression":
            self.declare_chain(place, bare(value))
        elif not self.is_local:
            self.store(place, value, written)
        else:
            self._declare_local(place, value, written)

    def import_as(self, name: Node, value: Expr, flags: int) -> None:
        self.alias(self.text(name), value, name, flags=flags)

    def declare_chain(self, place: Place, assignment: Node) -> None:
        """`var a = b = value`."""
        self._declare_part(place, place.name_node, self.visit(assignment))

    def _declare_part(self, place: Place, name: Node, value: Expr) -> None:
        if self.is_local:
            self.bind_node(name, value)
        else:
            part = replace(place, name=self.text(name), name_node=name)
            self.detail(self._variable(part, None)).value = value

    def _declare_local(self, place: Place, value: Node | None, written: Node | None) -> None:
        place.wanted = declared = self.declared_type(place.whole, written)
        if self._definition(place, value) is not None or self.scope is None:
            return
        if value is not None and value.type == "object":
            self.paths[value.id] = place.name + "."
        given = self.visit_as(value, declared)
        if declared:
            self.scope.declared[place.name] = declared
        # An empty variable keeps its stand-in, so that closures see what it is given later.
        if declared or (value and given != self.null()) or place.name not in self.scope.names:
            self.bind(place.name, declared or given)

    def assign_name(self, name: Node, value: Expr) -> None:
        word = self.text(name)
        if name.type not in ("identifier", "shorthand_property_identifier_pattern"):
            self.visit(name)
        elif (scope := self.holder(word)) is not None:
            self.assign(word, scope.declared.get(word) or value)
        else:
            self.variable(name)
            if (symbol := self.defined.get((self.context, word))) is not None:
                self.give(symbol, value)
