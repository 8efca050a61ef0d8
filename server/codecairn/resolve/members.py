"""Finds a member of a value, through bases, parts and extensions."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from codecairn.base.paths import shared_depth
from codecairn.facts.edges import FLOWED
from codecairn.facts.spaces import ANY_TYPE
from codecairn.facts.symbols import (
    ASSIGNED,
    CALLABLE_KINDS,
    DECLARATION,
    EXPLICIT,
    LOCAL,
    RECEIVER,
    STATIC,
    VALUE_KINDS,
    Symbol,
    is_type,
)
from codecairn.resolve.macros import made_member
from codecairn.resolve.names import prefer
from codecairn.resolve.spaces import (
    CONSTRUCTOR,
    EXTENSIONS,
    extension_space,
    inner_space,
    is_library,
)
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    SELF,
    Class,
    Instance,
    Library,
    Named,
    Record,
    Several,
    Space,
    Super,
    Value,
    Variable,
    alternatives,
    concrete,
    doubt,
    each,
    is_passed,
    substitute,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

Ancestor = Instance | Library
_Found = tuple[tuple[Symbol, ...], Ancestor]

_LONGEST_LINEAGE = 64
_LONGEST_DELEGATION = 3


class Members:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup
        self._rules = resolver.rules

    def attribute(self, value: Value, name: str, want: int, asker: str = "") -> Value:
        """`value.name`, not yet read."""
        if value is None:
            return None
        if type(value) is Several and value.via != FLOWED:
            return each(value, self.attribute, name, want, asker)
        if type(value) is Several or is_passed(value):
            return self._resolver.flows.member(value, name, want, asker)
        found = self.known(value, name, want, asker)
        if found is None and type(value) is not Space:
            return self.below(value, name, want, asker) or self._undeclared(value, name, want)
        return found

    def known(self, value: Value, name: str, want: int, asker: str) -> Value:
        """A member of one value, from a declaration or from a framework's convention."""
        if type(value) is Space:
            return self._resolver.names.export(value, name, want, asker)
        found = self.supplied(value, name, want, asker)
        if found is not None:
            return found
        return self.conventional(value, name, want)

    def conventional(self, value: Value, name: str, want: int) -> Value:
        """A member that a framework gives the value."""
        for convention in self._resolver.conventions:
            if (found := convention.member(value, name, want)) is not None:
                return found
        return None

    def after(self, host: Symbol, mixin: Symbol | None, name: str, want: int) -> Value:
        """The member that comes after a mixin's in a lineage. With no mixin, the first."""
        lineage = self.lineage(host)
        at = next((n for n, a in enumerate(lineage) if mixin and same_type(a, Instance(mixin))), -1)
        found = self._search(host, name, want, at + 1, 0 if self._rules.separate_statics else None)
        return Named(found[0], Variable(SELF, Instance(host))) if found else None

    def below(self, value: Value, name: str, want: int, asker: str) -> Value:
        """A member of `self` or `super` that subclasses supply, as no library's class can."""
        own = value.instance if type(value) is Class else value
        subject = own.instance if type(own) is Super else own.bound if type(own) is Variable else 0
        if not self._rules.flows or type(subject) is not Instance:
            return None
        empty = self._rules.empty_bases
        if any(isinstance(a, Library) and a.name not in empty for a in self.lineage(subject.type)):
            return None
        return self._resolver.mixins.in_heirs(value, name, want, asker)

    def supplied(self, value: Value, name: str, want: int, asker: str = "") -> Value:
        """As `declared`, or else from a mixin's hosts, which a scope's names never come from."""
        found = self.declared(value, name, want, asker)
        if found is None and self._rules.macros:
            found = made_member(self._resolver, value, name)
        if found is None and self._rules.mixins:
            return self._resolver.mixins.member(value, name, want)
        return found

    def declared(self, value: Value, name: str, want: int, asker: str = "") -> Value:
        """A member that some declaration gives the value."""
        subject = concrete(value.instance if type(value) is Class else value)
        receiver = value
        found: _Found | None = None
        if type(subject) is Instance:
            question = (subject.type, name, want, 0, self._side(value, name))
            found = self._lookup.remember(question, self._search, *question)
        elif type(subject) is Super:
            subject = subject.instance
            receiver = Variable(SELF, subject)
            found = self._search(subject.type, name, want, 1, self._side(value, name))
        elif type(subject) is Library:
            symbols = self.own(subject, name)
            return Named(tuple(symbols), value) if symbols else None
        elif type(subject) is Record:
            if name in subject.names:
                return subject.values[subject.names.index(name)]
            return next(filter(None, (self._merged(v, name, want) for v in subject.rest)), None)
        elif type(subject) is Several:
            # A type variable with several bounds has the members of each.
            options = (self.declared(item, name, want, asker) for item in subject.items)
            return unite(filter(None, options), subject.via)
        if found is None or type(subject) is not Instance:
            return None
        symbols_found, owner = found
        if symbols_found[0].kind == "import":
            return self._rebind(self._resolver.names.select(symbols_found, want), receiver)
        if len(symbols_found) > 1:
            symbols_found = self._meant_by(asker, symbols_found)
        seen_as = substitute(owner, self.arguments(subject)) if owner.arguments else owner
        return Named(symbols_found, receiver, seen_as if type(seen_as) is Instance else None)

    def constructor(self, instance: Instance) -> Named | None:
        for name in (*self._rules.constructors, CONSTRUCTOR):
            found = self.declared(instance, name, AS_CALLEE)
            if type(found) is Named and found.symbols[0].kind in CALLABLE_KINDS:
                return found
        return None

    def receiver(self, scope: Symbol) -> Value:
        """`self` or `this` in a type or an extension."""
        if scope.kind == "extension":
            return Variable(SELF, self.extended(scope))
        return Variable(SELF, self._resolver.own_instance(scope))

    def extended(self, extension: Symbol) -> Value:
        return self._resolver.result(extension)

    def arguments(self, instance: Instance) -> dict[str, Value]:
        """An instance's type arguments, by the names of its type's parameters."""
        if not instance.arguments:
            return {}
        names = self._lookup.detail(instance.type).generics
        return dict(zip(names, instance.arguments, strict=False))

    def lineage(self, symbol: Symbol) -> tuple[Ancestor, ...]:
        """A type and its ancestors in the order of search, in terms of its own type parameters."""
        found = self._lookup.remember((symbol, "lineage"), self._lineage, symbol)
        return found or (Instance(symbol),)

    def ancestors(self, value: Value) -> Iterator[Ancestor]:
        """A value's type and ancestors, with the value's own type arguments."""
        value = concrete(value)
        if type(value) is Library:
            yield value
        elif type(value) is Instance:
            yield value
            given = self.arguments(value)
            for ancestor in self.lineage(value.type)[1:]:
                seen = substitute(ancestor, given) if ancestor.arguments else ancestor
                if isinstance(seen, Ancestor):
                    yield seen

    def bases(self, symbol: Symbol) -> list[Ancestor]:
        """The direct bases written on one type or extension."""
        return self._lookup.remember((symbol, "bases"), self._bases, symbol) or []

    def _bases(self, symbol: Symbol) -> list[Ancestor]:
        values = (self._resolver.evaluate(symbol, e) for e in self._lookup.detail(symbol).bases)
        return [b for value in values for b in alternatives(value) if isinstance(b, Ancestor)]

    def shared_bases(self, symbol: Symbol) -> list[Ancestor]:
        """The direct bases written on any part of a type."""
        named = () if symbol.flags & LOCAL else self._lookup.members(symbol.space, symbol.name)
        parts = [s for s in named if is_type(s) and s is not symbol and s.kind == symbol.kind]
        return [base for part in (symbol, *parts) for base in self.bases(part)]

    def own(self, ancestor: Ancestor, name: str) -> list[Symbol]:
        """The members of one type alone, with those that extensions add."""
        added = self._extending(ancestor, name) if self._rules.extensions else []
        if isinstance(ancestor, Library):
            return added
        members = self._lookup.members(self._lookup.inner_space(ancestor.type), name)
        if members and ancestor.type.kind == "interface":
            # A variable may share an interface's name, and so the space of its object's members.
            members = [s for s in members if self._lookup.parent(s).kind not in VALUE_KINDS]
        return [*members, *added]

    def _meant_by(self, asker: str, symbols: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        """Of several members with one name, those that the asking file can mean."""
        if self._rules.conditional:
            symbols = tuple(self._resolver.names.in_force(symbols, asker)) or symbols
        symbols = self._imported(symbols, asker)
        is_one_file = symbols[0].file == symbols[-1].file
        return symbols if is_one_file else self._nearest_copy(symbols, asker)

    def _nearest_copy(self, symbols: tuple[Symbol, ...], asker: str) -> tuple[Symbol, ...]:
        """Separate programs in a repository may each have a type of one name and equal members."""
        chosen: dict[tuple[str, int, int], Symbol] = {}
        for symbol in symbols:
            shape = symbol.flags & DECLARATION or self._lookup.shape(symbol)
            copy = (symbol.space, symbol.key, shape)
            rival = chosen.setdefault(copy, symbol)
            if shared_depth(symbol.file, asker) > shared_depth(rival.file, asker):
                chosen[copy] = symbol
        return tuple(chosen.values())

    def _merged(self, part: Value, name: str, want: int) -> Value:
        search = self.attribute if type(part) is Space else self.declared
        return search(part, name, want)

    def _side(self, receiver: Value, name: str) -> int | None:
        """The STATIC flag of the members that a receiver means, where that matters."""
        if not self._rules.separate_statics or name == CONSTRUCTOR:
            return None
        return STATIC if type(receiver) is Class else 0

    def _search(
        self, symbol: Symbol, name: str, want: int, start: int, side: int | None = None
    ) -> _Found | None:
        best: _Found | None = None
        for at, ancestor in enumerate(self._lineage_from(symbol, start), start):
            own = self.own(ancestor, name)
            if not own or not (symbols := [s for s in own if not s.flags & EXPLICIT]):
                continue
            if side is not None and not (want == AS_TYPE and is_type(symbols[0])):
                if not (on_side := [s for s in symbols if s.flags & STATIC == side]):
                    # A module's methods may reach either side, as Ruby's `extend` has them do.
                    if symbols[0].kind != "method" or type_kind(ancestor) != "class":
                        best = best or (tuple(prefer(symbols, want)), ancestor)
                    continue
                symbols = on_side
            symbols = prefer(symbols, want)
            first = symbols[0]
            if first.kind in CALLABLE_KINDS and self._rules.overloads and name != CONSTRUCTOR:
                symbols += self._inherited_overloads(self.lineage(symbol)[at:], name)
            if not self._resolver.names.suits(first, want) or self._is_placeholder(first):
                best = best or (tuple(symbols), ancestor)
            elif best is not None and first.kind == "field" and not self._is_typed(first):
                return (*best[0], *symbols), best[1]
            else:
                return tuple(symbols), ancestor
        return best

    def _lineage_from(self, symbol: Symbol, start: int) -> Iterator[Ancestor]:
        """The bases are asked for last, as one may be named through a member of the type itself."""
        if not start:
            yield self._resolver.own_instance(symbol)
        yield from self.lineage(symbol)[start or 1 :]

    def _inherited_overloads(self, lineage: Sequence[Ancestor], name: str) -> Iterator[Symbol]:
        hides_interfaces = False
        for at, ancestor in enumerate(lineage):
            for symbol in self.own(ancestor, name):
                hides_interfaces |= bool(symbol.flags & EXPLICIT)
                is_hidden = symbol.flags & EXPLICIT or (
                    hides_interfaces and self._lookup.parent(symbol).kind == "interface"
                )
                if at and symbol.kind in CALLABLE_KINDS and not is_hidden:
                    yield symbol

    def _is_placeholder(self, symbol: Symbol) -> bool:
        """An untyped assignment to a member does not hide a base's declaration of it."""
        return bool(symbol.flags & ASSIGNED) and not self._is_typed(symbol)

    def _is_typed(self, symbol: Symbol) -> bool:
        return bool(self._lookup.detail(symbol).type)

    def _extending(self, ancestor: Ancestor, name: str) -> list[Symbol]:
        space = extension_space(self._rules.family, type_name(ancestor))
        found = []
        for member in self._lookup.members(space, name):
            extension = member if name == EXTENSIONS else self._lookup.parent(member)
            if any(same_type(t, ancestor) for t in alternatives(self.extended(extension))):
                found.append(member)
        return self._unaliased(found)

    def _unaliased(self, members: Sequence[Symbol]) -> list[Symbol]:
        """An extension may only list a function kept elsewhere, which is then one more overload."""
        found: list[Symbol] = []
        for member in members:
            listed = member.kind == "import" and self._rules.overloads
            target = self._resolver.names.select([member], AS_CALLEE) if listed else None
            found += target.symbols if type(target) is Named else [member]
        return found

    def _imported(self, symbols: tuple[Symbol, ...], asker: str) -> tuple[Symbol, ...]:
        """Of extension functions from several places, those that the asking file has in scope."""
        if len(symbols) < 2 or not self._rules.overloads or not symbols[-1].flags & RECEIVER:
            return symbols
        sees = self._resolver.names.sees
        return tuple(s for s in symbols if not s.flags & RECEIVER or sees(asker, s)) or symbols

    def _lineage(self, symbol: Symbol) -> tuple[Ancestor, ...]:
        own = self._resolver.own_instance(symbol)
        bases = self.shared_bases(symbol)
        if self._rules.extensions:
            for extension in self._extending(own, EXTENSIONS):
                renamed: dict[str, Value] = {}
                self._resolver.generics.unify(self.extended(extension), own, renamed)
                seen = (substitute(base, renamed) for base in self.bases(extension))
                bases += [base for base in seen if isinstance(base, Ancestor)]
        # A shared ancestor comes after all that derive from it, but keeps its first arguments.
        order: dict[str, Ancestor] = {}
        for ancestor in (a for base in bases for a in self.ancestors(base)):
            identity = _identity(ancestor)
            order[identity] = order.pop(identity, ancestor)
        order.pop(_identity(own), None)
        return (own, *order.values())[:_LONGEST_LINEAGE]

    def _undeclared(self, value: Value, name: str, want: int) -> Value:
        subject = concrete(value.instance if type(value) is Class else value)
        if type(subject) is Several:
            return each(subject, self.attribute, name, want)
        if type(subject) is Named and (made := self._resolver.calls.decorated(subject)):
            return self.attribute(made, name, want)
        if type(subject) is Super:
            subject = subject.instance
            outside: Value = Library(f"super.{name}")
        else:
            outside = None
        if (found := self._delegated(subject, name, want)) is not None:
            return found
        if self._rules.impls:
            is_called = subject is not None and want == AS_CALLEE
            if is_called and (found := self._resolver.impls.provided(value, subject, name, want)):
                return found
        elif self._rules.extensions:
            everywhere = extension_space(self._rules.family, ANY_TYPE)
            if subject is not None and (added := self._lookup.members(everywhere, name)):
                return doubt(Named(tuple(self._unaliased(added)), value))
        if type(subject) is Library:
            return self._resolver.library(f"{subject.name}.{name}", opaque=subject.opaque)
        if type(subject) is Instance:
            for ancestor in self.lineage(subject.type):
                if isinstance(ancestor, Library) or is_library(ancestor.type):
                    # A field that a library's base supplies can hold anything.
                    return Library(f"{full_type_name(ancestor)}.{name}", (), want == AS_VALUE)
        return outside

    def _delegated(self, subject: Value, name: str, want: int) -> Value:
        method = self._rules.delegate_method
        for _ in range(_LONGEST_DELEGATION if method else 0):
            target = self.declared(subject, method, AS_CALLEE)
            if (subject := self._resolver.calls.result(target)) is None:
                break
            if (found := self.declared(subject, name, want)) is not None:
                # A pointer implements the standard traits itself, by passing the call on.
                return doubt(found) if self._resolver.impls.is_for_library(found) else found
        return None

    def _rebind(self, found: Value, receiver: Value) -> Value:
        """A function that an alias made a member receives the object that it was found on."""
        if type(found) is Several:
            return each(found, self._rebind, receiver)
        return Named(found.symbols, receiver) if type(found) is Named else found


def type_name(value: Ancestor) -> str:
    return value.type.name if isinstance(value, Instance) else value.name.rpartition(".")[2]


def type_kind(value: Ancestor) -> str:
    return value.type.kind if isinstance(value, Instance) else ""


def full_type_name(value: Ancestor) -> str:
    return value.type.qualified if isinstance(value, Instance) else value.name


def same_type(one: Value, other: Ancestor) -> bool:
    return isinstance(one, Ancestor) and _identity(one) == _identity(other)


def _identity(value: Ancestor) -> str:
    if isinstance(value, Library) or is_library(value.type):
        return type_name(value)
    return inner_space(value.type)
