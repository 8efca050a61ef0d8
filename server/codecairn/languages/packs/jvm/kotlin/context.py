"""The state that the handlers for Kotlin share while they read one file."""

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.walk.walker import Setup, Walker


class KotlinWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: The implicit receivers besides the enclosing classes, the innermost last.
        self.receivers: list[Expr] = []
        #: What `this` means, where a lambda or an extension has changed that.
        self.current = UNKNOWN
        #: What each imported name stands for.
        self.imported: dict[str, Expr] = {}
        #: The casts of the condition that was read last.
        self.proven: dict[str, Expr] = {}
        #: The members of a companion object are kept as static members of its class.
        self.static = 0
