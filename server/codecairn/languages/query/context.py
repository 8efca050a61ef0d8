"""The state that the readers of a query's marks share while they read one file."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import Symbol
from codecairn.languages.query.marks import Mark
from codecairn.languages.rules import Rules
from codecairn.languages.walk.builder import Builder

if TYPE_CHECKING:
    from codecairn.languages.query.description import Description

#: A reader yields the marks inside its own, and goes on when each of them has been read.
Reading = Iterator[Mark]


class Setup(NamedTuple):
    language: "Description[Any]"
    source: bytes
    rules: Rules


class Result(NamedTuple):
    """The value of a call or an import, and the byte at which it ends."""

    end: int
    value: Expr


class Clause(NamedTuple):
    """What the clauses of one function have in common."""

    parent: int
    name: str
    parameter_count: int


class QueryWalker(Builder):
    def __init__(self, setup: Setup) -> None:
        self.language = language = setup.language
        super().__init__(setup.source, setup.rules, language.hoists, language.late_binding)
        #: The longest call or import read so far that starts at each byte.
        self.results: dict[int, Result] = {}
        #: The first symbol of each qualified name.
        self.named: dict[str, Symbol] = {}
        #: The names that imports have bound.
        self.aliases: set[str] = set()
        #: The nodes that have an import's site already.
        self.imported: set[int] = set()
        #: The definition that was read last, which the next may be a further clause of.
        self.last_clause: Clause | None = None
        self.last_symbol = self.symbols[0]

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")
