"""Language cases, written in Markdown: a heading, a line of prose, and fenced files.

A comment in a file says what its line must give:

    calls: shop/tax.py::rate, shop/tax.py::Rate.of@12 likely     exactly these calls
    calls: nothing
    refers: / imports: / inherits: / overrides:                  at least these edges
    reads: / writes:                                             exactly these fields
    defines: method Rate.of

`@12` picks an overload by its line. A constructor need not be listed beside its class.
"""

import re
from pathlib import Path
from typing import NamedTuple

from codecairn.analysis.impact.access import access_of
from codecairn.facts import symbols as facts
from codecairn.facts.edges import CONFIDENCE_NAMES
from codecairn.index.graph import Graph

CASES = Path(__file__).parent.parent / "languages" / "cases"

_KINDS = {
    "calls": facts.CALLS,
    "refers": facts.REFERS,
    "reads": facts.REFERS,
    "writes": facts.REFERS,
    "imports": facts.IMPORTS,
    "inherits": facts.INHERITS,
    "overrides": facts.OVERRIDES,
}
_WORDS = "|".join([*_KINDS, "defines"])
_CLAIM = re.compile(rf"\b({_WORDS}): (.+?)(?=;? +(?:{_WORDS}): |\s*(?:\*/|-->|\*\)|-\}}|$))")
_FENCE = re.compile(r"^(`{3,})\S* path=([^\n]+)\n(.*?)^\1$|^## ([^\n]+)$", re.MULTILINE | re.DOTALL)
_CONSTRUCTORS = ("__init__", "__new__", "initialize", "constructor", "__construct")


class Case(NamedTuple):
    name: str
    files: dict[str, str]


def read_cases(pattern: str = "*.md", folder: Path = CASES) -> list[Case]:
    cases: list[Case] = []
    for page in sorted(folder.glob(pattern)):
        for _, path, text, heading in _FENCE.findall(page.read_text(encoding="utf-8")):
            if heading:
                cases.append(Case(f"{page.name}: {heading}", {}))
            else:
                cases[-1].files[path.strip()] = text
    return cases


def check(case: Case, graph: Graph) -> None:
    claims = [
        (path, number, word, claim)
        for path, text in case.files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for word, claim in _CLAIM.findall(line)
    ]
    assert claims, "the case claims nothing"
    faults = [
        f"{path}:{line} {word}: wanted {claim}; found {', '.join(found) or 'nothing'}"
        for path, line, word, claim in claims
        if (found := _fault(graph, path, line, word, claim)) is not None
    ]
    assert not faults, "\n".join(faults)


def _fault(graph: Graph, path: str, line: int, word: str, claim: str) -> list[str] | None:
    """What was found instead, if the claim does not hold."""
    file = graph.files[path]
    wanted = {item.strip() for item in claim.split(", ")} - {"nothing"}
    if word == "defines":
        here = [s for s in file.symbols if s.line == line and not s.flags & facts.HIDDEN]
        found = {f"{s.kind} {s.qualified}" for s in here}
        return None if (wanted <= found if wanted else not found) else sorted(found)
    edges = [e for e in file.resolution.edges if e.line == line and e.kind == _KINDS[word]]
    if word in ("reads", "writes"):
        text = file.text.split("\n")[line - 1]
        edges = [e for e in edges if access_of(e, graph.symbol(e.target), text) == word[:-1]]
    met, shown, stray = set(), [], False
    for edge in edges:
        target = graph.symbol(edge.target)
        name = f"{target.file}::{target.qualified}"
        tier = f" {CONFIDENCE_NAMES[edge.confidence]}" if edge.confidence else ""
        spellings = {name + tier, f"{name}@{target.line}{tier}"}
        shown.append(f"{name}@{target.line}{tier}")
        met |= spellings & wanted
        constructs = target.kind == "constructor" or target.name in _CONSTRUCTORS
        beside_class = constructs and sum(e.site == edge.site for e in edges) > 1
        stray |= not (spellings & wanted or beside_class)
    is_exhaustive = word in ("calls", "reads", "writes") or not wanted
    return shown if met != wanted or (stray and is_exhaustive) else None
