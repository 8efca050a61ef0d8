"""pytest: a fixture gives its value to the parameters that name it."""

from collections.abc import Iterator, Sequence

from codecairn.base.paths import folders_above, join
from codecairn.facts import expressions as op
from codecairn.facts.edges import FRAMEWORK
from codecairn.facts.spaces import file_space
from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.framework import Framework
from codecairn.resolve.conventions import Convention
from codecairn.resolve.values import (
    AS_CALLEE,
    Named,
    Space,
    Value,
    alternatives,
    doubt,
    substitute,
)

_YIELDED = ("Iterable", "Awaitable")


class PytestFixtures(Convention):
    def parameter(self, function: Symbol, name: str) -> Value:
        fixture = self._fixture(function, name) if self._takes_fixtures(function) else None
        if fixture is None:
            return None
        value = substitute(self.resolver.result(fixture), {})
        if self._yields(fixture):
            value = self.resolver.containers.unwrap(value, _YIELDED)
        return doubt(self.resolver.containers.unwrap(value, ("Awaitable",)), FRAMEWORK)

    def needs(self, function: Symbol) -> Sequence[Symbol]:
        if not self._takes_fixtures(function):
            return ()
        names = (p.name for p in self.lookup.parameters(function))
        found = (self._fixture(function, name) for name in names if name != "self")
        return [fixture for fixture in found if fixture is not None]

    def _takes_fixtures(self, function: Symbol) -> bool:
        return function.name.startswith("test") or self._is_fixture(function)

    def _is_fixture(self, function: Symbol) -> bool:
        terms = self.lookup.body(self.lookup.tables.file_of(function)).terms
        for decorator in self.lookup.detail(function).decorators:
            term = terms[decorator]
            term = terms[term.callee] if type(term) is op.Call else term
            if isinstance(term, (op.Name, op.Attr)) and term.name == "fixture":
                return True
        return False

    def _yields(self, fixture: Symbol) -> bool:
        names = {"Generator", "Iterator", "Iterable", "AsyncGenerator", "AsyncIterator"}
        options = alternatives(self.resolver.result(fixture))
        return any(getattr(getattr(o, "type", None), "name", "") in names for o in options)

    def _fixture(self, function: Symbol, name: str) -> Symbol | None:
        for found in self._candidates(function, name):
            for item in alternatives(found):
                symbol = item.symbols[-1] if type(item) is Named else function
                # A fixture that takes its own name means the one that it overrides.
                if symbol is not function and self._is_fixture(symbol):
                    return symbol
        return None

    def _candidates(self, function: Symbol, name: str) -> Iterator[Value]:
        parent = self.lookup.parent(function)
        if parent.kind == "class":
            members = self.resolver.members
            yield members.declared(members.receiver(parent), name, AS_CALLEE)
        conftests = (join(folder, "conftest.py") for folder in folders_above(function.file))
        for path in (function.file, *conftests):
            if self.lookup.exists(path):
                yield self.resolver.names.export(Space(file_space(path)), name, AS_CALLEE)


PYTEST = Framework(name="pytest", family="python", conventions=(PytestFixtures,))
