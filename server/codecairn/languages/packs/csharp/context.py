"""The state that the handlers for C# share while they read one file."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN
from codecairn.languages.walk.walker import Setup, Walker


class CSharpWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: What stands before the `?.` that is being read.
        self.subject = UNKNOWN
        #: The file's only namespace, which is kept as its package and not as a symbol.
        self.package_node: Node | None = None
