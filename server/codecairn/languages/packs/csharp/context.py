"""The state that the handlers for C# share while they read one file."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.symbols import Parameter
from codecairn.languages.packs.c.preprocessor import marks_in, with_marks
from codecairn.languages.walk.walker import Setup, Walker


class CSharpWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: What stands before the `?.` that is being read.
        self.subject = UNKNOWN
        #: The file's only namespace, which is kept as its package and not as a symbol.
        self.package_node: Node | None = None
        #: The source with marks for the branches of `#if`, and where those are.
        self.marked = with_marks(self.source) if b"#if" in self.source else self.source
        self.marks = marks_in(self.marked)
        #: The receiver of the `extension` block that is being read.
        self.extended: Parameter | None = None
