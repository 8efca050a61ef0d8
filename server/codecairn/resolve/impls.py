"""Picks a method among Rust's `impl` blocks, several of which may give a type the same name."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from codecairn.facts.spaces import ANY_TYPE
from codecairn.facts.symbols import CALLABLE_KINDS, FORWARDS, RECEIVER, Symbol
from codecairn.languages.rules import FOR_REFERENCES
from codecairn.resolve.members import Ancestor, same_type, type_name
from codecairn.resolve.signatures import Arguments
from codecairn.resolve.spaces import EXTENSIONS, extension_space, inner_space, is_library
from codecairn.resolve.values import (
    AS_CALLEE,
    Class,
    Instance,
    Library,
    Named,
    Several,
    Value,
    alternatives,
    concrete,
    doubt,
    each,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_MATCHES, _UNSURE, _DIFFERS = 2, 0, -100


class Impls:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup
        self._members = resolver.members

    def pick(self, callee: Value, given: Arguments, trait: Value = None) -> Value:
        """The one method that a call means. `trait` is the one that its place suggests."""
        if type(callee) is Several:
            # Of a type variable's bounds, one that declares the method precedes a blanket `impl`.
            declared = tuple(filter(self._is_declared_by_trait, callee.items))
            return each(Several(declared or callee.items, callee.via), self.pick, given, trait)
        if type(callee) is not Named or callee.receiver is None:
            return callee
        first = callee.symbols[0]
        if first.kind not in CALLABLE_KINDS:
            return callee
        if first.flags & FORWARDS and _is_library(_subject(callee)):
            return Library(first.name, (), opaque=True)
        if type(callee.receiver) is Class and first.flags & RECEIVER and given.exprs:
            callee = self._dispatched(callee, given.value(given.exprs[0]))
        on_library = _is_library(_subject(callee))
        if len(callee.symbols) == 1 and trait is None and (is_library(first) or not on_library):
            return callee
        if (
            on_library
            and not _is_library(self._trait_of(first))
            and (own := self._standard(callee))
        ):
            return own
        symbols = self._applicable(callee)
        inherent = [s for s in symbols if not is_library(s) and self._trait_of(s) is None]
        if len(inherent) == 1 and self._score(callee, inherent[0], given) <= _DIFFERS:
            inherent = []
        if not inherent and isinstance(trait, Ancestor) and (found := self._through(callee, trait)):
            callee, symbols = found, list(found.symbols)
        return self._best(callee, inherent or symbols, given, on_library)

    def provided(self, value: Value, subject: Value, name: str, want: int) -> Value:
        """A trait's own method, where the trait is implemented for a library's type or for all."""
        outside = [a for a in self._members.ancestors(subject) if type(a) is Library]
        family = self._resolver.rules.family
        for word in (*map(type_name, outside), ANY_TYPE):
            for extension in self._lookup.members(extension_space(family, word), EXTENSIONS):
                if word != ANY_TYPE and type(self._members.extended(extension)) is not Library:
                    continue
                for trait in self._members.bases(extension):
                    found = self._members.declared(trait, name, want)
                    if type(found) is Named and not is_library(found.symbols[0]):
                        own = self._lookup.members(extension_space(family, word), name)
                        found = Named(tuple(own) or found.symbols, value, found.owner)
                        return doubt(found) if word == ANY_TYPE else found
        return None

    def is_for_library(self, method: Value) -> bool:
        """Whether it is the project's implementation of a library's trait."""
        if type(method) is not Named or is_library(method.symbols[0]):
            return False
        return _is_library(self._trait_of(method.symbols[0]))

    def _is_declared_by_trait(self, value: Value) -> bool:
        if type(value) is not Named or is_library(value.symbols[0]):
            return False
        return self._lookup.parent(value.symbols[0]).kind == "trait"

    def _standard(self, callee: Named) -> Named | None:
        """A library type's own method, which comes before that of any trait of the project's."""
        first = callee.symbols[0]
        for ancestor in () if is_library(first) else self._members.ancestors(_subject(callee)):
            if type(ancestor) is Instance and is_library(ancestor.type):
                own = self._lookup.members(inner_space(ancestor.type), first.name)
                if own:
                    return Named((own[0],), callee.receiver, ancestor)
        return None

    def _dispatched(self, callee: Named, receiver: Value) -> Named:
        """`Trait::method(value)` means the method that the value's type has for that trait."""
        trait = callee.receiver.instance if type(callee.receiver) is Class else None
        if type(trait) is Instance and trait.type.kind == "trait" and receiver is not None:
            found = self._members.attribute(receiver, callee.symbols[0].name, AS_CALLEE)
            if type(found) is Named and (own := self._through(found, trait)):
                return Named(own.symbols, Class(own.receiver), own.owner, callee.applied)
        return callee

    def _through(self, callee: Named, trait: Ancestor) -> Named | None:
        """The method that the receiver has by implementing one trait, if it does."""
        if own := tuple(s for s in callee.symbols if same_type(self._trait_of(s), trait)):
            return Named(own, callee.receiver, callee.owner, callee.applied)
        for ancestor in self._members.ancestors(_subject(callee)):
            if same_type(ancestor, trait):
                found = self._members.declared(ancestor, callee.symbols[0].name, AS_CALLEE)
                if type(found) is Named:
                    return Named(found.symbols, callee.receiver, found.owner, callee.applied)
        return None

    def _applicable(self, callee: Named) -> list[Symbol]:
        """`impl Builder<Ready>` has nothing for a `Builder<Empty>`."""
        is_method = type(callee.receiver) is not Class
        found = []
        for symbol in callee.symbols:
            block = self._lookup.parent(symbol)
            extended = self._members.extended(block) if block.kind == "extension" else None
            is_usable = symbol.flags & RECEIVER or not is_method
            if is_usable and self._match(callee.owner, extended) >= _UNSURE:
                found.append(symbol)
        return found or list(callee.symbols)

    def _best(
        self, callee: Named, symbols: Sequence[Symbol], given: Arguments, on_library: bool
    ) -> Value:
        scores = {symbol: self._score(callee, symbol, given) for symbol in symbols}
        if on_library:
            # The library has its own implementations of its traits, which are out of sight.
            for symbol in symbols:
                if not is_library(symbol) and _is_library(self._trait_of(symbol)):
                    scores[symbol] += 1 if scores[symbol] > _UNSURE else _DIFFERS
        best = [symbol for symbol in symbols if scores[symbol] == max(scores.values())]
        if on_library and scores[best[0]] < _UNSURE and not is_library(best[0]):
            return Library(best[0].name, (), opaque=True)
        # Values are not told from references, and a call more often means the value's method.
        best.sort(key=lambda symbol: self._lookup.parent(symbol).flags & FOR_REFERENCES)
        chosen = Named((best[0],), callee.receiver, callee.owner, callee.applied)
        return chosen if len(best) == 1 or is_library(best[0]) else doubt(chosen)

    def _score(self, callee: Named, symbol: Symbol, given: Arguments) -> int:
        parameters = self._lookup.parameters(symbol)
        parameters = parameters[self._resolver.signatures.is_bound(callee, symbol) :]
        score = _DIFFERS * (len(parameters) != len(given.exprs))
        for parameter, expr in zip(parameters, given.exprs, strict=False):
            if parameter.type:
                wanted = self._resolver.signatures.type_of(symbol, parameter)
                score += self._match(given.value(expr), wanted)
        return score

    def _match(self, actual: Value, wanted: Value) -> int:
        """Rust converts nothing by itself, so two known types are the same or they differ."""
        actual = next(iter(alternatives(actual)), None)
        if not isinstance(actual, Ancestor) or not isinstance(wanted, Ancestor):
            return _UNSURE
        if not same_type(actual, wanted):
            if type(actual) is Library:
                return _UNSURE - 1 if _is_library(wanted) or actual.opaque else _DIFFERS
            converts = self._resolver.rules.converts(type_name(actual), type_name(wanted))
            is_kind_of = any(same_type(a, wanted) for a in self._members.ancestors(actual))
            return _MATCHES - 1 if converts or is_kind_of else _DIFFERS
        inner = (
            self._match(*pair) for pair in zip(actual.arguments, wanted.arguments, strict=False)
        )
        return _MATCHES + sum(score for score in inner if score != _UNSURE - 1)

    def _trait_of(self, method: Symbol) -> Ancestor | None:
        block = self._lookup.parent(method)
        return next(iter(self._members.bases(block)), None) if block.kind == "extension" else None


def _subject(callee: Named) -> Value:
    receiver = callee.receiver
    return concrete(receiver.instance if type(receiver) is Class else receiver)


def _is_library(value: Value) -> bool:
    return type(value) is Library or (type(value) is Instance and is_library(value.type))
