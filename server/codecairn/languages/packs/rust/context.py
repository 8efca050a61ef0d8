"""The state that the handlers for Rust share while they read one file."""

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.languages.walk.walker import Setup, Walker


class RustWalker(Walker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        #: The inline modules around this place.
        self.modules: list[str] = []
        #: The original names of what was imported or declared under another.
        self.renamed: dict[str, str] = {}
        #: The types that are written here and need no search: `Self`, `T`, `Self::Item`.
        self.types: dict[str, Expr] = {}
        #: The macros defined so far in this file.
        self.macros: dict[str, Expr] = {}
        #: The trait that the innermost `impl` is of.
        self.trait = UNKNOWN
        #: What `_` stands for in the type being read.
        self.hole = UNKNOWN
        #: What each `break` of the innermost loop gives.
        self.breaks: list[Expr] | None = None
        #: Inside a macro's own rules, where items are patterns for definitions and not definitions.
        self.in_template = False
        #: How many macros' arguments are around this place.
        self.macro_depth = 0
        #: The copy of the source in which those arguments are parsed, made when first needed.
        self.patched: bytearray | None = None
        #: UNUSUAL inside an item that a default build leaves out.
        self.flags = 0
        #: The type after `for` in the innermost `impl`.
        self.implemented: Node | None = None
