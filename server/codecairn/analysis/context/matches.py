"""A task's ranked definitions as rows: why each is there, and the lines that bear on the task."""

from collections.abc import Iterator, Sequence
from heapq import nlargest

from codecairn.analysis.rows import gist, located
from codecairn.analysis.search.english import terms_of
from codecairn.analysis.search.words import Scored
from codecairn.base.results import SymbolRow
from codecairn.base.wording import shortened
from codecairn.facts.symbols import CALLS
from codecairn.index.graph import Graph

_MOST_REASONS = 2
_MOST_WORDS = 3
_KEY_LINES = 3
_MOST_LINES_READ = 400


class TaskMatch(SymbolRow, frozen=True, kw_only=True):
    why: str
    end_line: int = 0
    signature: str = ""
    doc: str = ""
    #: Each is a line's number, a colon and its text.
    key_lines: tuple[str, ...] = ()


def brief_row(graph: Graph, hit: Scored, best: Sequence[Scored]) -> TaskMatch:
    return TaskMatch(**located(graph, hit.symbol), why=_why(graph, hit, best))


def detailed_row(graph: Graph, hit: Scored, best: Sequence[Scored]) -> TaskMatch:
    symbol = hit.symbol
    return TaskMatch(
        **located(graph, symbol),
        why=_why(graph, hit, best),
        end_line=symbol.end_line,
        signature=shortened(symbol.signature, 160),
        doc=gist(symbol.doc),
        key_lines=_key_lines(graph, hit),
    )


def _why(graph: Graph, hit: Scored, best: Sequence[Scored]) -> str:
    given = hit.evidence.matches[hit.symbol].words
    words = ", ".join(nlargest(_MOST_WORDS, given, key=given.__getitem__))
    reasons = [*_reasons(graph, hit, best)][: _MOST_REASONS - bool(words)]
    return shortened("; ".join(filter(None, [*reasons, words and f"has {words}"])), 90)


def _reasons(graph: Graph, hit: Scored, best: Sequence[Scored]) -> Iterator[str]:
    """The strongest first."""
    signals, symbol = hit.signals, hit.symbol
    if signals["frame"]:
        yield "innermost frame" if hit.evidence.frames[symbol] == 0 else "in the stack trace"
    if signals["named"] > 0.5 or signals["named_as_member"]:
        yield "named in the task"
    if signals["tested"]:
        yield "called by the task's test"
    if signals["phrases"] > 1:
        yield "quoted in the task"
    if signals["owner_in_title"] > 0.5:
        yield "its type is named"
    if signals["file_named"] > 0.5:
        yield "its file is named"
    if signals["caller"]:
        callers = {edge.source for edge in graph.incoming(symbol) if edge.kind == CALLS}
        above = (o.symbol for o in best if o.score > hit.score and o.symbol.id in callers)
        yield from (f"called by {caller.name}" for caller in above)


def _key_lines(graph: Graph, hit: Scored) -> tuple[str, ...]:
    """The lines of its body with the most of the task's words, each for words not yet shown."""
    symbol, evidence = hit.symbol, hit.evidence
    worths = {t: word.weight * worth for word in evidence.words for t, worth in word.worths.items()}
    last = min(symbol.end_line, symbol.line + _MOST_LINES_READ)
    text = graph.files[symbol.file].text.split("\n", last)[symbol.line : last]
    lines = {at: line.strip()[:200] for at, line in enumerate(text, symbol.line + 1)}
    shown = symbol.signature + symbol.doc
    terms = {
        at: worths.keys() & terms_of(line)
        for at, line in lines.items()
        if line.strip("\"' ") not in shown
    }
    chosen = [line for line in evidence.frame_lines.get(symbol, ()) if line in lines][:1]
    while terms and len(chosen) < _KEY_LINES:
        at = max(terms, key=lambda at: sum(worths[term] for term in terms[at]))
        if not (found := terms.pop(at)):
            break
        chosen += [at] * (at not in chosen)
        worths |= {term: worths[term] / 4 for term in found}
    return tuple(f"{at}: {shortened(lines[at], 110)}" for at in sorted(chosen))
