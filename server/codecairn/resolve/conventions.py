"""Where a framework's rule can give a name a meaning that the language's own rules do not.

A rule marks what it finds with `doubt(value, FRAMEWORK)`, which makes the edge `likely`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from codecairn.facts.symbols import Symbol
from codecairn.resolve.values import Value

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver


class Convention:
    #: The method names for which `result` is asked.
    methods: frozenset[str] = frozenset()

    def __init__(self, resolver: "Resolver") -> None:
        self.resolver = resolver
        self.lookup = resolver.lookup

    def member(self, value: Value, name: str, want: int) -> Value:
        """A member that no declaration gives the value."""
        return None

    def result(self, receiver: Value, method: str) -> Value:
        return None

    def parameter(self, function: Symbol, name: str) -> Value:
        """The value of a parameter that has no declared type."""
        return None

    def needs(self, function: Symbol) -> Sequence[Symbol]:
        """What the framework runs on a function's behalf."""
        return ()
