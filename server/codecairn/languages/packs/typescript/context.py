"""The state that the handlers for TypeScript and JavaScript share while they read one file."""

from codecairn.facts import symbols as facts
from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.walk.walker import Setup, Walker


class ScriptWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.is_typed = self.grammar != "javascript"
        self.has_jsdoc = not self.is_typed and b"/**" in self.source
        #: Calls that may be type guards, by node: the variable passed, and the call.
        self.guards: dict[int, tuple[str, Expr]] = {}
        #: The first symbol of each name, by its parent's index.
        self.defined: dict[tuple[int, str], Symbol] = {}
        #: The names of the variables and properties that lead to an object literal, by its node.
        self.paths: dict[int, str] = {}
        #: The flags of a declaration that is not exported.
        self.unexported = facts.PRIVATE
        #: The top-level names that are in scope, as opposed to merely exported.
        self.in_scope: set[str] = set()
