"""The tests for a diff: the nearest at once, and all of them for whoever asks."""

from collections.abc import Sequence
from typing import NamedTuple

from codecairn.analysis.affected_tests.reach import Selection, Test, spread, tests_for
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph

#: How many definitions the search visits.
_MOST_VISITED = 20_000
#: With this many test files the whole suite is due, so the rest are sought only on request.
_ENOUGH_FILES = 50
#: The same once it has visited this many files, as in a large project that has few tests.
_WIDEST = 300


class Listed(NamedTuple):
    tests: list[Test]
    files: list[str]
    #: There may be more, so the totals are lower bounds.
    is_partial: bool
    notes: tuple[str, ...]


class DiffTests:
    def __init__(self, graph: Graph, seeds: Sequence[Symbol]) -> None:
        self._seeds = seeds
        self._all: Listed | None = None
        self.selection = tests_for(
            graph, seeds, _MOST_VISITED, enough=_ENOUGH_FILES, widest=_WIDEST
        )
        self.nearest = _listed(self.selection)

    def all(self, graph: Graph) -> Listed:
        """The nearest keep their places, so that a page goes on from where they ended."""
        if not self.selection.has_enough:
            return self.nearest
        if self._all is None:
            near, far = self.nearest, _listed(tests_for(graph, self._seeds, _MOST_VISITED))
            told = {test.symbol for test in near.tests}
            self._all = far._replace(
                tests=near.tests + [test for test in far.tests if test.symbol not in told],
                files=list(dict.fromkeys(near.files + far.files)),
            )
        return self._all


def _listed(selection: Selection) -> Listed:
    files = list(dict.fromkeys(test.symbol.file for test in selection.tests))
    notes = []
    if selection.is_narrowed:
        notes.append("Tests that reach the change only by unlikely ways are left out.")
    if selection.has_enough:
        notes.append(
            "The search for tests stopped at the nearest code, so its totals are lower bounds. "
            "The sections `tests` and `test_files` search to the end."
        )
    elif not selection.complete:
        notes.append(f"The search for tests stopped after {_MOST_VISITED:,} definitions.")
    return Listed(spread(selection.tests), files, not selection.complete, tuple(notes))
