"""Expressions, reduced to what decides their type and shared by every language.

A file's expressions form one flat table of terms, and a term refers to others by their index in
the table. Local variables do not appear: the extractor replaces each use with the expression that
the variable holds there. A type annotation becomes the expression for *a value of that type*.
"""

# `languages.digests` tells the kinds of field apart by their annotations, as written here.
from __future__ import annotations

from typing import Final, TypeAlias

from msgspec import Struct

Expr: TypeAlias = int
Exprs: TypeAlias = tuple[Expr, ...]
#: The position of a symbol among those of its file.
SymbolIndex: TypeAlias = int

#: The first entry of every table: a value that nothing is known about.
UNKNOWN: Final[Expr] = 0


class _Term(Struct, array_like=True, frozen=True, gc=False, tag_field="tag"):
    """A term is packed as its tag followed by its fields."""


class Nothing(_Term, frozen=True, tag=0):
    """The term of UNKNOWN."""


class Name(_Term, frozen=True, tag=1):
    """A name that no local binds. The search for it starts at `context`."""

    name: str
    context: SymbolIndex


class Attr(_Term, frozen=True, tag=2):
    owner: Expr
    name: str


class Call(_Term, frozen=True, tag=3):
    """A keyword is "" for a positional argument and "*" or "**" for a spread. All "" is `()`."""

    callee: Expr
    arguments: Exprs
    keywords: tuple[str, ...]


class New(_Term, frozen=True, tag=4):
    """A call whose callee must be a type."""

    callee: Expr
    arguments: Exprs
    keywords: tuple[str, ...]


class String(_Term, frozen=True, tag=5):
    text: str


class Library(_Term, frozen=True, tag=6):
    """An instance of a type that the language supplies, with its type arguments."""

    name: str
    arguments: Exprs


class Symbol(_Term, frozen=True, tag=7):
    symbol: SymbolIndex


class Module(_Term, frozen=True, tag=8):
    """What an import names."""

    specifier: str


class Self(_Term, frozen=True, tag=9):
    """The receiver in a class or an extension, and also the type `Self`."""

    symbol: SymbolIndex


class Super(_Term, frozen=True, tag=10):
    symbol: SymbolIndex


class Typed(_Term, frozen=True, tag=11):
    """An instance of the type that an expression names, with its type arguments."""

    type: Expr
    arguments: Exprs


class ClassOf(_Term, frozen=True, tag=12):
    """The type of an instance, itself taken as a value."""

    value: Expr


class TypeVariable(_Term, frozen=True, tag=13):
    name: str
    bound: Expr


class Function(_Term, frozen=True, tag=14):
    """A lambda or a function type."""

    parameters: Exprs
    result: Expr


class Union(_Term, frozen=True, tag=15):
    options: Exprs


class First(_Term, frozen=True, tag=16):
    """The first of the options that is known."""

    options: Exprs


class Guess(_Term, frozen=True, tag=17):
    """A value known by an inference that could be wrong."""

    value: Expr


class Index(_Term, frozen=True, tag=18):
    container: Expr
    key: Expr


class Element(_Term, frozen=True, tag=19):
    """What iterating over a container yields."""

    container: Expr


class Part(_Term, frozen=True, tag=20):
    """What stands at a position of a tuple or a sequence."""

    sequence: Expr
    position: int


class Unwrap(_Term, frozen=True, tag=21):
    """The value's first type argument, if its type has one of these names."""

    value: Expr
    names: tuple[str, ...]


class Parameter(_Term, frozen=True, tag=22):
    """A function's parameter that has no declared type."""

    symbol: SymbolIndex
    name: str


class Expected(_Term, frozen=True, tag=23):
    """The type of the parameter that takes the argument at `position`."""

    callee: Expr
    arguments: Exprs
    keywords: tuple[str, ...]
    position: int


class ParameterOf(_Term, frozen=True, tag=24):
    """What a function of this type is given at a position, as a lambda's parameter is."""

    function: Expr
    position: int


class Record(_Term, frozen=True, tag=25):
    """An object literal or a structural type."""

    names: tuple[str, ...]
    values: Exprs


class Same(_Term, frozen=True, tag=26):
    """Stands in for a local that was used before its binding was seen."""

    value: Expr


class Null(_Term, frozen=True, tag=27):
    """None, null or nil. It adds nothing to a union."""


class Implicit(_Term, frozen=True, tag=28):
    """A member that the language uses by itself, such as `__enter__`."""

    owner: Expr
    name: str


class Qualifier(_Term, frozen=True, tag=29):
    """A name read as a type or a module, as what stands before `::` is."""

    value: Expr


class Applied(_Term, frozen=True, tag=30):
    """A generic function or type, with the type arguments written after it."""

    value: Expr
    arguments: Exprs


class Within(_Term, frozen=True, tag=31):
    """The owner's member if it declares one of this name, and otherwise the fallback."""

    owner: Expr
    name: str
    fallback: Expr


class Merged(_Term, frozen=True, tag=32):
    """An object with the members of each. The first takes precedence."""

    objects: Exprs


class Through(_Term, frozen=True, tag=33):
    """Where several traits have the method, that of this trait."""

    callee: Expr
    trait: Expr


class Assign(_Term, frozen=True, tag=45):
    """A field or a variable is given a value. Only `Head.flows` holds one."""

    target: Expr
    value: Expr


class BlockReceiver(_Term, frozen=True, tag=46):
    """What `self` is in a block that is given to this callee, if the callee changes that."""

    callee: Expr


class Key(_Term, frozen=True, tag=50):
    """What any file defines under this name in a space of keys. Only a site holds one."""

    space: str
    name: str
    via: str
    access: int = 0  # as in an edge
    #: Whether the use fails if nothing defines the key.
    is_required: bool = True
    #: An object. The name of its class completes the key, after a space.
    of: Expr = UNKNOWN


class Implied(_Term, frozen=True, tag=51):
    """What a framework reaches where the code does not name it. Only a site holds one."""

    value: Expr
    via: str
    language: str = ""  # whose rules give it its meaning, if not the file's own
    role: str = ""  # what a convention must confirm the definition to be, such as a task


class TypeCalled(_Term, frozen=True, tag=60):
    """An instance of the project's one type with this name, in any letter case."""

    name: str


Term: TypeAlias = (
    Nothing | Name | Attr | Call | New | String | Library | Symbol | Module | Self | Super
    | Typed | ClassOf | TypeVariable | Function | Union | First | Guess | Index | Element | Part
    | Unwrap | Parameter | Expected | ParameterOf | Record | Same | Null | Implicit | Qualifier
    | Applied | Within | Merged | Through | Assign | BlockReceiver
    | Key | Implied | TypeCalled
)  # fmt: skip


def arguments_of(term: Term) -> Exprs:
    """A call's arguments, or a library type's type arguments. Any other term has none."""
    return term.arguments if isinstance(term, (Call, New, Library)) else ()
