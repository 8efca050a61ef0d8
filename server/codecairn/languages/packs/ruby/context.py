"""The state that the handlers for Ruby share while they read one file."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.walk.walker import Setup, Walker


class RubyWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: What `self` is.
        self.itself = UNKNOWN
        #: The fields defined so far, by their class's index, their name and their side.
        self.fields: dict[tuple[int, str, int], Symbol] = {}
        #: STATIC where `def` defines a method of the class itself.
        self.side = 0
        #: Inside a block: what `self` is, if the method that takes the block changes it.
        self.lent = UNKNOWN
        #: The name of the innermost method's block parameter.
        self.block_name = ""
        #: The names that a constant lists, and those that a block's parameter goes through.
        self.lists: dict[str, list[str]] = {}
        self.looping: dict[str, list[str]] = {}
        #: What attribute writers set: the class, the name's node, the field, its side, the value.
        self.written: list[tuple[Symbol | None, Node, str, int, Expr]] = []
        #: By a macro's index, the methods that it makes.
        self.made: dict[int, dict[str, Expr]] = {}
        #: By the row of a `<<`, where the last heredoc that was read for that row ends.
        self.heredoc_ends: dict[int, int] = {}
