"""The project's code as one piece of work reads it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from codecairn.base.wording import listed
from codecairn.facts.files import File
from codecairn.facts.roles import is_marked_generated
from codecairn.facts.symbols import Symbol
from codecairn.facts.syntax import Node, Syntax
from codecairn.frameworks.kit.sources import Sources
from codecairn.index.graph import Graph
from codecairn.knowledge.quoting import Quoter
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.documentation import sentences_of
from codecairn.knowledge.scan.source import Source
from codecairn.knowledge.values import Entry
from codecairn.knowledge.wording import LONGEST_SUMMARY, shorten


class RouteUse(NamedTuple):
    relation: str  # "serves" or "calls"
    method: str
    path: str
    line: int


class Finding(NamedTuple):
    """A fact from outside the reading of single files, and the routes that it is about."""

    file: str
    entry: Entry | None
    routes: tuple[RouteUse, ...] = ()
    #: The definitions whose comments it tells, each as its file and qualified name.
    covers: tuple[tuple[str, str], ...] = ()
    #: It is about how the code works inside, and so is of no interest in a service's pages.
    is_inner: bool = False


class Code:
    def __init__(self, graph: Graph, syntax_of: Callable[[File], Syntax]) -> None:
        self.graph = graph
        self.sources = Sources(graph, syntax_of)
        self._others: set[str] = set()
        self._scanned: dict[str, Source] = {}

    @property
    def files_read(self) -> set[str]:
        return {*self.sources.opened, *self._others}

    def depend_on(self, path: str) -> None:
        """For a file that bears on the work without being opened."""
        self._others.add(path)

    def scanned(self, path: str) -> Source:
        if path not in self._scanned:
            source = self.sources[path]
            self._scanned[path] = Source(source.file, source.syntax)
        return self._scanned[path]

    def quoter(self, node: Node) -> Quoter:
        opened = self.sources.opened.values()
        path = next(s.path for s in opened if vars(s).get("syntax") is node.syntax)
        return self.scanned(path).quote

    def quote(self, node: Node, length: int = 120, about: str = "") -> str:
        return self.quoter(node).code(node, length, about)

    def sentences(self, symbol: Symbol) -> list[str]:
        """Of its comment."""
        return sentences_of(self.scanned(symbol.file).quote.prose(symbol.doc)) if symbol.doc else []

    def is_generated(self, path: str) -> bool:
        return is_marked_generated(self.sources[path].file.text[:2000].encode())


def entry_of(
    category: str,
    summary: str,
    detail: Iterable[str],
    confidence: float,
    files: Sequence[str],
    symbols: Sequence[str] = (),
) -> Entry:
    return Entry(
        category,
        shorten(redact(summary), LONGEST_SUMMARY),
        redact(" ".join(filter(None, detail))),
        confidence,
        "scan",
        tuple(dict.fromkeys(files)),
        tuple(dict.fromkeys(symbols)),
    )


def with_purpose(subject: str, sentences: Sequence[str]) -> tuple[str, str]:
    """A summary that ends in the first sentence, if that fits; and what is left for the detail."""
    if sentences and len(subject) + len(sentences[0]) < LONGEST_SUMMARY - 2:
        return f"{subject}: {sentences[0].rstrip('.')}", shorten(" ".join(sentences[1:3]), 260)
    return subject, shorten(" ".join(sentences[:2]), 300)


def sentence(opening: str, items: Iterable[str], limit: int, joint: str = ", ") -> str:
    """Empty without items."""
    named = list(dict.fromkeys(items))
    return f"{opening} {listed(named, limit, joint)}." if named else ""
