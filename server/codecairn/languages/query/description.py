"""The walker for a language that is described by a query.

It follows scopes and imports, and types only where they are written or constructed. A call on
any other receiver stays unresolved. docs/adding-a-language.md lists the captures.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Generic, TypeVar

from tree_sitter import Node

from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import Facts, Symbol
from codecairn.languages.query import definitions, references, spelling
from codecairn.languages.query.context import QueryWalker, Reading, Setup
from codecairn.languages.query.marks import DEEPEST_SYNTAX, Mark, find_marks, is_too_deep
from codecairn.languages.rules import Rules

_QUERIES: Final = Path(__file__).parent.with_name("packs") / "queries"
_DOT: Final = re.compile(r"\s*[?!]?\.\s*")

W = TypeVar("W", bound=QueryWalker)


@dataclass(frozen=True, kw_only=True, eq=False)
class Description(Generic[W]):
    """What packs/queries/GRAMMAR.scm cannot say about a language."""

    #: `QueryWalker`, or a subclass that adds the state which the pack's functions share.
    context: type[W]
    #: What stands between the names of a path.
    separator: re.Pattern[str] = _DOT
    self_words: tuple[str, ...] = ()
    super_words: tuple[str, ...] = ()
    line_comment: bytes = b"//"
    block_comment: tuple[bytes, bytes] | None = (b"/*", b"*/")
    #: Node types that the grammar sets beside the start of a chain such as `a.b().c`.
    suffixes: tuple[str, ...] = ()
    #: The query marks every `@parameter` and `@argument`, so calls can be checked against them.
    counts_arguments: bool = False
    #: Neighbouring definitions with one name and count of parameters are clauses of one function.
    merges_clauses: bool = False
    #: A nested definition can be used above the place where it is written.
    hoists: bool = False
    #: So can a variable.
    hoists_locals: bool = False
    #: A closure sees variables that its enclosing function binds later.
    late_binding: bool = False
    #: A module is a type as well, which can be inherited from and named as a receiver.
    modules_are_types: bool = False

    # A pack may replace any of these functions. Its own usually calls the default.
    read_package: Callable[[W, Mark], None] = references.read_package
    read_scope: Callable[[W, Mark], Reading] = references.read_scope
    read_reference: Callable[[W, Mark], Reading] = references.read_reference
    read_import: Callable[[W, Mark], Reading] = references.read_import
    read_definition: Callable[[W, Mark], Reading] = definitions.read_definition
    target_of: Callable[[W, Mark, Node], Expr] = references.target_of
    imported_by: Callable[[W, str], Expr] = references.imported_by
    held_by: Callable[[W, Mark], Expr] = references.held_by
    name_of: Callable[[W, Mark], str] = definitions.name_of
    is_private: Callable[[W, Mark], bool] = definitions.is_private
    parent_of: Callable[[W, Mark], Symbol | None] = definitions.parent_of
    first_name: Callable[[W, str], Expr] = spelling.first_name
    dotted: Callable[[W, str], Expr] = spelling.dotted
    type_of: Callable[[W, Node | None], Expr] = spelling.type_of
    doc_for: Callable[[W, Node], str] = spelling.doc_for

    def walk(self, grammar: str, source: bytes, rules: Rules, root: Node) -> Facts:
        w = self.context(Setup(self, source, rules))
        readers: dict[str, Callable[[W, Mark], Reading | None]] = {
            "skip": lambda w, mark: None,
            "argument": lambda w, mark: iter(mark.children),
            "parameter": references.read_local,
            "local": references.read_local,
            "package": self.read_package,
            "scope": self.read_scope,
            "reference": self.read_reference,
            "import": self.read_import,
            "definition": self.read_definition,
        }
        waiting: list[Reading] = [
            iter(find_marks(grammar, _QUERIES / f"{grammar}.scm", root, self.suffixes))
        ]
        while waiting:
            if (mark := next(waiting[-1], None)) is None:
                waiting.pop()
            elif (reading := readers[mark.role](w, mark)) is not None:
                waiting.append(reading)
        if is_too_deep(root):
            w.problem = f"nested more than {DEEPEST_SYNTAX} deep"
        return w.finish()
