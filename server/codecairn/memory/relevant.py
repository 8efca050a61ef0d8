"""Choosing the few memos that someone about to touch some code should see."""

from collections.abc import Iterable, Sequence
from typing import cast

from codecairn.facts.symbols import Symbol
from codecairn.memory import rows
from codecairn.memory.anchors.tracking import Tracker
from codecairn.memory.categories import urgency_of
from codecairn.memory.known_facts.scopes import owners_of
from codecairn.memory.store.records import Record
from codecairn.memory.values import MemoBrief, MemoRow

_MOST_REMEMBERED = 1000


def memos_on(
    tracker: Tracker, symbols: Sequence[Symbol], files: Iterable[str], limit: int
) -> tuple[tuple[MemoBrief, ...], int]:
    """Pitfalls and decisions first, then those nearest the question, then the newest.

    Also returns how many there are in all.
    """
    graph = tracker.definitions.graph
    groups = [tracker.on_symbol(symbol) for symbol in symbols]
    groups += [tracker.on_symbol(owner) for symbol in symbols for owner in owners_of(graph, symbol)]
    groups += map(tracker.on_file, dict.fromkeys([*(symbol.file for symbol in symbols), *files]))
    distances: dict[str, int] = {}
    for distance, keys in enumerate(groups):
        for key in keys:
            distances.setdefault(key, distance)
    question = limit, tuple(distances.items())
    if question not in tracker.remembered:
        if len(tracker.remembered) >= _MOST_REMEMBERED:
            tracker.remembered.clear()
        tracker.remembered[question] = _chosen(tracker, distances, limit)
    chosen, total = cast(tuple[list[tuple[str, Record]], int], tracker.remembered[question])
    return tuple(rows.brief(record, tracker.standing(key)) for key, record in chosen), total


def memos_in(tracker: Tracker, path: str) -> list[MemoRow]:
    file = tracker.definitions.graph.files.get(path)
    keys = tracker.missing_from(path).union(*map(tracker.on_symbol, file.symbols if file else ()))
    found = [
        rows.memo_row(record, tracker.standing(key), tracker.location)
        for key in sorted(keys)
        for record in tracker.store.anchored_to(key, "memo")
    ]
    found.sort(key=lambda row: row.timestamp, reverse=True)
    return sorted(found, key=lambda row: (row.line, urgency_of(row.category)))


def _chosen(
    tracker: Tracker, distances: dict[str, int], limit: int
) -> tuple[list[tuple[str, Record]], int]:
    store = tracker.store
    found = [(key, record) for key in distances for record in store.anchored_to(key, "memo", limit)]
    found.sort(key=lambda pair: pair[1].time, reverse=True)
    found.sort(key=lambda pair: (urgency_of(pair[1].category), distances[pair[0]]))
    total = len(found) if len(found) < limit else sum(map(store.count_anchored, distances))
    return found[:limit], total
