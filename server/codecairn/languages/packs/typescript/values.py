"""What a named value defines: in JavaScript a function, a class, an object or a variable."""

import re
from dataclasses import replace
from functools import lru_cache

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Symbol

# A class's field can hold a class, so the two modules import each other.
from codecairn.languages.packs.typescript import classes
from codecairn.languages.packs.typescript.annotations import (
    declared_type,
    key_of,
    read_type,
    type_arguments,
)
from codecairn.languages.packs.typescript.context import ScriptWalker
from codecairn.languages.packs.typescript.functions import function_body, named_function
from codecairn.languages.packs.typescript.members import is_import, read_callee
from codecairn.languages.packs.typescript.places import Place, alias_in, define_at, inside_type
from codecairn.languages.packs.typescript.syntax import FUNCTIONS, bare, first_argument, last_name
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import parts

#: Functions that return a stand-in for the function that they are given.
_WRAPPER = re.compile(
    r"use\w*(?:Callback|Event|Fn)|debounce|throttle|once|memoize\w*|cache"
    r"|curry\w*|action|flow|deprecate|promisify|(?:async|catch|wrap)\w*|\w+Wrapper"
    r"|define\w*(?:Handler|Component)|component\$"
)
_COMPONENT_WRAPPERS = ("memo", "forwardRef", "observer")
_LOADERS = ("lazy", "dynamic", "loadable")
_HAS_PROTOTYPE = re.compile(rb"(?<![\w$])([\w$]+)\.prototype\b|inherits\(\s*([\w$]+)")
_GIVEN_METHODS = re.compile(
    rb"\n[ \t]*([\w$.]+) ?= ?(?:async )?(?:function\b|class\b|(?:\([^()\n]*\)|\w+) ?=>)"
)
_SETS_OWN_FIELD = re.compile(rb"\bthis\.[\w$]+ ?=[^=]")


def function_in(w: ScriptWalker, value: Node, name: str) -> Node | None:
    value = bare(value)
    for _ in range(4):
        if value.type != "call_expression":
            break
        callee, given = value.child_by_field_name("function"), first_argument(value)
        if callee is None or given is None:
            return None
        is_component = name[:1].isupper() and not name.isupper() and not w.is_local
        word = w.text(last_name(callee))[:80]
        wraps = name[:1].isupper() if word in _COMPONENT_WRAPPERS else _WRAPPER.fullmatch(word)
        if not wraps or word == "catch":
            if not is_component or callee.type != "identifier" or word in _LOADERS:
                return None
            if w.source.find(b"</", given.start_byte, given.end_byte) < 0:
                return None
        value = bare(given)
    return value if value.type in FUNCTIONS else None


def store_function(w: ScriptWalker, value: Node, function: Node, place: Place) -> Symbol:
    if _is_constructor(w, function, place):
        return _constructor_function(w, function, place)
    kind = "method" if place.is_member else "function"
    symbol = define_at(w, kind, place, function.child_by_field_name("body"))
    with w.owning(symbol):
        # The wrappers around the function, from the outside in.
        while (call := bare(value)) != function and (inner := first_argument(call)):
            callee, name = read_callee(w, call.child_by_field_name("function") or inner)
            callee = w.make.applied(callee, type_arguments(w, call))
            others = parts(call.child_by_field_name("arguments"))[1:]
            given = [UNKNOWN, *w.each(others)]
            w.call(callee, name, given)
            expected = w.make.term(op.Expected(callee, tuple(given), (), 0))
            place, value = replace(place, wanted=w.make.first(place.wanted, expected)), inner
        if not place.wanted and value.type in ("as_expression", "satisfies_expression"):
            place.wanted = read_type(w, parts(value)[-1])
    function_body(w, symbol, function, place)
    return symbol


def _is_constructor(w: ScriptWalker, function: Node, place: Place) -> bool:
    if w.is_typed or function.type == "arrow_function":
        return False
    if place.name in _constructor_names(w.source):
        return True
    if not place.name[:1].isupper():
        return False
    return bool(_SETS_OWN_FIELD.search(w.source, function.start_byte, function.end_byte))


def _constructor_function(w: ScriptWalker, function: Node, place: Place) -> Symbol:
    """Define a class, which owns the sites, and a hidden constructor for the parameters."""
    symbol = define_at(w, "class", place, function.child_by_field_name("body"))
    with inside_type(w, symbol):
        inner = replace(place, parent=symbol, flags=facts.DECLARATION, this=w.this(), path="")
        constructor = define_at(w, "constructor", inner)
        constructor.qualified = symbol.qualified
        function_body(w, constructor, function, inner)
    return symbol


def define_value(
    w: ScriptWalker, place: Place, value: Node | None, written: Node | None = None
) -> Symbol:
    count = len(w.sites)
    place.wanted = declared_type(w, place.whole, written)
    typing = w.sites[count:]
    symbol = define_callable(w, place, value) or define_variable(w, place, value)
    for site in typing:
        site.owner = symbol.index
    return symbol


def define_callable(w: ScriptWalker, place: Place, value: Node | None) -> Symbol | None:
    if value is None:
        return None
    if (function := function_in(w, value, place.name)) is not None:
        return store_function(w, value, function, place)
    inner = bare(value)
    if inner.type == "class":
        return classes.named_class(w, inner, place)
    is_field = place.is_member and not place.flags & facts.STATIC
    if is_field or place.wanted or not _is_open_object(w, place.name, inner):
        return None
    symbol = define_at(w, "object", place, inner)
    if inner.type == "object":
        fill_members(w, symbol, inner, w.make.class_of(w.make.term(op.Self(symbol.index))))
    else:
        w.visit(value)
    return symbol


def _is_open_object(w: ScriptWalker, name: str, value: Node) -> bool:
    """Whether an object gets its methods by later assignments."""
    if value.type == "binary_expression":
        value = value.child_by_field_name("right") or value
    made = value.type == "object" or w.source.startswith(b"Object.create(", value.start_byte)
    return made and name in _names_given_methods(w.source)


def fill_members(w: ScriptWalker, owner: Symbol, literal: Node, this: Expr, flags: int = 0) -> None:
    """Make an object literal's entries the members of a symbol."""
    for item in parts(literal):
        key = item.child_by_field_name("key") or item.child_by_field_name("name") or item
        place = Place(key_of(w, key), key, item, owner, flags, bool(owner.index), this=this)
        value = item.child_by_field_name("value")
        if item.type == "method_definition":
            is_accessor = any(c.type in ("get", "set") for c in item.children)
            named_function(w, item, place, "property" if is_accessor else "")
        elif item.type == "spread_element":
            _spread_into(w, owner, item)
        elif place.name != "constructor":
            store_member(w, place, value or item)


def store_member(w: ScriptWalker, place: Place, value: Node) -> Expr:
    """A member that is given another name's value is an alias for it."""
    names = ("identifier", "shorthand_property_identifier")
    if place.parent and (value.type in names or is_import(w, value)):
        target = w.visit(value)
        if isinstance(w.terms[target], (op.Name, op.Symbol, op.Same, op.Module, op.Attr)):
            alias_in(w, place.parent, place.name, target, place.name_node, place.flags)
            return target
        w.detail(symbol := define_variable(w, place, None)).value = target
        return w.make.symbol(symbol)
    return w.make.symbol(define_value(w, place, value))


def define_variable(w: ScriptWalker, place: Place, value: Node | None) -> Symbol:
    kind = "constant" if place.name.isupper() else "field" if place.is_member else "variable"
    symbol = define_at(w, kind, place)
    symbol.signature = short(symbol.signature)
    detail = w.detail(symbol)
    with w.owning(symbol):
        given = w.visit_as(value, place.wanted)
    detail.type, detail.value = place.wanted, UNKNOWN if place.wanted else given
    return symbol


def note_value(w: ScriptWalker, symbol: Symbol, value: Expr) -> None:
    """Note a further value that a variable or a field can hold."""
    if symbol.kind in facts.VALUE_KINDS and value and not w.detail(symbol).type:
        w.add_value(symbol, value)


def _spread_into(w: ScriptWalker, owner: Symbol, spread: Node) -> None:
    value = w.last(spread)
    if not owner.index:
        alias_in(w, owner, WILDCARD, value, spread)


@lru_cache(maxsize=1)
def _constructor_names(source: bytes) -> set[str]:
    """The names whose prototype a file uses."""
    lines = [n for n in source.split(b"\n") if b".prototype" in n or b"inherits(" in n]
    found = _HAS_PROTOTYPE.findall(b"\n".join(lines))
    return {(one or other).decode() for one, other in found}


@lru_cache(maxsize=1)
def _names_given_methods(source: bytes) -> set[str]:
    """The `a` and `b` of each `a.b.c = function …` in a file."""
    paths = (path.decode().split(".") for path in _GIVEN_METHODS.findall(source))
    return {name for path in paths if "prototype" not in path for name in path[:-1]}
