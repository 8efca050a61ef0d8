"""Turns one file's sites into edges."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec.structs import replace

from codecairn.facts import expressions as op
from codecairn.facts.edges import (
    DECLARED,
    EXACT,
    FLOWED,
    FRAMEWORK,
    INFERRED,
    LIKELY,
    OVERRIDE,
    POSSIBLE,
    READ,
    STORED,
    WRITE,
    Edge,
    Resolution,
    via_named,
)
from codecairn.facts.files import File, unpack_body
from codecairn.facts.spaces import path_of
from codecairn.facts.symbols import (
    ABSTRACT,
    BUILDS,
    CALLABLE_KINDS,
    CALLS,
    HIDDEN,
    IMPORTS,
    INHERITS,
    OVERRIDES,
    RECEIVER,
    REFERS,
    UNUSUAL,
    VALUE_KINDS,
    WORDS,
    Site,
    Symbol,
)
from codecairn.resolve.by_name import Guesses
from codecairn.resolve.conventions import Convention
from codecairn.resolve.earlier import EVERYWHERE, IMPLIED, Earlier, is_comparable
from codecairn.resolve.evaluator import Evaluator
from codecairn.resolve.fingerprints import fingerprints
from codecairn.resolve.keyed import targets_of
from codecairn.resolve.lookup import Lookup, TooDeep
from codecairn.resolve.overrides import overridden, twins
from codecairn.resolve.resolver import Resolver
from codecairn.resolve.signatures import Arguments
from codecairn.resolve.spaces import is_library, rules_of
from codecairn.resolve.tables import Tables
from codecairn.resolve.values import (
    AS_TYPE,
    AS_VALUE,
    Class,
    Instance,
    Library,
    Named,
    Several,
    Signature,
    Space,
    Value,
    Variable,
    alternatives,
    concrete,
)
from codecairn.resolve.words import Words

log = logging.getLogger(__name__)

_ONE_LINE = 20  # more edges than a line is likely to have
_IF_TOO_DEEP = suppress(TooDeep, RecursionError)
_Target = tuple[int, int, int, bool, int]  # the edge's kind, target, via, bound and access
_Outcome = tuple[list[_Target], bool]  # with whether the site's meaning is known


class Batch:
    """Resolves files against tables that do not change meanwhile, sharing what it works out."""

    def __init__(
        self, tables: Tables, conventions_for: Callable[[str], Iterable[type[Convention]]]
    ) -> None:
        """`conventions_for` gives the frameworks' rules for a family of languages."""
        self._tables = tables
        self._conventions_for = conventions_for
        self._resolvers: dict[str, Resolver] = {}

    def resolver(self, file: File) -> Resolver:
        rules = rules_of(file)
        if rules.family not in self._resolvers:
            conventions = self._conventions_for(rules.family)
            self._resolvers[rules.family] = Resolver(Lookup(self._tables), rules, conventions)
        return self._resolvers[rules.family]

    def resolve(self, file: File, old: File | None = None) -> Resolution:
        """`old` is an earlier version of the file, none of whose keys has changed since."""
        if old is not None and is_comparable(old, file):
            resolution = _Linker(self.resolver(file), file, old).link()
            if EVERYWHERE not in resolution.tangled:
                return resolution
        return _Linker(self.resolver(file), file).link()

    def edges_at(self, file: File, sites: Iterable[int]) -> list[Edge]:
        """Those of only the sites with these numbers."""
        return _Linker(self.resolver(file), file).edges_at(sites)

    def close(self) -> None:
        """Free the memory now: a resolver's parts refer to each other."""
        for resolver in self._resolvers.values():
            resolver.lookup.forget()
        self._resolvers.clear()


class _Linker:
    def __init__(self, resolver: Resolver, file: File, old: File | None = None) -> None:
        self._resolver = resolver
        self._file = file
        body = fingerprints(file).body if old else unpack_body(file.packed.body)
        resolver.lookup.begin(file, body)
        self._sites = body.sites
        self._earlier = Earlier(old, file) if old else None
        self._evaluator = resolver.evaluator(file)
        self._words = Words(resolver, self._evaluator)
        guesses = Guesses(resolver, self._evaluator)
        # A template's evaluator makes guesses of its own.
        may_guess = guesses.are_possible and type(self._evaluator) is Evaluator
        self._guesses = guesses if may_guess else None
        self._edges: list[Edge] = []
        self._unresolved: dict[str, list[int]] = {}
        self._tangled: list[int] = []
        # Most sites repeat an earlier one's expression, or at least its callee.
        self._outcomes: dict[tuple[int, int], _Outcome] = {}
        self._keys: dict[tuple[op.Key | op.Implied, int], list[Symbol]] = {}
        # For the site in hand: what it leads to, and whether its arguments had a say in that.
        self._targets: list[_Target] = []
        self._chose = False

    def link(self) -> Resolution:
        earlier, lookup = self._earlier, self._resolver.lookup
        circular, known = lookup.circular, 0
        for number, site in enumerate(self._sites):
            if earlier and (kept := earlier.of_site(number)):
                self._keep(kept[0], site.line, site.column, number)
                if not kept[1]:
                    self._unresolved.setdefault(site.name, []).append(number)
                continue
            self._site(number, site)
            if len(circular) != known:
                known = self._note_tangled(number)
        for symbol in self._file.symbols:
            if symbol.kind not in CALLABLE_KINDS and symbol.kind != "property":
                continue
            if earlier and (edges := earlier.of_symbol(symbol)) is not None:
                self._keep(edges, symbol.line, symbol.column, IMPLIED)
                continue
            with _IF_TOO_DEEP:
                self._implied(symbol)
            if len(circular) != known:
                known = self._note_tangled(IMPLIED)
        tangled = (EVERYWHERE,) if self._evaluator.was_cut else tuple(self._tangled)
        reads = lookup.take_reads(earlier.reads if earlier else b"")
        return Resolution(self._edges, self._unresolved, reads, tangled)

    def edges_at(self, numbers: Iterable[int]) -> list[Edge]:
        for number in numbers:
            self._site(number, self._sites[number])
        return self._edges

    def _keep(self, edges: Iterable[Edge], line: int, column: int, number: int) -> None:
        for edge in edges:
            is_moved = edge.line != line or edge.site != number or edge.column != column
            self._edges.append(
                replace(edge, line=line, column=column, site=number) if is_moved else edge
            )

    def _note_tangled(self, number: int) -> int:
        self._tangled.append(number)
        if self._earlier:
            self._earlier.note_tangled(number)
        return len(self._resolver.lookup.circular)

    def _site(self, number: int, site: Site) -> None:
        if site.kind in WORDS:
            self._word(number, site)
            return
        if site.kind == BUILDS:
            return
        term = self._evaluator.terms[site.expr]
        if type(term) is op.Key or type(term) is op.Implied:
            with _IF_TOO_DEEP:
                self._keyed(number, site, term)
            return
        question = (site.kind, site.expr)
        if site.kind == CALLS and (type(term) is op.Call or type(term) is op.New):
            question = (-1 if type(term) is op.Call else -2, term.callee)
        outcome = self._outcomes.get(question)
        if outcome is None:
            outcome = self._settle(site)
            if not self._chose:
                self._outcomes[question] = outcome
        targets, settled = outcome
        if not targets and self._guesses and site.kind <= REFERS:
            targets = _guessed(self._guesses, site)
            settled = settled or bool(targets)
        for kind, target, via, bound, access in targets:
            source = self._file.symbols[site.owner].id
            sure = POSSIBLE if via == OVERRIDE else LIKELY if via else EXACT
            line, column, access = site.line, site.column, access or site.access
            edge = Edge(kind, source, target, line, column, number, sure, via, bound, access)
            self._edges.append(edge)
        if not settled:
            self._unresolved.setdefault(site.name, []).append(number)

    def _settle(self, site: Site) -> _Outcome:
        self._targets, self._chose = [], False
        try:
            return self._targets, self._call(site) if site.kind == CALLS else self._use(site)
        except (TooDeep, RecursionError):
            pass
        except Exception:
            log.exception("could not resolve %s:%d", self._file.path, site.line)
        return [], site.kind != CALLS

    def _word(self, number: int, site: Site) -> None:
        try:
            meaning = self._words.meaning(site)
        except (TooDeep, RecursionError):
            return
        except Exception:
            log.exception("could not resolve %s:%d", self._file.path, site.line)
            return
        if meaning is None or meaning.target is None:
            return
        self._targets = []
        self._refer(REFERS, meaning.target)
        source, place = self._file.symbols[site.owner].id, (site.line, site.column, number)
        for kind, target, via, _, _ in self._targets:
            sure = LIKELY if via else EXACT
            self._edges.append(Edge(kind, source, target, *place, sure, via, False, meaning.access))

    def _keyed(self, number: int, site: Site, term: op.Key | op.Implied) -> None:
        source, place = self._file.symbols[site.owner].id, (site.line, site.column, number)
        via, access = via_named(term.via), term.access if type(term) is op.Key else site.access
        if (term, site.kind) not in self._keys:
            found = targets_of(self._resolver, self._evaluator, term, site.kind)
            self._keys[term, site.kind] = list(dict.fromkeys(found))
        for target in self._keys[term, site.kind]:
            if target.id != source or site.kind == CALLS:
                edge = Edge(site.kind, source, target.id, *place, LIKELY, via, False, access)
                # The name in `task.delay()` has an edge already, which tells less.
                recent = self._edges[-_ONE_LINE:]
                same = (
                    e for e in recent if (e.line, e.column, e.target) == (*place[:2], target.id)
                )
                for earlier in list(same):
                    self._edges.remove(earlier)
                self._edges.append(edge)

    def _use(self, site: Site) -> bool:
        term = self._evaluator.terms[site.expr]
        names_type = site.kind == INHERITS or type(term) is op.Typed
        if site.kind == INHERITS:
            found = self._evaluator.value(site.expr)
        elif type(term) is op.Typed:
            found = self._evaluator.find(term.type, AS_TYPE)
        elif type(term) is op.Call:
            # `Type::method` means what a call would, whatever field has the name.
            found = self._evaluator.callee(term)
        else:
            found = self._evaluator.find(site.expr, AS_VALUE)
        if found is not None and type(found) is not Library:
            self._refer(site.kind, found, names_type)
        return True

    def _refer(self, kind: int, found: Value, names_type: bool = False) -> None:
        via = found.via if type(found) is Several else DECLARED
        for item in alternatives(found):
            if type(item) is Named:
                for symbol in item.symbols:
                    if not symbol.flags & HIDDEN:
                        self._add(kind, symbol, via)
                        break
                else:
                    self._accessed(item.symbols[0], via)
            elif type(item) is Instance and names_type:
                self._add(kind, item.type, via)
            elif type(item) is Space and kind == IMPORTS:
                module = self._resolver.lookup.tables.files.get(path_of(item.key) or "")
                self._add(IMPORTS, module.symbols[0] if module else None, via)

    def _call(self, site: Site) -> bool:
        term = self._evaluator.terms[site.expr]
        if type(term) is not op.Call and type(term) is not op.New:
            return False
        callee = self._evaluator.callee(term)
        self._chose = self._resolver.rules.impls and bool(term.arguments)
        if callee is None:
            return False
        if type(callee) is Library:
            return not callee.opaque
        is_known = self._reach(callee, self._evaluator.arguments(term), DECLARED, 0)
        # Other types than those seen to flow in may come, so the call still counts by its name.
        return is_known and not (type(callee) is Several and callee.via == FLOWED)

    def _reach(self, callee: Value, given: Arguments, via: int, depth: int) -> bool:
        """Add the edges for one callee. False if its target is not known."""
        if callee is None or depth > 4:
            return False
        if type(callee) is Several:
            named = [item for item in callee.items if type(item) in (Named, Class)]
            via = max(via, callee.via, INFERRED if len(named) > 1 else DECLARED)
            return sum(self._reach(item, given, via, depth + 1) for item in callee.items) > 0
        if type(callee) is Named:
            if callee.symbols[0].kind in CALLABLE_KINDS:
                return self._function(callee, given, via)
            return self._held(callee, given, via, depth)
        if type(callee) is Class:
            made = concrete(callee.instance)
            self._chose |= self._resolver.rules.factories
            if type(made) is Instance and not self._resolver.rules.constructs:
                self._add(REFERS, made.type, via)
            elif type(made) is Instance:
                self._add(CALLS, made.type, via)
                if (constructor := self._resolver.members.constructor(made)) is not None:
                    self._function(constructor, given, via)
            return made is not None
        if type(callee) is Library:
            return not callee.opaque
        if type(callee) in (Signature, Variable) and type(concrete(callee)) is not Instance:
            # A call of a parameter or a lambda names no symbol, whatever it is called.
            return True
        return self._reach(self._resolver.calls.stand_in(callee), given, via, depth + 1)

    def _held(self, named: Named, given: Arguments, via: int, depth: int) -> bool:
        symbol = named.symbols[0]
        held = self._resolver.read(named)
        if symbol.kind not in VALUE_KINDS:
            return self._reach(held, given, via, depth + 1)
        is_made = not any(type(item) in (Named, Class) for item in alternatives(held))
        is_called = is_made and self._resolver.rules.callable_variables and not symbol.parent
        self._add(CALLS if is_called else REFERS, symbol, max(via, STORED) if is_called else via)
        self._reach(held, given, max(via, STORED), depth + 1)
        for kept in self._resolver.flows.kept_in(symbol, held) if symbol.parent else ():
            self._reach(kept, given, FLOWED, depth + 1)
        return True

    def _function(self, function: Named, given: Arguments, via: int) -> bool:
        overloads = self._resolver.overloads
        is_member = function.receiver is not None
        self._chose |= len(function.symbols) > 1 or (is_member and self._resolver.rules.overloads)
        self._chose |= overloads.is_operator(function.symbols[0])
        chosen, certain = overloads.called(function, given)
        if chosen is None:
            return True
        if self._is_polyfill(function, chosen):
            return False
        target = overloads.implementation(function, chosen)
        if self._resolver.rules.guesses_build and target is not None:
            certain = certain and not self._has_twin(target)
        if target is None:
            self._accessed(chosen, via)
        bound = self._resolver.signatures.is_bound(function, chosen)
        self._add(CALLS, target, via or (DECLARED if certain else INFERRED), bound)
        if chosen.flags & ABSTRACT and self._resolver.rules.callable_variables:
            # An object may supply the method by naming a function, which then stands in for it.
            for kept in self._resolver.flows.kept_in(chosen, None):
                if type(kept) is Named and kept.symbols[0].kind == "function":
                    self._add(CALLS, kept.symbols[0], OVERRIDE)
        return True

    def _accessed(self, accessor: Symbol, via: int) -> None:
        """An accessor that the compiler writes, as for a record, has its field as its value."""
        if accessor.kind == "method" and self._resolver.rules.separate_names:
            lookup = self._resolver.lookup
            file = lookup.tables.file_of(accessor)
            if type(term := lookup.body(file).terms[lookup.inferred(accessor)]) is op.Symbol:
                access = WRITE if lookup.parameters(accessor) else READ
                self._add(REFERS, file.symbols[term.symbol], via, access=access)

    def _is_polyfill(self, function: Named, symbol: Symbol) -> bool:
        """Whether it adds to a library's type only in other builds, whose library lacks it."""
        if not (symbol.flags & UNUSUAL and self._resolver.rules.overloads):
            return False
        if not self._resolver.signatures.is_bound(function, symbol):
            return False
        return type(function.owner) is not Instance or is_library(function.owner.type)

    def _has_twin(self, function: Symbol) -> bool:
        """Whether another branch of an `#if` defines it too."""
        named = self._resolver.lookup.members(function.space, function.name)
        here = [s for s in named if s.file == function.file and not s.flags & HIDDEN]
        return len(here) > 1 and any(s.flags & UNUSUAL for s in here)

    def _implied(self, symbol: Symbol) -> None:
        """The edges that no site shows."""
        if symbol.flags & HIDDEN:
            return
        found = [(OVERRIDES, s, DECLARED) for s in overridden(self._resolver, symbol)]
        found += [(OVERRIDES, s, INFERRED) for s in twins(self._resolver, symbol)]
        for convention in self._resolver.conventions:
            found += [(REFERS, s, FRAMEWORK) for s in convention.needs(symbol)]
        for kind, target, via in found:
            if not is_library(target):
                sure = LIKELY if via else EXACT
                place = (symbol.line, symbol.column, IMPLIED)
                self._edges.append(Edge(kind, symbol.id, target.id, *place, sure, via, False))

    def _add(
        self, kind: int, target: Symbol | None, via: int, bound: bool = False, access: int = 0
    ) -> None:
        if target is None or target.file[0] == "\0":
            return
        if via in (FLOWED, OVERRIDE):
            in_test = self._resolver.lookup.tables.files[target.file].is_test
            if (in_test and not self._file.is_test) or any(
                t[1] == target.id for t in self._targets
            ):
                return
        found = (kind, target.id, via, bound, access)
        if found not in self._targets:
            self._targets.append(found)


def _guessed(guesses: Guesses, site: Site) -> list[_Target]:
    try:
        guess = guesses.target(site)
    except (TooDeep, RecursionError):
        return []
    if guess is None:
        return []
    member, via = guess
    kind = site.kind if member.kind in CALLABLE_KINDS else REFERS
    return [(kind, member.id, via, kind == CALLS and bool(member.flags & RECEIVER), 0)]
