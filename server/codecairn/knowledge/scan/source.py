"""One file as the scanner sees it: its syntax tree, its symbols and its language's conventions."""

import re

from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, LOCAL, PRIVATE, Symbol
from codecairn.facts.syntax import Node, Syntax
from codecairn.knowledge.quoting import Quoter
from codecairn.knowledge.values import Entry
from codecairn.knowledge.wording import LONGEST_SUMMARY, shorten
from codecairn.languages.conventions import Conventions
from codecairn.languages.registry import packs


class Source:
    def __init__(self, file: File, syntax: Syntax) -> None:
        self.file = file
        self.syntax = syntax
        self.conventions = conventions_of(file)
        #: The only way for the file's text into an entry.
        self.quote = Quoter(syntax, self.conventions.has_lifetimes)
        self._definitions = [s for s in file.symbols[1:] if not s.flags & HIDDEN]

    @property
    def lacks_tree(self) -> bool:
        """Whether its parser failed or ran out of time."""
        has_code = packs()[self.file.language].parsed and bool(self._definitions)
        return has_code and not self.syntax.root.children

    def owner(self, node: Node) -> Symbol:
        """The innermost function around a node, else the innermost definition, else the file."""
        line = node.line
        around = [s for s in self._definitions if s.spans(line)]
        return min(
            list(filter(runs_code, around)) or around,
            key=lambda s: (s.end_line - s.start_line, -s.index),
            default=self.file.symbols[0],
        )

    def is_public(self, symbol: Symbol) -> bool:
        if symbol.flags & (HIDDEN | LOCAL | PRIVATE) or re.match(r"[_#](?!_\w+__$)", symbol.name):
            return False
        if self.conventions.public_name:
            return re.match(self.conventions.public_name, symbol.name) is not None
        if re.search(r"\b(?:private|protected)\b", symbol.signature.partition(symbol.name)[0]):
            return False
        parent = self.file.symbols[symbol.parent]
        if self.conventions.public_keyword and parent.kind not in ("trait", "enum"):
            return symbol.signature.startswith(self.conventions.public_keyword)
        return symbol.parent <= 0 or bool(parent.flags & HIDDEN) or self.is_public(parent)

    def entry(
        self, category: str, summary: str, detail: str, confidence: float, symbol: Symbol
    ) -> Entry:
        names = (symbol.qualified,) if symbol.index else ()
        summary, detail = (
            shorten(self.quote.prose(summary), LONGEST_SUMMARY),
            self.quote.prose(detail),
        )
        return Entry(category, summary, detail, confidence, "scan", (self.file.path,), names)


def conventions_of(file: File) -> Conventions:
    return packs()[file.language].conventions


def runs_code(symbol: Symbol) -> bool:
    """A property on one line is a field."""
    has_body = symbol.kind == "property" and symbol.start_line != symbol.end_line
    return has_body or symbol.kind in CALLABLE_KINDS
