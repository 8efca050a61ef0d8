"""Follows the uses from all that runs, and lists what is left."""

from collections import defaultdict
from typing import NamedTuple

from codecairn.analysis.derived import Derived, derived
from codecairn.analysis.rows import located
from codecairn.analysis.unused.definitions import (
    Definition,
    definitions_in,
    is_own_source,
    usage_of,
)
from codecairn.analysis.unused.doubts import Doubts
from codecairn.analysis.unused.outside import Libraries, Outside
from codecairn.analysis.unused.reach import Reach, Spread
from codecairn.analysis.unused.strings import Strings
from codecairn.analysis.unused.uses import Uses
from codecairn.analysis.unused.web import UnusedRow, unasked_routes, unrendered_templates
from codecairn.base.cancellation import stop_if_cancelled
from codecairn.index.graph import Graph
from codecairn.index.heap import without_collection
from codecairn.languages.registry import packs

_MOST_USERS = 3


class Report(NamedTuple):
    unused: list[UnusedRow]
    test_only: list[UnusedRow]
    routes: list[UnusedRow]
    templates: list[UnusedRow]
    #: The manifests whose public names counted as used.
    libraries: list[str]
    #: By path, why a source file's definitions were not judged.
    unjudged: dict[str, str]


def unused_in(graph: Graph) -> Report:
    """Of the whole project, whose index must be finished. It is kept until a file changes."""
    kept = derived(graph, _Kept)
    if kept.report is None or kept.version != graph.texts.version:
        with without_collection():
            kept.report, kept.version = _report(graph), graph.texts.version
    return kept.report


class _Kept(Derived):
    report: Report | None = None
    version = 0


def _report(graph: Graph) -> Report:
    judged, unjudged = {}, {}
    for path, file in sorted(graph.files.items()):
        stop_if_cancelled()
        judged[path] = definitions_in(graph, file)
        pack = packs()[file.language]
        is_code = pack.has_links and not (pack.is_template or pack.is_markup)
        if is_code and not judged[path] and is_own_source(file) and len(file.symbols) > 1:
            if not usage_of(file):
                unjudged[path] = f"in {file.language}"
            elif file.errors or file.problem:
                unjudged[path] = "with syntax errors"
    uses, libraries = Uses(graph, judged), Libraries(graph)
    strings = Strings(uses.literals, uses.settings)
    outside = Outside(graph, uses, strings, libraries)
    definitions = list(uses.of)
    reach = Reach(definitions, uses, outside)
    starts = [d for d in definitions if d in reach.implied and not reach.owner(d)]
    starts += [d for d in definitions if d.symbol.id in outside.handlers]
    used = reach.spread(uses.roots, starts)
    doubting = Doubts(graph, uses, strings, outside)
    left = [d for d in definitions if d not in used.reached]
    # A value is made whether or not anything reads it.
    made = reach.spread([uses.of[d] for d in left if doubting.effect_of(d)], (), used)
    used = Spread(used.reached | made.reached, made.called)
    left = [d for d in left if d not in used.reached]
    doubts = _doubts(left, reach, used, uses, doubting)
    tested = reach.spread(uses.tests, (), used).reached
    return Report(
        _rows(graph, [d for d in left if d not in tested], doubts, reach),
        _rows(graph, [d for d in left if d in tested], doubts, reach),
        unasked_routes(graph, libraries),
        unrendered_templates(graph, uses, strings, libraries),
        sorted(outside.published),
        unjudged,
    )


def _doubts(
    left: list[Definition], reach: Reach, used: Spread, uses: Uses, doubts: Doubts
) -> dict[Definition, str]:
    """What may be used is in doubt, and so is all that it leads to."""
    found, gone = {}, set(left)
    # A member goes with its type, whatever may call it.
    apart = dict.fromkeys(d for d in left if not d.is_member or reach.owner(d) not in gone)
    for definition in apart:
        stop_if_cancelled()
        if doubt := doubts.of(definition):
            found[definition] = doubt
    names = {d.word.encode() for d in apart}
    for part in (*uses.roots, *(uses.of[d] for d in used.reached), *uses.prose):
        for definition in reach.named(names & part.remarks):
            if definition in apart:
                found.setdefault(definition, f"a comment or text in {part.path} names it")
        names -= part.remarks
    members = [d for d in left if d.is_member and reach.owner(d) in found]
    for definition, by in reach.spread((), [*found, *members], used).reached.items():
        user = by or reach.owner(definition)
        found.setdefault(definition, f"{user.symbol.qualified if user else 'a part'} may be used")
    return found


def _rows(
    graph: Graph, listed: list[Definition], doubts: dict[Definition, str], reach: Reach
) -> list[UnusedRow]:
    """The sure first, and of those the longest. Each is followed by what only it leads to."""
    among = set(listed)

    def outermost(definition: Definition) -> Definition:
        owner = reach.owner(definition)
        return outermost(owner) if owner is not None and owner in among else definition

    # A method that is written outside its type has to be deleted by itself.
    def shown(definition: Definition) -> Definition:
        outer, symbol = outermost(definition), definition.symbol
        is_inside = outer.symbol.spans(symbol.line)
        return outer if is_inside and outer.file is definition.file else definition

    users: dict[Definition, dict[Definition, None]] = {shown(d): {} for d in listed}
    for definition in listed:
        for other in map(shown, among.intersection(reach.after(definition))):
            if other is not shown(definition) and outermost(definition) is not other:
                users[other][shown(definition)] = None
        if shown(definition) is not outermost(definition):
            users[definition][outermost(definition)] = None
    waiting = sorted(
        users, key=lambda d: (d in doubts, bool(users[d]), d.symbol.start_line - d.symbol.end_line)
    )
    used_by: dict[Definition, list[Definition]] = defaultdict(list)
    for definition in waiting:
        for user in users[definition]:
            used_by[user].append(definition)
    rows: dict[Definition, UnusedRow] = {}
    for first in waiting:
        stack = [first]
        while stack:
            if (definition := stack.pop()) in rows:
                continue
            names = list(dict.fromkeys(user.symbol.qualified for user in users[definition]))
            rows[definition] = UnusedRow(
                **located(graph, definition.symbol),
                lines=(definition.symbol.start_line, definition.symbol.end_line),
                sure=definition not in doubts,
                doubt=doubts.get(definition, ""),
                only_used_by=tuple(names[:_MOST_USERS]),
            )
            stack += [
                other
                for other in reversed(used_by[definition])
                if (other in doubts) == (first in doubts) and rows.keys() >= users[other].keys()
            ]
    return list(rows.values())
