"""What an expression can turn out to be. None stands for "not known"."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final, TypeAlias

from msgspec import Struct

from codecairn.facts.edges import DECLARED, INFERRED
from codecairn.facts.symbols import Symbol

#: The type variable that stands for the receiver.
SELF: Final = "Self"

# What a name is wanted for, where one name has several meanings.
AS_VALUE: Final = 0
AS_CALLEE: Final = 1
AS_TYPE: Final = 2

#: The most alternatives that one value holds.
WIDEST: Final = 8
_DEEPEST = 5


class Instance(Struct, frozen=True, gc=False):
    type: Symbol
    arguments: tuple["Value", ...] = ()


class Class(Struct, frozen=True, gc=False):
    """A type as a value."""

    instance: "Value"


class Named(Struct, frozen=True, gc=False):
    """Symbols that a name led to. Functions stay in this form; the rest are read on demand."""

    symbols: tuple[Symbol, ...]
    receiver: "Value" = None
    #: The receiver as the type that declares the symbols, with that type's arguments.
    owner: Instance | None = None
    #: The type arguments written after a generic function's name.
    applied: tuple["Value", ...] = ()


class Signature(Struct, frozen=True, gc=False):
    """A lambda, or a value of a function type."""

    parameters: tuple["Value", ...]
    result: "Value"


class Space(Struct, frozen=True, gc=False):
    """A module, package or namespace."""

    key: str
    #: A library of this dotted name answers for what the project's own space lacks.
    dotted: str = ""


class Library(Struct, frozen=True, gc=False):
    """Something from outside the project, named by how it was reached."""

    name: str
    arguments: tuple["Value", ...] = ()
    #: It came out of a library's function, which may have handed back a project's object.
    opaque: bool = False


class Variable(Struct, frozen=True, gc=False):
    name: str
    bound: "Value" = None
    #: The function whose untyped parameter this is, or the field whose value is not known.
    holder: Symbol | None = None


class Record(Struct, frozen=True, gc=False):
    names: tuple[str, ...]
    values: tuple["Value", ...]
    #: Further objects whose members it has.
    rest: tuple["Value", ...] = ()


class Super(Struct, frozen=True, gc=False):
    """The receiver, seen as its bases."""

    instance: Instance


class Null(Struct, frozen=True, gc=False):
    pass


class Several(Struct, frozen=True, gc=False):
    """Alternatives, or one value that is less than certain. `via` is as for an edge."""

    items: tuple["Value", ...]
    via: int


Value: TypeAlias = (
    Instance
    | Class
    | Named
    | Signature
    | Space
    | Library
    | Variable
    | Record
    | Super
    | Null
    | Several
    | None
)
Bindings: TypeAlias = Mapping[str, Value]

NULL: Final = Null()


def unite(values: Iterable[Value], via: int = DECLARED) -> Value:
    """One value for several. An unknown among them makes the rest a guess."""
    items: list[Value] = []
    nulls = False
    for value in values:
        if value is None:
            via = via or INFERRED
        elif type(value) is Several:
            via = max(via, value.via)
            items.extend(item for item in value.items if item not in items)
        elif value is NULL:
            nulls = True
        elif value not in items:
            items.append(value)
    if not items:
        return NULL if nulls and not via else None
    if len(items) == 1 and not via:
        return items[0]
    return Several(tuple(items[:WIDEST]), via or (INFERRED if len(items) > WIDEST else DECLARED))


def doubt(value: Value, via: int = INFERRED) -> Value:
    return value if value is None or value is NULL else unite((value,), via)


def each(several: Several, function: Callable[..., Value], *arguments: Any) -> Value:
    return unite([function(item, *arguments) for item in several.items], several.via)


def alternatives(value: Value) -> tuple[Value, ...]:
    return value.items if type(value) is Several else () if value is None else (value,)


def concrete(value: Value) -> Value:
    """A type variable as its bound."""
    while type(value) is Variable:
        value = value.bound
    return value


def passed(holder: Symbol, parameter: str = "") -> Variable:
    """Whatever is given to an untyped parameter or field."""
    return Variable(f"={holder.id}.{parameter}", None, holder)


def is_passed(value: Value) -> bool:
    return type(value) is Variable and value.holder is not None


def is_open(value: Value) -> bool:
    """Whether a value may hold type variables."""
    if type(value) is Several:
        return any(map(is_open, value.items))
    if isinstance(value, (Instance, Library)):
        return any(map(is_open, value.arguments))
    if type(value) is Class:
        return is_open(value.instance)
    return type(value) in (Variable, Signature, Record)


def variables_in(value: Value) -> set[str]:
    """The names of the type variables that `substitute` may replace."""
    if type(value) is Variable:
        return {value.name} | variables_in(value.bound)
    if type(value) is Several:
        parts = value.items
    elif type(value) is Instance or type(value) is Library:
        parts = value.arguments
    elif type(value) is Class:
        parts = (value.instance,)
    elif type(value) is Signature:
        parts = (*value.parameters, value.result)
    else:
        parts = value.values + value.rest if type(value) is Record else ()
    return set().union(*map(variables_in, parts))


def substitute(value: Value, bindings: Bindings, depth: int = 0) -> Value:
    """Replace type variables. One that is not bound gives way to its own bound."""
    if value is None or depth > _DEEPEST:
        return None
    depth += 1
    if type(value) is Variable:
        found = bindings.get(value.name)
        if found is None:
            if value.holder is not None and value.name not in bindings:
                return value
            return substitute(value.bound, bindings, depth)
        if type(found) is Variable and found.bound is None and found.name == value.name:
            return value  # a type's own parameter, seen from inside the type, keeps its bound
        return found if depth < 3 else _shallow(found)
    if type(value) is Instance:
        if not value.arguments:
            return value
        return Instance(value.type, _all(value.arguments, bindings, depth))
    if type(value) is Several:
        return each(value, substitute, bindings, depth - 1)
    if type(value) is Library and value.arguments:
        return Library(value.name, _all(value.arguments, bindings, depth), value.opaque)
    if type(value) is Class:
        inner = substitute(value.instance, bindings, depth - 1)
        return None if inner is None else class_of(inner)
    if type(value) is Signature:
        result = substitute(value.result, bindings, depth)
        return Signature(_all(value.parameters, bindings, depth), result)
    if type(value) is Record:
        rest = _all(value.rest, bindings, depth - 1)
        return Record(value.names, _all(value.values, bindings, depth), rest)
    return value


def merge(objects: Iterable[Value]) -> Record:
    members: dict[str, Value] = {}
    rest: list[Value] = []
    for value in objects:
        if type(value) is Record:
            members = dict(zip(value.names, value.values, strict=True)) | members
            rest += value.rest
        elif value is not None:
            rest.append(value)
    return Record(tuple(members), tuple(members.values()), tuple(rest[:WIDEST]))


def class_of(value: Value) -> Value:
    if type(value) is Several:
        return each(value, class_of)
    return value if value is None or type(value) is Library else Class(value)


def _all(values: tuple[Value, ...], bindings: Bindings, depth: int) -> tuple[Value, ...]:
    return tuple([substitute(value, bindings, depth) for value in values])


def _shallow(value: Value, room: int = 3) -> Value:
    """Stops a type from doubling in size with each call of a long chain."""
    if type(value) is Instance and value.arguments:
        inner = tuple([_shallow(a, room - 1) for a in value.arguments]) if room else ()
        return Instance(value.type, inner)
    return value
