"""Ranking definitions against a question in plain words, or against the text of a task."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from codecairn.analysis.derived import derived
from codecairn.analysis.search.english import content_words, terms_of
from codecairn.analysis.search.names import Wanted
from codecairn.analysis.search.postings import Postings, PostingsOfTests
from codecairn.analysis.search.request import Request
from codecairn.analysis.search.signals import Evidence
from codecairn.facts.symbols import LOCAL, Symbol
from codecairn.index.graph import Graph

#: What each signal adds to a score: for a question, and for a task. A question wants what explains
#: a subject, often a type; a task wants the function that will change. Most were fitted by softmax
#: regression, so a point more makes a match about e times as likely. See docs/context.md.
_WEIGHTS = {
    # The words that it shares with the request.
    "strength": (0.7, 2.0),
    "frequency": (0.8, 2.7),
    "title_strength": (2.9, 0),
    "title_frequency": (2.3, 0),
    "coverage": (0.8, 2.4),
    "complete": (0.6, 0),
    "wholes": (0.3, 1.8),
    "pairs": (0, 1.0),
    "phrases": (1.7, 0.2),
    # Its name.
    "name_in_title": (0.7, 0),
    "name_in_text": (0.7, 0.6),
    "named": (1.0, 0.3),
    "named_in_prose": (0, 0.9),
    "named_in_title": (0, 0.3),
    "named_as_member": (1.0, 0.1),
    "owner_in_title": (0.5, 1.5),
    # What it is.
    "uses": (0.5, 0.3),
    "length": (3.5, 3.2),
    "prose": (0, -1.1),
    "type": (1.7, -1.6),
    "value": (-1.3, -1.7),
    "local": (-1.0, -0.8),
    "aside": (-1.9, -1.5),
    # Its file.
    "file_strength": (0.7, 0.5),
    "file_frequency": (0, 1.0),
    "file_title_strength": (0, 0.9),
    "file_title_frequency": (2.7, 0.6),
    "file_wholes": (1.8, 1.5),
    "file_pairs": (1.1, 1.1),
    "file_name_in_title": (0, 0.6),
    "file_name_in_text": (0, 0.3),
    "file_named": (1.0, 1.1),
    "file_defines": (0, 1.0),
    # Its neighbours.
    "caller": (1.6, 0.9),
    "callee": (0.9, 0.9),
    "named_caller": (0, 0.6),
    "beside": (0.4, 0),
    # A failing run.
    "frame": (0, 0.2),
    "file_frame": (0, 1.5),
    "bare_frame": (0, 24),
    "tested": (0, 8),
}
#: A query with more words than this is a pasted task.
_LONGEST_QUESTION = 24
#: For a question and for a task, how many definitions are weighed in full.
_CANDIDATES = 60, 150
#: A match that scores this much less than the best is left out.
_CUT_OFF = 7.0, math.inf
#: With fewer matches in source than this, tests are searched too.
_ENOUGH = 10
#: What a match loses for each better one of its name, for one that it overloads or is local to,
#: and for the better ones in its file, so that a page has variety.
_NAMESAKE, _OVERLOAD, _SAME_FILE = 0.6, 2.0, 0.4


class Scored(NamedTuple):
    symbol: Symbol
    score: float
    signals: Mapping[str, float]
    evidence: Evidence

    @property
    def is_complete(self) -> bool:
        """It has every word of the question, in the question's own form."""
        return bool(self.signals["complete"])


def best_matches(graph: Graph, question: str, wanted: Wanted = None) -> list[Scored]:
    """Best first. Weak matches are left out."""
    request = Request(question)
    is_task = len(request.words) > _LONGEST_QUESTION or bool(request.frames)
    return ranked(graph, request, wanted, is_task=is_task)


def ranked(graph: Graph, request: Request, wanted: Wanted = None, *, is_task: bool) -> list[Scored]:
    """The one ranking behind `code_search` and `task_context`."""
    found = _scored(graph, derived(graph, Postings), request, wanted, is_task)
    wants_tests = not (is_task or {"test", "tests", "tested", "spec"}.isdisjoint(request.words))
    if wants_tests or len(found) < _ENOUGH:
        tests = _scored(graph, derived(graph, PostingsOfTests), request, wanted, is_task)
        if found and tests:
            # Each side is scored against its own best, so the two bests are compared afresh.
            lead = 5 * math.log(_fit(tests[0]) / _fit(found[0]))
            shift = found[0].score - tests[0].score + (lead if wants_tests else min(lead, 0) - 4)
            tests = [hit._replace(score=hit.score + shift) for hit in tests]
        found += tests
    return sorted(found, key=_order)


def cut_notes(graph: Graph, *, is_last_page: bool) -> Iterator[str]:
    """What the ranking did not look at, or leaves out."""
    if derived(graph, Postings).lacks_bodies:
        yield "Words in the bodies of the least used files were not matched. Search as text."
    if is_last_page:
        yield "Weaker matches of these words are left out."


def is_familiar(graph: Graph, question: str) -> bool:
    """Whether each word of the question is somewhere in the source."""
    return all(map(derived(graph, Postings).lists.__contains__, terms_of(question)))


def describes(symbol: Symbol, question: str) -> bool:
    """Whether every word of the question is in the symbol's name, doc or path."""
    return set(terms_of(question)) <= set(
        terms_of(f"{symbol.file} {symbol.qualified} {symbol.doc}")
    )


def _scored(
    graph: Graph, postings: Postings, request: Request, wanted: Wanted, is_task: bool
) -> list[Scored]:
    evidence = Evidence(graph, postings, request, wanted, _CANDIDATES[is_task])
    weights = [(name, pair[is_task]) for name, pair in _WEIGHTS.items()]
    found = [
        Scored(symbol, sum(signals[name] * weight for name, weight in weights), signals, evidence)
        for symbol, signals in evidence.signals().items()
    ]
    found.sort(key=_order)
    return _varied([h for h in found if h.score > found[0].score - _CUT_OFF[is_task]], is_task)


def _varied(hits: list[Scored], is_task: bool) -> list[Scored]:
    names: Counter[str] = Counter()
    files: Counter[str] = Counter()
    seen: set[tuple[str, str]] = set()
    found = []
    for hit in hits:
        symbol = hit.symbol
        loss = _OVERLOAD * ((symbol.file, symbol.qualified) in seen)
        if is_task:
            owner = symbol.file, symbol.qualified.rpartition(".")[0]
            loss += _OVERLOAD * (bool(symbol.flags & LOCAL) and owner in seen)
            loss += _SAME_FILE * math.log1p(files[symbol.file])
        else:
            loss += _NAMESAKE * min(names[symbol.name], 4)
        found.append(hit._replace(score=hit.score - loss))
        names[symbol.name] += 1
        files[symbol.file] += 1
        seen.add((symbol.file, symbol.qualified))
    return found


def _order(hit: Scored) -> tuple[float, str, int]:
    return -round(hit.score, 6), hit.symbol.file, hit.symbol.line


def _fit(hit: Scored) -> float:
    """How much of the request's title it has, on a scale that source and tests share."""
    evidence = hit.evidence
    known = sum(word.in_title for word in evidence.words)
    said = len(set(content_words(evidence.request.title))) or 1
    share = evidence.matches[hit.symbol].title_strength / (evidence.title_worth or 1)
    return 0.001 + share * (0.5 + hit.signals["coverage"]) * known / said
