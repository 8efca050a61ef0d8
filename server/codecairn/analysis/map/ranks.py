"""How central each definition is, and which files each file depends on."""

import math
from collections import Counter
from collections.abc import Iterator

from codecairn.analysis.derived import Derived
from codecairn.analysis.roles import in_test_module, role_of_file
from codecairn.base.cancellation import checkpoint
from codecairn.base.paths import folder_of
from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN, OVERRIDES, Symbol, is_type
from codecairn.index.graph import Graph

_DAMPING = 0.6
_ROUNDS = 10
#: Ranks are kept until this share of the files has changed, as an edit hardly moves them.
_STALE_SHARE = 0.1
_PRIVATE = 0.4


class Ranks(Derived):
    """PageRank over outermost definitions: a type stands for its members, wherever they are."""

    def __init__(self, graph: Graph) -> None:
        self._changed: set[str] = set()
        self._dependencies: dict[str, Counter[str]] = {}
        files = [file for _, file in sorted(graph.files.items()) if not role_of_file(file)]
        heads = {s.id: head for file in files for s, head in _with_heads(graph, file)}
        self._lines: Counter[int] = Counter()
        uses: Counter[int] = Counter()
        for symbol_id, head in heads.items():
            symbol = graph.symbol(symbol_id)
            uses[head.id] += graph.count_incoming(symbol)
            if (
                symbol is head
                or graph.files[symbol.file].symbols[symbol.parent].kind == "extension"
            ):
                self._lines[head.id] += _length(symbol)
        links: dict[int, set[int]] = {}
        for file in files:
            checkpoint()
            for edge in file.resolution.edges:
                if edge.target in heads and heads[edge.target] is not heads[edge.source]:
                    links.setdefault(heads[edge.source].id, set()).add(heads[edge.target].id)
        # Use by tests and examples counts here: it shows what a library's users meet.
        self._ranks = _page_rank(
            {node: math.sqrt(1 + count) for node, count in uses.items()}, links
        )

    def update(self, graph: Graph, paths: set[str]) -> bool:
        for path in paths:
            self._dependencies.pop(path, None)
        self._changed |= paths
        return len(self._changed) <= _STALE_SHARE * len(graph.files)

    def centrality(self, graph: Graph, symbol: Symbol) -> float:
        """Rank alone would put small helpers first, so size has a say too."""
        rank = self._ranks.get(symbol.id) or (1 - _DAMPING) * math.sqrt(
            1 + graph.count_incoming(symbol)
        )
        score = rank**0.7 * math.pow(self._lines.get(symbol.id) or _length(symbol), 0.4)
        return float(score * _PRIVATE if symbol.name.startswith("_") else score)

    def dependencies(self, graph: Graph, file: File) -> Counter[str]:
        """By path, how many of that file's definitions this one uses. Never out of date."""
        if file.path not in self._dependencies:
            targets = {edge.target for edge in file.resolution.edges if edge.kind != OVERRIDES}
            self._dependencies[file.path] = Counter(graph.symbol(t).file for t in targets)
        return self._dependencies[file.path]


def outermost(file: File) -> list[Symbol]:
    """The visible definitions that only namespaces surround."""
    open_ones = {0}
    found = []
    for symbol in file.symbols[1:]:
        if symbol.parent in open_ones:
            if in_test_module(symbol):
                continue
            if symbol.kind == "module" and not is_type(symbol):
                open_ones.add(symbol.index)
            elif not symbol.flags & HIDDEN:
                found.append(symbol)
    return found


def _with_heads(graph: Graph, file: File) -> Iterator[tuple[Symbol, Symbol]]:
    """Each symbol, with the outermost definition that it is part of."""
    outer = {symbol.index for symbol in outermost(file)}
    heads: list[Symbol] = []
    for symbol in file.symbols:
        if symbol.index in outer or not symbol.index:
            heads.append(symbol)
        else:
            extended = _extended(graph, symbol) if symbol.kind == "extension" else None
            heads.append(extended or heads[symbol.parent])
        yield symbol, heads[-1]


def _extended(graph: Graph, extension: Symbol) -> Symbol | None:
    folder = folder_of(extension.file)
    near = [s for s in graph.named(extension.name) if is_type(s) and folder_of(s.file) == folder]
    return min(near, key=lambda s: (s.file != extension.file, s.file), default=None)


def _length(symbol: Symbol) -> int:
    return symbol.end_line - symbol.start_line + 1


def _page_rank(seeds: dict[int, float], links: dict[int, set[int]]) -> dict[int, float]:
    ranks = seeds
    for _ in range(_ROUNDS):
        following = {node: (1 - _DAMPING) * seed for node, seed in seeds.items()}
        for source, targets in links.items():
            # What calls one thing does not hand it all its rank, or chains of wrappers would win.
            share = _DAMPING * ranks[source] / (len(targets) + 1)
            for target in targets:
                following[target] += share
        ranks = following
    return ranks
