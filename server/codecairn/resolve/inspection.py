"""Asks what a file's expressions mean, for analyses that need more than its edges."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.files import File
from codecairn.facts.spaces import path_of
from codecairn.facts.symbols import HIDDEN, VALUE_KINDS, Symbol, is_type
from codecairn.resolve.linker import Batch
from codecairn.resolve.lookup import TooDeep
from codecairn.resolve.members import Ancestor, full_type_name
from codecairn.resolve.spaces import extension_space, inner_space, is_library
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    Class,
    Instance,
    Library,
    Named,
    Space,
    Value,
    alternatives,
    concrete,
)

T = TypeVar("T")

_LONGEST_CHAIN = 12


class Inspection:
    """Each `expr` is an index into the file's `body.terms`."""

    def __init__(self, batch: Batch, file: File) -> None:
        self._batch = batch
        self._file = file
        self._resolver = batch.resolver(file)
        self._evaluator = self._resolver.evaluator(file)
        self._tables = self._resolver.lookup.tables

    def symbols(self, expr: Expr) -> list[Symbol]:
        """The functions or types that the value is, or is an instance of, or a module's file."""
        found = []
        for value in self._options(expr):
            if type(value) is Named:
                found += [s for s in value.symbols if not s.flags & HIDDEN][:1]
            elif type(value) is Instance:
                found.append(value.type)
            elif type(value) is Space and (
                file := self._tables.files.get(path_of(value.key) or "")
            ):
                found.append(file.symbols[0])
        return [symbol for symbol in found if not is_library(symbol)]

    def definition(self, expr: Expr) -> Symbol | None:
        """The variable, field, function or type that a name or attribute names."""
        return _defined(_bounded(lambda: self._evaluator.find(expr, AS_VALUE)))

    def named(self, scope: Symbol, names: Sequence[str], *, as_type: bool) -> list[Symbol]:
        """The symbols that a dotted name would mean in a scope, if no local variable hid it."""
        resolver, file = self._resolver, self._file
        want = AS_TYPE if as_type else AS_VALUE

        def find() -> Value:
            found = resolver.names.lexical(file, scope.index, names[0], want)
            for name in names[1:]:
                found = resolver.members.attribute(resolver.read(found), name, want, file.path)
            return found

        return [s for v in alternatives(_bounded(find)) if type(v) is Named for s in v.symbols]

    def meant(self, expr: Expr) -> list[Symbol]:
        """As `definition`, but every symbol that it may name, hidden ones too."""
        found = alternatives(_bounded(lambda: self._evaluator.find(expr, AS_VALUE)))
        return [symbol for value in found if type(value) is Named for symbol in value.symbols]

    def types_named(self, expr: Expr) -> list[Symbol]:
        """As `meant`, where a type is wanted. An alias is not followed."""
        found = alternatives(_bounded(lambda: self._evaluator.find(expr, AS_TYPE)))
        return [symbol for value in found if type(value) is Named for symbol in value.symbols]

    def kept_in(self, field: Symbol) -> Symbol | None:
        """What supplies a field that is only documented, by a framework's convention."""
        found = (_bounded(partial(c.kept_in, field)) for c in self._resolver.conventions)
        return next(filter(None, map(_defined, found)), None)

    def is_surely_a_librarys(self, expr: Expr) -> bool:
        """Whether a name is a library's, and not that of an object which a library handed back."""
        found = alternatives(_bounded(lambda: self._evaluator.find(expr, AS_VALUE)))
        return bool(found) and all(
            (type(v) is Library and not v.opaque) or (type(v) is Named and is_library(v.symbols[0]))
            for v in found
        )

    def export(self, name: str) -> Symbol | None:
        """What other files get when they import this name from the file."""
        space = Space(self._file.symbols[0].space)
        return _defined(_bounded(lambda: self._resolver.names.export(space, name, AS_VALUE)))

    def library_name(self, expr: Expr) -> str:
        """Where a library's value came from: `os.remove`, or `flask.Flask().route`. Else ""."""
        found = _bounded(lambda: self._evaluator.find(expr, AS_CALLEE))
        for value in (*alternatives(found), *self._options(expr)):
            if type(value) is Named and is_library(value.symbols[0]):
                return value.symbols[0].qualified
            if type(value) is Library or (type(value) is Instance and is_library(value.type)):
                return full_type_name(value)
        return ""

    def text(self, expr: Expr, room: int = _LONGEST_CHAIN) -> str | None:
        """A string literal, directly or through constants."""
        term = self._evaluator.terms[expr]
        if type(term) is op.String:
            return term.text
        if type(term) is op.Same and room:
            return self.text(term.value, room - 1)
        symbol = self.definition(expr) if room else None
        if symbol is None or symbol.kind not in VALUE_KINDS:
            return None
        file = self._tables.files[symbol.file]
        return Inspection(self._batch, file).text(file.body.details[symbol.index].value, room - 1)

    def spelling(self, expr: Expr, room: int = _LONGEST_CHAIN) -> str:
        """Roughly as written, with locals replaced by their values and arguments left out."""
        term = self._evaluator.terms[expr] if room else op.Nothing()
        match term:
            case op.Name(name) | op.Module(name) | op.Library(name) | op.Parameter(name=name):
                return name
            case op.Within(name=name):
                return name
            case op.Attr(owner, name) | op.Implicit(owner, name):
                return f"{self.spelling(owner, room - 1)}.{name}"
            case op.Call(callee) | op.New(callee):
                return self.spelling(callee, room - 1) + "()"
            case op.Same(inner) | op.Typed(inner) | op.Guess(inner) | op.ClassOf(inner):
                return self.spelling(inner, room - 1)
            case op.Implied(inner):
                return self.spelling(inner, room - 1)
            case op.Symbol(symbol):
                return self._file.symbols[symbol].name
        return "self" if type(term) is op.Self else "?"

    def ancestry(self, symbol: Symbol) -> list[Symbol | str]:
        """A type's ancestors in the order of search; a library's are given by their names."""
        lineage = _bounded(lambda: self._resolver.members.lineage(symbol)) or ()
        return [_named(ancestor) for ancestor in lineage[1:]]

    def inherits_from_library(self, symbol: Symbol, name: str) -> bool:
        """Whether a type gets a member from a standard type that the prelude declares."""
        members = self._resolver.members
        lineage = _bounded(lambda: members.lineage(symbol)) or ()
        return any(is_library(m) for ancestor in lineage[1:] for m in members.own(ancestor, name))

    def members(self, symbol: Symbol) -> list[Symbol]:
        """A type's own visible members, with those of its other parts and its extensions."""
        names = self._tables.names_in(inner_space(symbol))
        if is_type(symbol):
            family = self._resolver.rules.family
            names += self._tables.names_in(extension_space(family, symbol.name))
        own = _bounded(
            lambda: {m for n in names for m in self._resolver.members.own(Instance(symbol), n)}
        )
        visible = (member for member in own or () if not member.flags & HIDDEN)
        return sorted(visible, key=lambda m: (m.file != symbol.file, m.file, m.line))

    def _options(self, expr: Expr) -> list[Value]:
        values = alternatives(concrete(_bounded(lambda: self._evaluator.value(expr))))
        return [concrete(v.instance if type(v) is Class else v) for v in values]


def _defined(found: Value) -> Symbol | None:
    for value in alternatives(found):
        if type(value) is Named and not is_library(value.symbols[0]):
            return next((s for s in value.symbols if not s.flags & HIDDEN), None)
    return None


def _named(ancestor: Ancestor) -> Symbol | str:
    if isinstance(ancestor, Instance) and not is_library(ancestor.type):
        return ancestor.type
    return full_type_name(ancestor)


def _bounded(question: Callable[[], T]) -> T | None:
    try:
        return question()
    except (TooDeep, RecursionError):
        return None
