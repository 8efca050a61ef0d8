"""What reaches an untyped parameter or field: the values that the project passes and assigns.

Such a value is a `Variable` that names its `holder`. It is looked into only when something is
asked of it. The work is bounded: `Givers` offers a few files for each name, the arguments there
are evaluated with one step less of `Lookup.reach`, and a search follows only so many holders.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from codecairn.base.words import split_words
from codecairn.facts import expressions as op
from codecairn.facts.arguments import misfit, parameter_for
from codecairn.facts.edges import FLOWED
from codecairn.facts.flows import assigning
from codecairn.facts.symbols import CALLABLE_KINDS, LOCAL, RECEIVER, Parameter, Symbol, is_type
from codecairn.resolve.evaluator import Evaluator
from codecairn.resolve.spaces import is_library
from codecairn.resolve.values import (
    AS_VALUE,
    Class,
    Instance,
    Library,
    Named,
    Record,
    Space,
    Value,
    Variable,
    alternatives,
    concrete,
    is_passed,
    passed,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

_MOST_HOLDERS = 32
_MOST_VALUES = 64
_MOST_PLACES = 64


class _Place(Struct, gc=False):
    """A call or an assignment, with what it calls or whose field it sets."""

    file: str
    term: op.Term
    subject: Value


class _Given(Struct, gc=False):
    values: list[Value]
    #: From calls that only have the name and fit the parameters, as their receiver is not known.
    guesses: list[Value]


class Flows:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup

    def expand(self, value: Value) -> Value:
        """The value, with what reaches its untyped parameters and fields in their place."""
        options = alternatives(value)
        if not any(map(is_passed, options)):
            return value
        return unite(self._options(options), FLOWED)

    def member(self, value: Value, name: str, want: int, asker: str) -> Value:
        return self._resolver.mixins.of_passed(
            self._options(alternatives(value)), name, want, asker
        )

    def kept_in(self, member: Symbol, held: Value) -> list[Value]:
        """What may be called through an abstract method, or a field that holds `held`."""
        options = [v for v in alternatives(held) if is_passed(v)]
        options.append(passed(member))
        found = self._options(dict.fromkeys(options))
        return [value for value in found if type(value) in (Named, Class)]

    def _options(self, values: Iterable[Value]) -> list[Value]:
        found: list[Value] = []
        for value in values:
            if type(value) is not Variable or value.holder is None:
                found.append(value)
            elif reach := self._lookup.reach():
                question = (value, reach)
                found += self._lookup.remember(question, self._reaching, value, reach=reach) or ()
        return found

    def _reaching(self, start: Variable) -> list[Value]:
        if found := self._search(start, False):
            return found
        # Among guesses, a class that is called as the parameter is rules out the others.
        found, word = self._search(start, True), split_words(start.name)[-1]
        named = [v for v in found if type(v) is Instance and v.type.name.lower().endswith(word)]
        return [*named] or found

    def _search(self, start: Variable, guesses: bool) -> list[Value]:
        """A value that is only handed on, through any number of holders, costs no reach."""
        holders, found = [start], dict[Value, None]()
        for holder in holders:
            given = self._lookup.remember_apart(holder, self._given, holder, cost=1)
            for value in () if given is None else given.values + given.guesses * guesses:
                if type(value) is not Variable:
                    found[value] = None
                elif value not in holders and len(holders) < _MOST_HOLDERS:
                    holders.append(value)
            if len(found) >= _MOST_VALUES:
                break
        return list(found)[:_MOST_VALUES]

    def _given(self, variable: Variable) -> _Given:
        given, holder = _Given([], []), variable.holder
        assert holder is not None
        if parameter := variable.name.partition(".")[2]:
            found = self._arguments(holder, parameter)
        else:
            found = self._assigned(holder)
        evaluators: dict[str, Evaluator] = {}
        for _, (path, expr, is_sure) in zip(range(_MOST_PLACES), found, strict=False):
            if path not in evaluators:
                evaluators[path] = self._resolver.evaluator(self._lookup.tables.files[path])
            values = given.values if is_sure else given.guesses
            for option in alternatives(evaluators[path].value(expr)):
                if (value := _worth_following(option)) is not None and value not in values:
                    values.append(value)
        return given

    def _arguments(self, function: Symbol, name: str) -> Iterator[tuple[str, op.Expr, bool]]:
        """What calls give for one parameter, and whether each surely calls this function."""
        owner = self._lookup.parent(function)
        rules = self._resolver.rules
        constructs = rules.is_constructor(function)
        names = self._constructing(function, owner) if constructs else [function.name]
        if function.flags & LOCAL and owner.kind in CALLABLE_KINDS:
            names.append(owner.name)  # as in `register("a")(handler)`
        every = self._lookup.parameters(function)
        shapes: dict[object, list[int]] = {}
        for place in (p for called in names for p in self._places(called, function.file)):
            call = place.term
            if type(call) is not op.Call and type(call) is not op.New:
                continue
            callee = None
            for option in alternatives(place.subject):
                if callee := self._reached(option, function, owner):
                    break
            if callee is not None:
                parameters = self._resolver.signatures.parameters(callee, function)
            elif constructs or function.kind != "method" or place.subject is not None:
                continue
            else:
                parameters = every[1:] if function.flags & RECEIVER else every
            # Most calls of a function have one of a few shapes.
            shape = (len(parameters), len(call.arguments), call.keywords)
            if shape not in shapes:
                shapes[shape] = _positions(name, parameters, len(call.arguments), call.keywords)
            for position in shapes[shape]:
                expr = call.arguments[position]
                if call.keywords and call.keywords[position] == "**":
                    named = self._lookup.body(self._lookup.tables.files[place.file]).terms[expr]
                    if type(named) is not op.Record or name not in named.names:
                        continue
                    expr = named.values[named.names.index(name)]
                yield place.file, expr, callee is not None

    def _constructing(self, constructor: Symbol, owner: Symbol) -> list[str]:
        """The classes whose name may run a constructor: its own, its bases and its heirs."""
        members = self._resolver.members
        if not is_type(owner):
            return []
        bases = [a.type for a in members.lineage(owner) if type(a) is Instance]
        heirs = [
            heir
            for heir in self._resolver.mixins.heirs(owner)
            if (own := members.constructor(Instance(heir))) and constructor in own.symbols
        ]
        return list(dict.fromkeys(s.name for s in (*bases, *heirs) if not is_library(s)))

    def _reached(self, callee: Value, function: Symbol, owner: Symbol) -> Named | None:
        """The callee, if it is this function or one that it overrides."""
        receiver = callee
        if type(callee) is Class and type(made := concrete(callee.instance)) is Instance:
            callee = self._resolver.members.constructor(made)
        elif type(callee) is Named:
            receiver = callee.receiver
        if type(callee) is not Named:
            return None
        if function in callee.symbols:
            return callee
        subject = receiver.instance if type(receiver) is Class else receiver
        # A class that is named is no subclass, whereas an object or `self` may be of one.
        may_vary = type(subject) is Variable or type(receiver) is Instance
        overrides = may_vary and callee.symbols[0].name == function.name and is_type(owner)
        return callee if overrides and self._derives(Instance(owner), subject) else None

    def _assigned(self, holder: Symbol) -> Iterator[tuple[str, op.Expr, bool]]:
        owner = self._lookup.parent(holder)
        names = [holder.name, owner.name] if owner.kind == "struct" else [holder.name]
        for place in (p for name in names for p in self._places(assigning(name), holder.file)):
            if type(place.term) is not op.Assign or not self._names(place, holder, owner):
                continue
            for subject in alternatives(place.subject):
                if type(subject) is Named:
                    is_it = holder in subject.symbols
                else:
                    subject = subject.instance if type(subject) is Class else subject
                    is_it = is_type(owner) and self._derives(subject, Instance(owner))
                if is_it:
                    yield place.file, place.term.value, True
                    break

    def _names(self, place: _Place, field: Symbol, owner: Symbol) -> bool:
        """Whether an assignment is to a field of this name, or to the one at its position."""
        files = self._lookup.tables.files
        assert type(place.term) is op.Assign
        target = self._lookup.body(files[place.file]).terms[place.term.target]
        if type(target) is not op.Part:
            return type(target) is not op.Attr or target.name == field.name
        fields = self._lookup.body(files[owner.file]).terms[self._lookup.inferred(owner)]
        return type(fields) is op.Record and fields.names[target.position :][:1] == (field.name,)

    def _derives(self, heir: Value, base: Value) -> bool:
        heir, base, space = concrete(heir), concrete(base), self._lookup.inner_space
        if type(heir) is not Instance or type(base) is not Instance:
            return False
        if space(heir.type) == (wanted := space(base.type)):
            return True
        question = (heir.type, "spaces")
        return wanted in (self._lookup.remember(question, self._spaces_above, heir.type) or ())

    def _spaces_above(self, heir: Symbol) -> set[str]:
        lineage = self._resolver.members.lineage(heir)
        return {self._lookup.inner_space(a.type) for a in lineage if type(a) is Instance}

    def _places(self, name: str, near: str) -> Iterator[_Place]:
        lookup = self._lookup
        for path in lookup.givers(self._resolver.rules.family, name, near):
            yield from lookup.remember_apart((name, path), self._read, name, path, cost=0) or ()

    def _read(self, name: str, path: str) -> list[_Place]:
        evaluator = self._resolver.evaluator(self._lookup.tables.files[path])
        places = []
        for expr in self._lookup.given(path, name):
            term = evaluator.terms[expr]
            if type(term) is op.Assign:
                places.append(_Place(path, term, self._assignee(evaluator, term.target)))
            elif type(term) is op.Call or type(term) is op.New:
                callee = evaluator.callee(term)
                if type(callee) is Named and callee.symbols[0].kind not in CALLABLE_KINDS:
                    callee = self._resolver.read(callee)
                if type(callee) is not Named and type(callee) is not Class:
                    callee = self._resolver.calls.stand_in(callee) or callee
                is_method = isinstance(evaluator.terms[term.callee], op.Attr)
                if callee is not None or is_method:
                    places.append(_Place(path, term, callee))
        return places

    def _assignee(self, evaluator: Evaluator, target: op.Expr) -> Value:
        term = evaluator.terms[target]
        if type(term) is op.Part:
            return evaluator.value(term.sequence)
        if type(term) is op.Attr and type(owner := evaluator.value(term.owner)) is not Space:
            return self.expand(owner)
        return evaluator.find(target, AS_VALUE)


def _positions(
    name: str, parameters: Sequence[Parameter], count: int, keywords: Sequence[str]
) -> list[int]:
    """Those of a call's arguments that are for one parameter, or are spread and may hold it."""
    if misfit(parameters, count, keywords):
        return []
    return [
        at
        for at in range(count)
        if (keywords and keywords[at] == "**")
        or ((taker := parameter_for(parameters, at, keywords)) and taker.name == name)
    ]


def _worth_following(value: Value) -> Value:
    """Only what can lead to the project's own symbols."""
    if type(value) is Variable:
        return value if value.holder else _worth_following(value.bound)
    if type(value) is Class:
        return Class(made) if (made := _worth_following(value.instance)) else None
    if type(value) is Library or (type(value) is Instance and is_library(value.type)):
        held = (item for argument in value.arguments for item in alternatives(argument))
        return value if any(map(_worth_following, held)) else None
    return value if type(value) in (Instance, Named, Record, Space) else None
