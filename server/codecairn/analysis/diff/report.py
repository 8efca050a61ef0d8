"""All that a set of changes disturbs, as rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codecairn.analysis.affected_tests.reach import tests_for
from codecairn.analysis.diff.baseline import OldFiles
from codecairn.analysis.diff.broken import BrokenCall, Damage
from codecairn.analysis.diff.changes import Change, Kind
from codecairn.analysis.diff.tests import DiffTests
from codecairn.analysis.impact.callers import Level, reach_of
from codecairn.analysis.roles import in_tests, is_markup
from codecairn.analysis.rows import lines_at, located
from codecairn.base.results import Confidence, SymbolRow
from codecairn.base.wording import counted
from codecairn.facts.edges import CONFIDENCE_NAMES, EXACT
from codecairn.facts.symbols import CALLABLE_KINDS, IMPORTS, Symbol
from codecairn.index.graph import Graph

#: How many definitions are visited in search of any test for one change.
_VISITED_FOR_ONE = 400
_MOST_WEIGHED = 60
_LEVELS: tuple[Level, ...] = ("low", "medium", "high")


class ChangeRow(SymbolRow, frozen=True, kw_only=True):
    """Where the definition is now; if removed, where it was."""

    change: Kind
    was: str = ""  # the old name and place, or the old signature
    signature: str = ""


class BrokenRow(SymbolRow, frozen=True, kw_only=True):
    """`file` and `line` are the call's, and `name` is the caller."""

    problem: str
    confidence: Confidence
    text: str = ""


class Effects(NamedTuple):
    #: The present definitions from which the effects spread.
    seeds: list[Symbol]
    tests: DiffTests
    untested: list[Symbol]
    risk: Level
    reasons: tuple[str, ...]
    notes: list[str]


def effects_of(
    graph: Graph, old: OldFiles, changes: Sequence[Change], damage: Damage, known: dict[int, bool]
) -> Effects:
    """`known` says by id whether no test reaches a definition, and gains what is found out."""
    seeds = [seed for change in changes for seed in _seeds(graph, old, change, damage)]
    seeds = list(dict.fromkeys([*seeds, *(call.owner for call in damage.broken)]))
    tests = DiffTests(graph, seeds)
    reached = {test.origin for test in tests.selection.tests}
    untested = [
        symbol
        for symbol in (change.new for change in changes if change.kind != "renamed")
        if symbol and symbol.kind in CALLABLE_KINDS and symbol not in reached
        if not in_tests(graph, symbol) and _is_untested(graph, symbol, known)
    ]
    altered = [c.new for c in changes if c.old and c.new and c.new.index and not c.implied]
    altered = [s for s in altered if not in_tests(graph, s) and not is_markup(graph, s)]
    altered.sort(key=lambda symbol: -graph.count_incoming(symbol))
    level, reasons = _risk(graph, altered[:_MOST_WEIGHED], damage.broken, untested)
    notes = []
    if len(altered) > _MOST_WEIGHED and level != "high":
        notes.append(
            f"The risk weighs the {_MOST_WEIGHED} most used of {len(altered):,} definitions."
        )
    return Effects(seeds, tests, untested, level, reasons, notes)


def _is_untested(graph: Graph, symbol: Symbol, known: dict[int, bool]) -> bool:
    if symbol.id not in known:
        known[symbol.id] = _reaches_no_test(graph, symbol)
    return known[symbol.id]


def _reaches_no_test(graph: Graph, symbol: Symbol) -> bool:
    if tests_for(graph, [symbol], _VISITED_FOR_ONE, near_only=True, enough=1).tests:
        return False
    selection = tests_for(graph, [symbol], _VISITED_FOR_ONE, enough=1)
    return selection.complete and not selection.tests


def change_rows(graph: Graph, changes: Sequence[Change]) -> list[ChangeRow]:
    return [
        ChangeRow(**located(graph, change.symbol), change=change.kind, **_before_and_after(change))
        for change in changes
    ]


def broken_rows(
    graph: Graph, calls: Sequence[BrokenCall], changes: Sequence[Change]
) -> list[BrokenRow]:
    heirs = {
        old.id: f": it is now `{new.qualified}`" + f" in {new.file}" * (new.file != old.file)
        for kind, old, new, _ in changes
        if kind == "renamed" and old and new
    }
    texts = lines_at(graph, ((call.owner.file, call.site.line) for call in calls))
    return [
        BrokenRow(
            **located(graph, call.owner, call.site.line),
            problem=call.problem + heirs.get(call.gone, ""),
            confidence=CONFIDENCE_NAMES[call.confidence],
            text=text,
        )
        for call, text in zip(calls, texts, strict=True)
    ]


def _before_and_after(change: Change) -> dict[str, str]:
    old, new = change.old, change.new
    if old is None or new is None or change.kind == "body":
        return {}
    if change.kind == "renamed":
        return {"was": old.qualified if old.file == new.file else f"{old.file}:{old.qualified}"}
    return (
        {} if old.signature == new.signature else {"was": old.signature, "signature": new.signature}
    )


def _seeds(graph: Graph, old: OldFiles, change: Change, damage: Damage) -> Iterator[Symbol]:
    if change.old is not None:
        yield from damage.former_users.get(change.old.id, ())
    symbol = change.new
    if symbol is None:
        return
    before = old[symbol.file]
    if symbol.index or before is None:
        yield symbol
        return
    # A change of imports touches only the definitions that use the names concerned.
    file = graph.files[symbol.file]
    imports = [{(s.name, s.shape) for s in f.symbols if s.kind == "import"} for f in (before, file)]
    loose = [
        Counter(s.name for s in f.body.sites if not s.owner and s.kind != IMPORTS)
        for f in (before, file)
    ]
    rebound = {name for name, _ in imports[0] ^ imports[1]}
    if not rebound or loose[0] != loose[1]:
        yield symbol
    uses = (s for s in file.body.sites if s.name in rebound and s.kind != IMPORTS)
    yield from (file.symbols[site.owner] for site in uses)


def _risk(
    graph: Graph, altered: list[Symbol], broken: Sequence[BrokenCall], untested: list[Symbol]
) -> tuple[Level, tuple[str, ...]]:
    level: Level = "low"
    reasons = []
    if broken:
        level = "high" if any(call.confidence == EXACT for call in broken) else "medium"
        reasons.append(counted(len(broken), "broken call"))
    risks = []
    for symbol in altered:
        risks.append((reach_of(graph, symbol).risk, symbol))
        if risks[-1][0].level == "high":
            break
    if risks:
        risk, symbol = max(risks, key=lambda pair: _LEVELS.index(pair[0].level))
        level = max(level, risk.level, key=_LEVELS.index)
        if not broken or graph.incoming(symbol):
            reasons.append(f"{symbol.qualified} has {', '.join(risk.reasons[:2])}")
    if untested:
        reasons.append(f"no test reaches {counted(len(untested), 'changed function')}")
    return level, tuple(reasons)
