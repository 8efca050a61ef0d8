"""The type that is wanted of a literal, by declarations alone.

Resolution reads `Partial<User>` as `User`, which is right for finding members and wrong for telling
which are required. Here a type that is derived, generic or one of several is simply not known.
"""

from typing import NamedTuple

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, REST, VALUE_KINDS, Symbol, is_type
from codecairn.index.graph import Graph
from codecairn.resolve.spaces import is_library, rules_of

#: Only a type that is defined by itself goes deeper.
_DEEPEST = 40


class _Written(NamedTuple):
    """A type of the project's, or else a standard type with its first argument."""

    symbol: Symbol | None
    name: str = ""
    argument: "_Written | None" = None


class WrittenTypes:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def lineage(self, file: File, expr: Expr) -> list[Symbol]:
        """The type, then each that it extends as it is."""
        return self._lineage(self._type(file, expr, _DEEPEST), _DEEPEST)

    def _lineage(self, written: _Written | None, room: int) -> list[Symbol]:
        found = [written.symbol] if written and written.symbol else []
        for symbol in found:
            file = self._graph.files[symbol.file]
            for base in file.body.details[symbol.index].bases:
                if (b := self._type(file, base, room)) and b.symbol and b.symbol not in found:
                    found.append(b.symbol)
        return found

    def _type(self, file: File, expr: Expr, room: int) -> _Written | None:
        room -= 1
        match file.body.terms[expr] if room > 0 else None:
            case op.Typed(name, arguments):
                return self._named(file, name, arguments, room)
            case op.Library("Array" as name, (argument,)):
                return _Written(None, name, self._type(file, argument, room))
            case op.Same(inner):
                return self._type(file, inner, room)
            case op.Union(options):
                others = [e for e in options if type(file.body.terms[e]) is not op.Null]
                return self._type(file, others[0], room) if len(others) == 1 else None
            case op.Element(container):
                outer = self._type(file, container, room)
                return outer.argument if outer and outer.name.endswith("Array") else None
            case op.Unwrap(value, names):
                outer = self._type(file, value, room)
                return outer.argument if outer and outer.name in names else outer
            case op.Attr(owner, name):
                lineage = self._lineage(self._type(file, owner, room), room)
                members = (m for s in lineage for m in self._graph.children(s) if m.name == name)
                return self._declared(next(members, None), room)
            case op.Self(symbol):
                return _Written(file.symbols[symbol])
            case op.Expected(callee, _, (), position):
                return self._parameter(file, callee, position, room)
        return None

    def _named(self, file: File, name: Expr, arguments: op.Exprs, room: int) -> _Written | None:
        named = self._graph.inspect(file.path).types_named(name)
        if (symbol := next(filter(is_type, named), None)) is None:
            return None
        if is_library(symbol):
            first = self._type(file, arguments[0], room) if arguments else None
            is_kept = symbol.name in rules_of(file).strict_wrappers
            return first if is_kept else _Written(None, symbol.name, first)
        if symbol.kind != "type":
            return _Written(symbol)
        own = self._graph.files[symbol.file]
        return self._type(own, own.body.details[symbol.index].type, room)

    def _declared(self, symbol: Symbol | None, room: int) -> _Written | None:
        if symbol is None or symbol.kind not in VALUE_KINDS:
            return None
        file = self._graph.files[symbol.file]
        return self._type(file, file.body.details[symbol.index].type, room)

    def _parameter(self, file: File, callee: Expr, position: int, room: int) -> _Written | None:
        """Of a function that has no overloads."""
        named = self._graph.inspect(file.path).meant(callee)
        if len(named) == 1 and named[0].kind == "class" and not is_library(named[0]):
            own_symbols = self._graph.files[named[0].file].symbols
            named = [
                s for s in own_symbols if s.parent == named[0].index and s.kind == "constructor"
            ]
        if len(named) != 1 or named[0].kind not in CALLABLE_KINDS or is_library(named[0]):
            return None
        own = self._graph.files[named[0].file]
        taken = (own.body.details[named[0].index].parameters or ())[: position + 1]
        if len(taken) <= position or any(parameter.flags & REST for parameter in taken):
            return None
        return self._type(own, taken[position].type, room)
