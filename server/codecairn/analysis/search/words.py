"""Ranking definitions against a question in plain words."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from codecairn.analysis.derived import derived
from codecairn.analysis.roles import in_test_module, role_of_file
from codecairn.analysis.search.english import (
    FILLERS,
    STOP_WORDS,
    alike,
    pairs,
    respelt,
    stem,
    terms_of,
)
from codecairn.analysis.search.names import Wanted
from codecairn.analysis.search.postings import (
    FULL_STRENGTH,
    STRENGTH_BITS,
    Postings,
    PostingsOfTests,
)
from codecairn.base.words import is_unspaced, split_words
from codecairn.facts.symbols import ASSIGNED, CALLABLE_KINDS, CALLS, LOCAL, VALUE_KINDS, Symbol
from codecairn.index.graph import Graph

_MOST_WORDS = 24
#: Lists are read whole, the shortest first, up to this many postings. The rest only add to the
#: best entries so far, so that a question costs the same in a project of any size.
_MOST_READ = 5000
_RESCORED = 60
#: A match needs this share of the best one's score.
_CUT_OFF = 0.35
#: With fewer matches in source than this, tests are searched too.
_ENOUGH = 10

# What a stand-in for a word is worth, beside the word itself.
_FILLER = 0.35
_SYNONYM = 0.6
_SHORTENED = 0.6
_RUN_TOGETHER = 0.7
_DERIVED = 0.8
_RESPELT = 0.9
_TEST = 0.5
#: The lower this is, the more a match gains by having all of the words.
_COVERAGE = 0.5
_NAME_FIT = 0.4
#: Each further match with the same name counts this much less, so that a page has variety.
_REPEATED = 0.88
#: The same for each further overload, which tells nothing new.
_OVERLOAD = 0.6
#: The share of its best caller's score, and of its file's other matches', that a match gains.
_BY_CALLER, _BY_FILE = 0.12, 0.15
_MOST_CALLERS = 100
_USUAL_LINES, _MOST_LINES = 12, 80
_MOST_COMPOUNDS = 12
_ENDING = re.compile("ifi|in|iz|ion|abl|[dgmnpt]?[eo]r")


class Scored(NamedTuple):
    symbol: Symbol
    score: float
    #: It has every word of the question, in the question's own form.
    is_complete: bool


#: One word of a question: the worth of each term that can stand for it.
_Word = dict[str, float]


def best_matches(graph: Graph, question: str, wanted: Wanted = None) -> list[Scored]:
    """Best first. Weak matches are left out."""
    words = split_words(question)[: 3 * _MOST_WORDS]
    found = _ranked(graph, derived(graph, Postings), words, wanted)
    asks_for_tests = not {"test", "tests", "tested", "spec"}.isdisjoint(words)
    if asks_for_tests or len(found) < _ENOUGH:
        tests = _ranked(graph, derived(graph, PostingsOfTests), words, wanted)
        # Unless tests are asked for, even the best of them comes after the best in source.
        top = found[0].score if found and not asks_for_tests else math.inf
        scale = 1 if asks_for_tests or not tests else min(_TEST, 0.9 * top / tests[0].score)
        found += [hit._replace(score=hit.score * scale) for hit in tests]
    found.sort(key=lambda hit: (-hit.score, hit.symbol.file, hit.symbol.line))
    return [hit for hit in found if hit.score >= _CUT_OFF * _TEST * found[0].score]


def cut_notes(graph: Graph, question: str, *, is_last_page: bool) -> Iterator[str]:
    """What `best_matches` did not look at, or leaves out."""
    if len(set(split_words(question))) > _MOST_WORDS:
        yield f"Only about the first {_MOST_WORDS} words of the query count."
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


def _ranked(graph: Graph, postings: Postings, words: list[str], wanted: Wanted) -> list[Scored]:
    asked = _understood(postings, words)
    totals, matched = _gathered(graph, postings, asked, wanted)
    whole = sum(max(word.values()) for word in asked)
    known = {term for word in asked for term in word} | set(map(stem, words))
    # Source and tests know different words, and their scores must be comparable.
    understood = len(asked) / max(1, len(set(terms_of(" ".join(words)))))
    found = []
    for entry, total in totals.items():
        symbol = graph.symbol(postings.ids[entry])
        score = understood * total / whole * (_COVERAGE + matched[entry] / whole)
        score *= _name_fit(symbol, known) * _standing(graph, symbol)
        found.append(Scored(symbol, score, matched[entry] > 0.999 * whole))
    found = _supported(graph, found)
    best = max((hit.score for hit in found), default=0)
    return _varied([hit for hit in found if hit.score >= _CUT_OFF * best])


def _supported(graph: Graph, hits: list[Scored]) -> list[Scored]:
    """A match among other matches is on the subject, and one alone may only share its words."""
    scores = {hit.symbol.id: hit.score for hit in hits}
    files: dict[str, list[Scored]] = {}
    for hit in sorted(hits, key=lambda hit: -hit.score):
        files.setdefault(hit.symbol.file, []).append(hit)

    def support(symbol: Symbol) -> float:
        edges = graph.incoming(symbol)[:_MOST_CALLERS]
        callers = {edge.source for edge in edges if edge.kind == CALLS} - {symbol.id}
        beside = [hit.score for hit in files[symbol.file][:3] if hit.symbol is not symbol]
        called = max((scores.get(caller, 0) for caller in callers), default=0)
        return _BY_CALLER * called + _BY_FILE * sum(beside[:2]) / 2

    return [hit._replace(score=hit.score + support(hit.symbol)) for hit in hits]


def _varied(hits: list[Scored]) -> list[Scored]:
    shares: dict[str, float] = {}
    seen: set[tuple[str, str]] = set()
    found = []
    for hit in sorted(hits, key=lambda hit: (-hit.score, hit.symbol.file)):
        share = shares.get(hit.symbol.name, 1)
        shares[hit.symbol.name] = max(0.6, share * _REPEATED)
        if (place := (hit.symbol.file, hit.symbol.qualified)) in seen:
            share *= _OVERLOAD
        seen.add(place)
        found.append(hit._replace(score=hit.score * share))
    return found


def _understood(postings: Postings, words: list[str]) -> list[_Word]:
    """Each word that the project has in some form, its terms weighted by their rarity."""
    forms: dict[str, dict[str, float]] = {}
    for word in words:
        if is_unspaced(word):
            forms |= {pair: {pair: 1} for pair in pairs(word)}
        elif word not in STOP_WORDS and len(word) > 1:
            weight = _FILLER if word in FILLERS else 1
            forms[word] = {term: weight * worth for term, worth in _forms(postings, word)}
    for joined, parts in _joined(words):
        for part in parts:
            if part in forms and joined in postings.name_terms:
                forms[part][joined] = 1
    found = {}
    for word, terms in islice(forms.items(), _MOST_WORDS):
        # A stand-in is worth no more than the word would be, however rare it is.
        own = _rarity(postings, stem(word))
        present = [term for term in terms if term in postings.lists]
        if present:
            worths = {term: terms[term] * min(own, _rarity(postings, term)) for term in present}
            found[stem(word)] = worths
    return list(found.values())


def _forms(postings: Postings, word: str) -> Iterator[tuple[str, float]]:
    """The weakest first. Names shorten words (`auth`) and run them together (`getenv`)."""
    term, names = stem(word), postings.name_terms
    for other in alike(term):
        yield other, _SYNONYM
    for length in range(4, len(word) - 1):
        if word[:length] in names:
            yield word[:length], _SHORTENED
    if len(term) > 3:
        # The stemmer leaves `slugify` apart from `slug`, and `paginate` from `page`.
        for other in postings.extending(term.removesuffix("e")):
            if _ENDING.fullmatch(other[len(term.removesuffix("e")) :]):
                yield other, _DERIVED
    for other in postings.run_together(term)[:_MOST_COMPOUNDS]:
        yield other, _RUN_TOGETHER
    for other in respelt(term):
        yield other, _RESPELT
    yield term, 1


def _joined(words: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """`query set` as `queryset`, `log the user out` as `logout`, and `time to live` as `ttl`."""
    near = [*pairwise(words)]
    for at, word in enumerate(words):
        if word in ("in", "out", "up", "down", "back", "off"):
            near += [(verb, word) for verb in words[max(0, at - 4) : at]]
    for first, second in near:
        for joined in (first + second, stem(first) + second):
            yield stem(joined), (first, second)
    for size in (3, 4):
        for run in (words[at : at + size] for at in range(len(words) - size + 1)):
            initials = "".join(word[0] for word in run)
            if STOP_WORDS.isdisjoint((run[0], run[-1])):
                yield initials, run


def _rarity(postings: Postings, term: str) -> float:
    having = min(len(postings.lists.get(term, ())), postings.count)
    return math.log(1 + (postings.count - having + 0.5) / (having + 0.5)) + 0.1


def _gathered(
    graph: Graph, postings: Postings, asked: list[_Word], wanted: Wanted
) -> tuple[dict[int, float], dict[int, float]]:
    """For the most promising entries: the sum of their words' scores, and the worth matched."""
    rough: dict[int, float] = {}
    room = _MOST_READ * (1 if wanted is None else 5)
    terms = [(worth, term) for word in asked for term, worth in word.items()]
    for worth, term in sorted(terms, reverse=True):
        entries = postings.lists[term]
        if len(entries) <= room or not rough:
            get = rough.get
            for posting in entries[:room]:
                entry = posting >> STRENGTH_BITS
                rough[entry] = get(entry, 0) + worth * (8 + (posting & FULL_STRENGTH))
            room = max(0, room - len(entries))
    ids = postings.ids
    live = (e for e in sorted(rough, key=rough.__getitem__, reverse=True) if ids[e])
    best = list(islice((e for e in live if not wanted or wanted(graph.symbol(ids[e]))), _RESCORED))
    totals, matched = dict.fromkeys(best, 0.0), dict.fromkeys(best, 0.0)
    for word in asked:
        scores: dict[int, tuple[float, float]] = {}
        for term, worth in word.items():
            for entry, strength in _strengths(postings.lists[term], totals):
                scores[entry] = max(scores.get(entry, (0, 0)), (worth * strength, worth))
        for entry, (score, worth) in scores.items():
            totals[entry] += score
            matched[entry] += worth
    return totals, matched


def _strengths(entries: Sequence[int], among: dict[int, float]) -> Iterator[tuple[int, float]]:
    if len(entries) > 6 * len(among):
        places = {bisect_left(entries, entry << STRENGTH_BITS) for entry in among} - {len(entries)}
        entries = [entries[at] for at in places]
    for posting in entries:
        if posting >> STRENGTH_BITS in among:
            yield posting >> STRENGTH_BITS, (posting & FULL_STRENGTH) / FULL_STRENGTH


def _name_fit(symbol: Symbol, known: set[str]) -> float:
    """A name that says nothing beyond the question is likelier to be its subject."""
    own = terms_of(symbol.name) if symbol.index else []
    return 1 + _NAME_FIT * sum(term in known for term in own) / len(own) if own else 1


def _standing(graph: Graph, symbol: Symbol) -> float:
    """What is much used comes before what is not, and what acts before what only holds."""
    standing = 1 + 0.1 * math.log1p(min(len(graph.incoming(symbol)), 200))
    if symbol.kind in VALUE_KINDS:
        standing *= 0.5 if symbol.flags & ASSIGNED else 0.75 if symbol.kind == "property" else 0.6
    if symbol.kind in CALLABLE_KINDS:  # a long function does the work, and a short one passes it on
        standing *= math.pow(
            min(symbol.end_line - symbol.line + 1, _MOST_LINES) / _USUAL_LINES, 0.05
        )
    if symbol.flags & LOCAL or not symbol.index:
        standing *= 0.75
    if in_test_module(symbol):
        standing *= _TEST
    return standing * 0.7 if role_of_file(graph.files[symbol.file]) else standing
