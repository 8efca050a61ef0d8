"""Digests of definitions that stay the same when code is reformatted, renamed or moved."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import starmap

from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN, LOCAL, Symbol
from codecairn.facts.syntax import line_starts
from codecairn.languages.comparison.reading import NO_JOIN, Join, Token, read_tokens, sound_tokens
from codecairn.languages.registry import packs

_PUNCTUATION = frozenset("{}(),;")


class Code:
    """One version of one file, ready to be compared."""

    def __init__(self, source: bytes, tokens: list[Token], symbols: Iterable[Symbol]) -> None:
        self._lines = line_starts(source)
        self._tokens = tokens
        self._joins = [token.join for token in tokens]
        self._starts = [token.start for token in tokens]
        named = (s for s in symbols if s.index and not s.flags & (HIDDEN | LOCAL))
        self._names = set(map(self._name_at, named))

    @classmethod
    def of(cls, file: File, verbatim: Iterable[Symbol] = ()) -> "Code":
        """Read a file. Below their first lines, the definitions in `verbatim` stay as written.

        That is much quicker, and serves where both versions are known to spell them alike.
        """
        source = file.text.encode()
        tokens = read_tokens(packs()[file.language], source, _bodies(source, verbatim))
        return cls(source, tokens, file.symbols)

    @classmethod
    def of_excerpt(
        cls, language: str, source: bytes, symbols: Iterable[Symbol], verbatim: Iterable[Symbol]
    ) -> "Code | None":
        """Of a text in which only these symbols are left. None if it does not parse."""
        tokens = sound_tokens(packs()[language], source, _bodies(source, verbatim))
        return None if tokens is None else cls(source, tokens, symbols)

    def texts(self, symbol: Symbol) -> list[str]:
        """The tokens of a definition. A file's top level stands for the whole file."""
        return [self._tokens[at].text for at in self._span(symbol)]

    def fingerprint(self, symbol: Symbol) -> str:
        """Of a definition with its members. Memos store this, so it is part of their format."""
        return self._digest(self._span(symbol), symbol.name)

    def own_fingerprints(self, symbols: Sequence[Symbol]) -> list[str]:
        """Of each definition, without the others that lie inside it."""
        spans = {symbol: self._span(symbol) for symbol in symbols}
        holes: dict[Symbol, list[range]] = {symbol: [] for symbol in symbols}
        around: list[Symbol] = []
        for symbol in sorted(symbols, key=lambda s: (spans[s].start, -spans[s].stop, s.index)):
            span = spans[symbol]
            while around and spans[around[-1]].stop < span.stop:
                around.pop()
            # Definitions that are made by one statement share it.
            owners = (s for s in reversed(around) if not s.index or self._name_at(s) not in span)
            if owner := next(owners, None):
                holes[owner].append(span)
            if not around or not around[-1].index or spans[around[-1]] != span:
                around.append(symbol)
        return [self._digest(self._without(spans[s], holes[s]), s.name) for s in symbols]

    def _span(self, symbol: Symbol) -> range:
        """Its lines, without any neighbours that share them, as in `enum Side { LEFT, RIGHT }`."""
        if not symbol.index:
            return range(len(self._tokens))
        lines = range(self._token_at(symbol.start_line), self._token_at(symbol.end_line + 1))
        name = self._name_at(symbol)
        if name not in lines or symbol.flags & LOCAL or self._joins[name] == NO_JOIN:
            return lines
        depth = self._tokens[name].list_depth
        last = self._reach(range(name, lines.stop), depth)
        return range(self._reach(range(name, lines.start - 1, -1), depth), last + 1)

    def _reach(self, places: range, depth: int) -> int:
        """How far a definition extends from its name, among the items of the list at `depth`.

        Items with no name in them, such as attributes, belong to it.
        """
        reached = None
        for at in places[1:]:
            join_depth = self._joins[at + (places.step < 0)][0]
            if join_depth <= depth:
                reached = at - places.step
                ends_another = places.step < 0 and self._tokens[at].text in (";", "}")
                if join_depth < depth or ends_another or self._is_separator(at, depth):
                    return reached
            if reached is not None and at in self._names:
                return reached
        return places[-1]

    def _is_separator(self, at: int, depth: int) -> bool:
        stands_alone = all(join[0] <= depth for join in self._joins[at : at + 2])
        return stands_alone and self._tokens[at].text in _PUNCTUATION

    def _without(self, span: range, holes: list[range]) -> Iterator[int]:
        at = span.start
        for hole in [*holes, range(span.stop, span.stop)]:
            # The comma between two members comes and goes with them.
            if hole.start != at + 1 or self._tokens[at].text not in (",", ";"):
                yield from range(at, hole.start)
            at = max(at, hole.stop)

    def _digest(self, places: Iterable[int], own_name: str) -> str:
        words: list[str] = []
        joins: list[Join] = []
        previous = -1
        for at in places:
            if words:
                joins.append(min(self._joins[previous + 1 : at + 1]))
            text = self._tokens[at].text
            words.append("" if text == own_name else text)
            previous = at
        return blake2b("\0".join([*words, *_shape(joins)]).encode(), digest_size=12).hexdigest()

    def _name_at(self, symbol: Symbol) -> int:
        """The token in which its name starts."""
        return self._token_at(symbol.line, symbol.column + 1) - 1

    def _token_at(self, line: int, column: int = 0) -> int:
        return bisect_left(self._starts, self._lines[min(line, len(self._lines)) - 1] + column)


def _bodies(source: bytes, symbols: Iterable[Symbol]) -> list[range]:
    """The bytes below each one's first line, in order."""
    starts = line_starts(source)
    return [*starmap(range, sorted((starts[s.line], starts[s.end_line]) for s in symbols))]


def _shape(joins: list[Join]) -> Iterator[str]:
    """The nodes that close and open between each two tokens, however deep the whole lies."""
    # The outermost node may be the one around the definition, whose type depends on its place.
    open_nodes = [min(joins, default=NO_JOIN)[0]]
    for depth, kind in joins:
        closed = 0
        while open_nodes[-1] > depth:
            open_nodes.pop()
            closed += 1
        if open_nodes[-1] < depth:
            open_nodes.append(depth)
            yield f"{closed} {kind}"
        else:
            yield str(closed)
