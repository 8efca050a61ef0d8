"""The commands that run a selection of tests, and what they leave out."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from codecairn.analysis.affected_tests.cases import Cases
from codecairn.analysis.affected_tests.reach import Selection
from codecairn.base.errors import CodecairnError
from codecairn.base.wording import counted
from codecairn.ecosystems.registry import commands_for
from codecairn.ecosystems.testing import TestFile, Tree
from codecairn.facts.symbols import Symbol
from codecairn.files.paths import read_bytes
from codecairn.files.text import source_text
from codecairn.index.graph import Graph

_FILES_IN_COMMANDS = 25
_LARGEST_READ = 1024 * 1024


class Commands(NamedTuple):
    lines: tuple[str, ...]
    notes: tuple[str, ...]


def commands_of(graph: Graph, root: Path, paths: Collection[str], selection: Selection) -> Commands:
    """`paths` are all the files of the project."""

    @cache
    def read(path: str) -> str:
        try:
            file = graph.files.get(path)
            return file.text if file else source_text(read_bytes(root, path, _LARGEST_READ))
        except CodecairnError:
            return ""

    by_file: dict[str, list[Symbol]] = {}
    for test in selection.tests:
        by_file.setdefault(test.symbol.file, []).append(test.symbol)
    files = [
        (graph.files[path].language, _test_file(graph, path, tests))
        for path, tests in list(by_file.items())[:_FILES_IN_COMMANDS]
    ]
    lines, left = commands_for(Tree(paths, read), files)
    notes = []
    if len(by_file) > len(files):
        total = f"{len(by_file):,}" + " or more" * (not selection.complete)
        notes.append(
            f"The commands run the nearest {len(files)} of {total} test files; "
            "a change this wide deserves the whole suite."
        )
    if left:
        which = f"{counted(len(left), 'test file')}, such as " * (len(left) > 1) + left[0].path
        notes.append(f"No command is known for {which}.")
    return Commands(tuple(lines), tuple(notes))


def _test_file(graph: Graph, path: str, tests: list[Symbol]) -> TestFile:
    chosen = {test.qualified for test in tests}
    # A method is not named beside its class.
    names = (test.qualified for test in tests if test.qualified.rpartition(".")[0] not in chosen)
    is_whole = any(not test.index for test in tests)
    suites = tuple(suite.qualified for suite in Cases(graph).suites_in(path))
    return TestFile(
        path, graph.files[path].package, () if is_whole else (*dict.fromkeys(names),), suites
    )
