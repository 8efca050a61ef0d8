"""Reads code that lies in pieces within a file, as a notebook's cells do."""

from bisect import bisect_right

from codecairn.facts.symbols import HIDDEN, Facts
from codecairn.facts.syntax import line_starts
from codecairn.languages.pack import Pack
from codecairn.languages.parsing import errors_in, parse


class Translation:
    """A program put together from pieces of a file, in their order, and text between them."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self._code = bytearray()
        #: Of each piece: where it starts in the program, and where in the file and how long it is.
        self._starts = [0]
        self._origins = [(0, 0)]

    def copy(self, start: int, end: int) -> None:
        self._starts.append(len(self._code))
        self._origins.append((start, end - start))
        self._code += self.source[start:end]

    def add(self, text: bytes) -> None:
        self._code += text

    def facts(self, host: Pack) -> Facts:
        """At the file's positions. Added text has no sites, and what it defines is hidden."""
        code, grammar = bytes(self._code), host.grammar or host.name
        tree = parse(grammar, code)
        facts = host.walker(grammar, code, host.rules, tree.root_node)
        before, after = line_starts(code), line_starts(self.source)

        def place(line: int, column: int) -> tuple[int, int, bool]:
            offset = before[line - 1] + column
            piece = bisect_right(self._starts, offset) - 1
            (origin, length), into = self._origins[piece], offset - self._starts[piece]
            at = origin + min(into, max(length - 1, 0))
            line = bisect_right(after, at)
            return line, at - after[line - 1], into < length

        symbols = facts.head.symbols
        symbols[0].end_line = len(after) - 1
        for symbol in symbols[1:]:
            last = before[symbol.end_line] - before[symbol.end_line - 1] - 2
            symbol.line, symbol.column, is_written = place(symbol.line, symbol.column)
            symbol.start_line = min(symbol.line, place(symbol.start_line, 0)[0])
            symbol.end_line = max(symbol.line, place(symbol.end_line, max(last, 0))[0])
            symbol.flags |= 0 if is_written else HIDDEN
        sites, facts.body.sites = facts.body.sites, []
        for site in sites:
            site.line, site.column, is_written = place(site.line, site.column)
            site.owner = 0 if symbols[site.owner].flags & HIDDEN else site.owner
            facts.body.sites += [site] * is_written
        if errors := errors_in(tree):
            row, column = errors[0].start_point
            facts.head.errors = len(errors)
            facts.head.problem = f"syntax error near line {place(row + 1, column)[0]}"
        return facts
