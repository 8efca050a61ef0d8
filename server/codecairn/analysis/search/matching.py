"""The definitions that share the most with a request's words, and how much each shares."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from codecairn.analysis.search.english import (
    FILLERS,
    REPORTING,
    alike,
    content_words,
    joined,
    respelt,
    stem,
)
from codecairn.analysis.search.names import Wanted
from codecairn.analysis.search.postings import (
    ENTRY_SHIFT,
    FREQUENCY_SHIFT,
    FULL_FREQUENCY,
    FULL_STRENGTH,
    Postings,
)
from codecairn.analysis.search.request import Request
from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph

#: Of a long text, the words that say the most.
MOST_WORDS = 120
#: Lists are read whole, the most telling first, up to this many postings for each candidate wanted.
#: The rest only add to the candidates, so that a question costs the same in a project of any size.
_READ_FOR_EACH = 300
_LEADING_FILES = 8

# What a stand-in for a word is worth, beside the word itself.
_FILLER = 0.35
_SYNONYM = 0.6
_SHORTENED = 0.6
_RUN_TOGETHER = 0.7
_DERIVED = 0.8
_RESPELT = 0.9
_MOST_COMPOUNDS = 12
_ENDING = re.compile("ifi|in|iz|ion|abl|[dgmnpt]?[eo]r")
#: What being in the title or the opening adds to a word's weight, and what a use in code counts.
_IN_TITLE, _IN_OPENING, _IN_CODE = 2.0, 0.7, 0.35
#: What a word keeps if it is in comments and strings but in no name. It may be rare there, and
#: still be everyday English.
_PLAIN_ENGLISH = 0.35


class Word(NamedTuple):
    text: str
    #: The worth of each term that can stand for it: more for a rare one.
    worths: dict[str, float]
    #: How much the request dwells on it.
    weight: float
    in_title: bool
    #: It is an identifier of several parts.
    is_whole: bool


class Match(Struct):
    """Sums over the words that a definition or a file shares with a request."""

    strength: float = 0
    frequency: float = 0
    title_strength: float = 0
    title_frequency: float = 0
    #: The worth of the title's words that it has at all.
    title_worth: float = 0
    wholes: float = 0
    #: What each word gave.
    words: dict[str, float] = {}

    @property
    def total(self) -> float:
        return self.strength + self.frequency + self.wholes


def understood(postings: Postings, request: Request) -> list[Word]:
    """The request's words that the project has in some form, the most telling first."""
    title = set(content_words(request.title))
    forms = {word: dict(_forms(postings, word)) for word in title}
    together = set()
    for term, parts in joined(request.title_words):
        if term in postings.name_terms:
            for part in title.intersection(parts):
                forms[part][term] = 1
        elif len(parts) == 2 and title.issuperset(parts):
            together.add(term)
    said: dict[str, list[str]] = {}
    for word in request.words:
        said.setdefault(stem(word), []).append(word)
    found, is_report = [], len(said) > len(title)
    for term, words in said.items():
        word = next((word for word in words if word in title), words[0])
        prose = sum(request.prose_words[each] for each in words)
        count = prose + _IN_CODE * (sum(request.words[each] for each in words) - prose)
        # A stand-in is worth no more than the word would be, however rare it is.
        own = rarity(postings, term)
        worths = {
            form: worth * min(own, rarity(postings, form)) * (_FILLER if word in FILLERS else 1)
            for form, worth in forms.get(word, {term: 1}).items()
            if form in postings.lists
        }
        weight = _dwelling(count) + _IN_TITLE * (word in title)
        weight += _IN_OPENING * (not request.opening_words.isdisjoint(words))
        weight *= _PLAIN_ENGLISH + (1 - _PLAIN_ENGLISH) * _in_names(postings, term)
        weight *= _FILLER if word in REPORTING and (is_report or word not in title) else 1
        found.append(Word(word, worths, weight, word in title, is_whole=False))
    squeezed = "".join(request.title_words)
    for term in sorted((together | request.wholes.keys()) - said.keys()):
        if term in postings.lists:
            weight = _dwelling(request.wholes[term]) + _IN_TITLE * (term[:-1] in squeezed)
            found.append(Word(term, {term: rarity(postings, term)}, weight, False, is_whole=True))
    found = [word for word in found if word.worths]
    return nlargest(MOST_WORDS, found, key=lambda word: word.weight * max(word.worths.values()))


def rarity(postings: Postings, term: str) -> float:
    return _rarity(len(postings.lists.get(term, ())), postings.count)


def file_matches(postings: Postings, words: Sequence[Word]) -> dict[str, Match]:
    """By path. A word's strength in a file says whether it is in the file's path."""
    lists, count = postings.file_lists, len(postings.file_entries)
    own = [(word, max(word.worths, key=word.worths.__getitem__)) for word in words]
    own = [(word, stem(word.text) if stem(word.text) in lists else term) for word, term in own]
    words = [
        word._replace(worths={term: _rarity(len(lists[term]), count) * _density(postings, term)})
        for word, term in own
        if term in lists and word.text not in FILLERS
    ]
    rough = _rough(lists, words, 100 * _READ_FOR_EACH)
    best = nlargest(100, (entry for entry in rough if postings.paths[entry]), rough.__getitem__)
    return {postings.paths[entry]: match for entry, match in _exact(lists, words, best).items()}


def matches(
    graph: Graph,
    postings: Postings,
    words: Sequence[Word],
    files: dict[str, Match],
    named: Iterable[Symbol],
    wanted: Wanted,
    most: int,
) -> dict[Symbol, Match]:
    """The most promising definitions, with some of the best files' and those that are named."""
    ids, bulks = postings.ids, postings.bulks
    rough = _rough(postings.lists, words, most * _READ_FOR_EACH * (1 if wanted is None else 3))

    rough = {entry: worth * bulks[entry] for entry, worth in rough.items()}

    def best(entries: Iterable[int], count: int) -> list[int]:
        ranked = sorted(entries, key=rough.__getitem__, reverse=True)
        live = (entry for entry in ranked if ids[entry])
        return list(islice((e for e in live if not wanted or wanted(graph.symbol(ids[e]))), count))

    chosen = best(rough, most)
    leading = nlargest(_LEADING_FILES, files, key=lambda path: files[path].total)
    for place, path in enumerate(leading):
        chosen += best(filter(rough.__contains__, postings.entries_in(path)), most // (place + 4))
    for symbol in filter(wanted, named):
        chosen += [entry for entry in postings.entries_in(symbol.file) if ids[entry] == symbol.id]
    return {graph.symbol(ids[e]): m for e, m in _exact(postings.lists, words, chosen).items()}


def _in_names(postings: Postings, term: str) -> float:
    """1 for a word that names use freely, or that the project has only in another form."""
    having = len(postings.lists.get(term, ()))
    return math.sqrt(min(1, 6 * postings.name_terms[term] / having)) if having else 1


def _density(postings: Postings, term: str) -> float:
    """A word that fills the files that have it is their subject."""
    having = len(postings.lists.get(term, ()))
    return math.sqrt(math.log1p((having + 1) / (len(postings.file_lists[term]) + 2)))


def _dwelling(count: float) -> float:
    return 3 * count / (count + 2)


def _rarity(having: int, count: int) -> float:
    having = min(having, count)
    return math.log(1 + (count - having + 0.5) / (having + 0.5)) + 0.1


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


_LOW_BITS = (1 << ENTRY_SHIFT) - 1
_STRENGTHS = [(bits & FULL_STRENGTH) / FULL_STRENGTH for bits in range(_LOW_BITS + 1)]
_FREQUENCIES = [(bits >> FREQUENCY_SHIFT) / FULL_FREQUENCY for bits in range(_LOW_BITS + 1)]
_ROUGH = [0.1 + one + 0.7 * other for one, other in zip(_STRENGTHS, _FREQUENCIES, strict=True)]


def _rough(
    lists: Mapping[str, Sequence[int]], words: Sequence[Word], room: int
) -> dict[int, float]:
    rough: dict[int, float] = defaultdict(float)
    terms = [(word.weight * worth, term) for word in words for term, worth in word.worths.items()]
    for worth, term in sorted(terms, reverse=True):
        postings = lists[term]
        if len(postings) <= room or not rough:
            for posting in postings[:room]:
                rough[posting >> ENTRY_SHIFT] += worth * _ROUGH[posting & _LOW_BITS]
            room = max(0, room - len(postings))
    return rough


def _exact(
    lists: Mapping[str, Sequence[int]], words: Sequence[Word], entries: Iterable[int]
) -> dict[int, Match]:
    found = {entry: Match() for entry in entries}
    for word in words:
        best: dict[int, tuple[float, float, float]] = {}
        for term, worth in word.worths.items():
            for posting in _among(lists[term], found):
                entry, bits = posting >> ENTRY_SHIFT, posting & _LOW_BITS
                given = worth * _STRENGTHS[bits], worth * _FREQUENCIES[bits], worth
                if entry not in best or given > best[entry]:
                    best[entry] = given
        for entry, (strength, frequency, worth) in best.items():
            match = found[entry]
            if word.is_whole:
                match.wholes += word.weight * (strength + frequency)
                continue
            match.words[word.text] = word.weight * (strength + frequency)
            match.strength += word.weight * strength
            match.frequency += word.weight * frequency
            if word.in_title:
                match.title_strength += strength
                match.title_frequency += frequency
                match.title_worth += worth
    return found


def _among(postings: Sequence[int], entries: Collection[int]) -> list[int]:
    if len(postings) > 8 * len(entries):
        places = {bisect_left(postings, entry << ENTRY_SHIFT) for entry in entries}
        postings = [postings[at] for at in places - {len(postings)}]
    return [posting for posting in postings if posting >> ENTRY_SHIFT in entries]
