"""Narrows the project's definitions to the few that a missing one may have become.

It works from tables that are built once, so following many anchors takes time in proportion.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property

from codecairn.base.paths import name_of
from codecairn.facts.symbols import Symbol
from codecairn.memory.anchors.definitions import Definitions
from codecairn.memory.anchors.similarity import features
from codecairn.memory.store.records import Look

#: With more new files than this, code that is merely alike is looked for in its own file only.
_MOST_FILES_READ = 100
#: A name, a body or a feature that more definitions have does not point at any one of them.
_COMMON = 200
#: The winner must beat the runner-up, so only the few most alike matter.
_MOST_ALIKE = 10

_Table = dict[Hashable, list[Symbol]]


class Candidates:
    def __init__(
        self, definitions: Definitions, newcomers: Sequence[Symbol], least_alike: float
    ) -> None:
        self._definitions = definitions
        self._newcomers = sorted(newcomers, key=lambda symbol: symbol.file)
        self._least_alike = least_alike
        self._namesakes: dict[str, _Table] = {}
        self._by_feature: dict[str, _Table] = {}

    def namesakes(self, look: Look) -> list[Symbol]:
        """The definitions with the same qualified name, new or not."""
        name = look.name.rpartition(".")[2]
        if name not in self._namesakes:
            self._namesakes[name] = _table(
                self._definitions.graph.named(name), lambda s: [s.qualified]
            )
        return self._namesakes[name].get(look.name, [])

    def others(self, look: Look, path: str) -> list[Symbol]:
        """Copies, and new definitions that share its name, its place, a caller or its words."""
        definitions, base = self._definitions, name_of(path)
        name = look.name.rpartition(".")[2] or base
        copies = (
            definitions.with_content(look.content)
            if definitions.copies(look.content) <= _COMMON
            else []
        )
        clues: list[Hashable] = [name, (path, look.follows), *look.callers]
        groups = (self._by_clue.get(clue, []) for clue in clues)
        clued = [symbol for group in groups if len(group) <= _COMMON for symbol in group]
        near = self._by_clue.get((base, name), [])
        return [*copies, *clued, *near, *self._most_alike(look, path)]

    def _most_alike(self, look: Look, path: str) -> list[Symbol]:
        scope = path if self._is_a_flood else ""
        if scope not in self._by_feature:
            self._by_feature[scope] = _table(
                self._by_file.get(scope, []) if scope else self._newcomers,
                lambda symbol: features(self._definitions.sketch(symbol)),
            )
        wanted = features(look.sketch)
        groups = sorted((self._by_feature[scope].get(f, []) for f in sorted(wanted)), key=len)
        # Code that is alike enough cannot lack all of the rarest features.
        rarest = groups[: int(len(groups) * (1 - self._least_alike)) + 1]
        found = {symbol for group in rarest if len(group) <= _COMMON for symbol in group}
        shared = Counter(
            {
                symbol: len(wanted & features(self._definitions.sketch(symbol)))
                for symbol in sorted(found, key=lambda symbol: symbol.id)
            }
        )
        return [symbol for symbol, _ in shared.most_common(_MOST_ALIKE)]

    @cached_property
    def _is_a_flood(self) -> bool:
        return len({symbol.file for symbol in self._newcomers}) > _MOST_FILES_READ

    @cached_property
    def _by_clue(self) -> _Table:
        def clues(symbol: Symbol) -> list[Hashable]:
            place = symbol.file, self._definitions.follows(symbol)
            named_in = name_of(symbol.file), symbol.name
            return [symbol.name, place, named_in, *self._definitions.callers(symbol)]

        return _table(self._newcomers, clues)

    @cached_property
    def _by_file(self) -> _Table:
        return _table(self._newcomers, lambda symbol: [symbol.file])


def _table(symbols: Iterable[Symbol], keys: Callable[[Symbol], Iterable[Hashable]]) -> _Table:
    table: _Table = {}
    for symbol in symbols:
        for key in keys(symbol):
            table.setdefault(key, []).append(symbol)
    return table
