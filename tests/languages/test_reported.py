"""Small projects that show faults reported against similar products."""

import json
from pathlib import Path

import pytest

from codecairn.facts.symbols import CALLS
from support.graphs import opened
from support.projects import write_files

CASES = [
    case
    for name in ("reported.json", "applications.json")
    for case in json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reported(case, root):
    encodings = case.get("encodings", {})
    write_files(root, {p: t.encode(encodings.get(p, "utf-8")) for p, t in case["files"].items()})
    with opened(root) as index, index.on_disk() as view:
        graph = view.graph
        symbols = {(symbol.file, symbol.name) for symbol in graph.visible()}
        calls = {
            (path, edge.line, target.file, target.name, target.line)
            for path, file in graph.files.items()
            for edge in file.resolution.edges
            if edge.kind == CALLS and (target := graph.symbol(edge.target))
        }
    assert {*map(tuple, case["symbols"])} <= symbols
    assert not {*map(tuple, case["no_symbols"])} & symbols
    assert {*map(tuple, case["calls"])} <= calls
    assert not {*map(tuple, case["no_calls"])} & calls
