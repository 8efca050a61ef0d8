"""The state that the handlers for TypeScript and JavaScript share while they read one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.walk.walker import Setup, Walker


class Guard(NamedTuple):
    variable: str
    call: Expr


class ScriptWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.is_typed = self.grammar != "javascript"
        self.has_jsdoc = not self.is_typed and b"/**" in self.source
        self.type_depth = 0
        #: Whether the compiler checks that an object literal here has all that is wanted of it.
        self.checks_literals = self.is_typed and b"@ts-nocheck" not in self.source
        #: A comment such as `@ts-ignore` may turn that check off in places.
        self.has_waivers = b"@ts-" in self.source
        #: The calls that may be type guards, by their nodes.
        self.guards: dict[int, Guard] = {}
        #: The first symbol of each name, by its parent's index.
        self.defined: dict[tuple[int, str], Symbol] = {}
        #: The names of the variables and properties that lead to an object literal, by its node.
        self.paths: dict[int, str] = {}
        #: By an object literal's node, what `this` is in its methods, where not that object.
        self.this_of: dict[int, Expr] = {}
        #: The entries of those literals, once they are read.
        self.entries: dict[int, dict[str, Expr]] = {}
        #: The nodes of the names of local variables that are to be symbols.
        self.exposed: set[int] = set()
        #: The flags of a declaration that is not exported.
        self.unexported = facts.PRIVATE
        #: The top-level names that are in scope, as opposed to merely exported.
        self.in_scope: set[str] = set()

    @contextmanager
    def unchecked(self) -> Iterator[None]:
        outer, self.checks_literals = self.checks_literals, False
        yield
        self.checks_literals = outer
