"""Full-text search that ranks the sources and the open project as if they were one table."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from codecairn.base import fulltext
from codecairn.base.words import is_unspaced, runs, split_words
from codecairn.knowledge.query.ranking import best_first
from codecairn.knowledge.query.sentences import Question, is_sentence, question_of
from codecairn.knowledge.store.queries import Ranked, Shelf
from codecairn.knowledge.values import EntryRow, Filter

MAX_SEARCHES = 20
# Each term is one SELECT of a compound statement, of which SQLite allows 500.
_MAX_TERMS = 400
#: A longer text is taken as keywords.
_MAX_IDEAS = 40
#: So many of a sentence's matches are weighed in full. Any others follow them.
_WEIGHED = 150


class Found(NamedTuple):
    entries: list[EntryRow]
    total: int
    #: The searches that found nothing.
    unmatched: list[str]
    #: In a batch, the searches that have more matches than were taken.
    with_more: list[str]
    #: The searches past `MAX_SEARCHES`.
    not_run: list[str]
    #: The keywords at the end of a search that was too long to use whole.
    unused_keywords: list[str]


def searches_of(query: str) -> list[str]:
    parts = (part.strip() for part in query.replace("；", ";").split(";"))
    return list(dict.fromkeys(part for part in parts if runs(part)))


def search(shelves: Sequence[Shelf], query: str, wanted: Filter, count: int) -> Found:
    """The best `count` entries for each of the query's searches, one search after another."""
    searches = searches_of(query)
    entries: list[EntryRow] = []
    totals: dict[str, int] = {}
    unused: list[str] = []
    for text in searches[:MAX_SEARCHES]:
        if is_sentence(text) and 0 < len((question := question_of(text)).ideas) <= _MAX_IDEAS:
            (best, totals[text]), left_out = _answers(shelves, question, wanted, count), list[str]()
        else:
            frequencies, left_out = _frequencies(shelves, text)
            best, totals[text] = _best(shelves, frequencies, wanted, count)
        entries += best
        unused += left_out
    entries, is_batch = without_repeats(entries), len(searches) > 1
    return Found(
        entries=entries,
        total=len(entries) if is_batch else sum(totals.values()),
        unmatched=[text for text, total in totals.items() if not total],
        with_more=[text for text, total in totals.items() if is_batch and total > count],
        not_run=searches[MAX_SEARCHES:],
        unused_keywords=unused,
    )


def _answers(
    shelves: Sequence[Shelf], question: Question, wanted: Filter, count: int
) -> tuple[list[EntryRow], int]:
    size = sum(shelf.size() for shelf in shelves)
    frequencies: dict[str, list[int]] = {}
    weights, rarities = {}, {}
    for idea in question.ideas:
        # Stems are sought as the starts of words, since the index has a stemmer of its own.
        sure = [f'"{term}"' + "*" * (len(term) > 3) for term, s in idea.terms.items() if s > 0.8]
        others = [f'"{term}"' for term, s in idea.terms.items() if s <= 0.8]
        for spellings, share in ((others, 0.4), ([f'"{idea.word}"', *sure], 1)):
            term = f"{{summary detail symbols}} : ({' OR '.join(spellings)})"
            found = [shelf.frequency(term) for shelf in shelves] if spellings else []
            if any(found):
                frequencies[term], weights[term] = found, idea.weight * share
            # A word that no fact has tells little. The rest count nearly alike.
            rarities[idea.word] = math.sqrt(1 + _rarity(sum(found), size)) if any(found) else 1
    # Looser synonyms help to choose among matches, and by themselves are no answer.
    if set(rarities.values()) == {1}:
        return [], 0
    entries, total = _best(shelves, frequencies, wanted, max(count, _WEIGHED), weights)
    return [*best_first(question, rarities, entries[:_WEIGHED]), *entries[_WEIGHED:]][:count], total


def _best(
    shelves: Sequence[Shelf],
    frequencies: dict[str, list[int]],
    wanted: Filter,
    count: int,
    weights: Mapping[str, float] = {},
) -> tuple[list[EntryRow], int]:
    """The best `count` entries with any of the terms, and how many there are in all."""
    sizes = [shelf.size() for shelf in shelves]
    ranked: list[Ranked] = []
    total = 0
    for at, shelf in enumerate(shelves):
        # BM25 values a term by its rarity on one shelf; this makes that its rarity on all.
        weighted = [
            (
                term,
                weights.get(term, 1)
                * _rarity(sum(found), sum(sizes))
                / _rarity(found[at], sizes[at]),
            )
            for term, found in frequencies.items()
            if found[at]
        ]
        # Some may turn out to be repeats.
        rows, matches = shelf.search(weighted, wanted, 2 * count + 10)
        ranked += rows
        total += matches
    entries = without_repeats(row.entry for row in sorted(ranked, key=lambda row: row.order))
    return entries[:count], total - len(ranked) + len(entries)


def entries_naming(shelf: Shelf, repo: str, path: str, symbol: str) -> list[EntryRow]:
    """The entries that list a definition among their symbols, and its file if they list any."""
    words = fulltext.match_all(symbol)
    terms = [(f"symbols : ({words})", 1)] if words else []
    rows, _ = shelf.search(terms, Filter(repo=repo), shelf.size())
    return [
        entry
        for _, entry in rows
        if symbol in entry.symbols and (path in entry.source_files or not entry.source_files)
    ]


def without_repeats(entries: Iterable[EntryRow]) -> list[EntryRow]:
    """A repeat is what one repo states twice, word for word and of the same files."""
    first: dict[object, EntryRow] = {}
    for entry in entries:
        said = entry.repo, entry.category, entry.summary, entry.detail, entry.source_files
        first.setdefault(said, entry)
    return list(first.values())


def _frequencies(shelves: Sequence[Shelf], text: str) -> tuple[dict[str, list[int]], list[str]]:
    """By term, its number of entries on each shelf; and the keywords for which there is no room."""
    found: dict[str, list[int]] = {}
    unused = []
    words = list(dict.fromkeys(text.split()))
    for word in [word for word in words if not _is_filler(word)] or words:
        for terms in _readings(word):
            counts = ((term, [shelf.frequency(term) for shelf in shelves]) for term in terms)
            if occurring := {term: count for term, count in counts if any(count)}:
                if len(found | occurring) > _MAX_TERMS:
                    unused.append(word)
                else:
                    found |= occurring
                break
    return found, unused


def _is_filler(word: str) -> bool:
    """Whether it is dropped from beside another word, as "the" is."""
    return fulltext.terms(f"{word} 0") == fulltext.terms("0") != fulltext.terms(word)


def _readings(word: str) -> list[list[str]]:
    """Ways to search for a word, strictest first: `app/auth.py` is a phrase before it is parts."""
    pieces = [p for part in split_words(word) for p in (part if is_unspaced(part) else [part])]
    if not pieces:
        return []
    strict = fulltext.terms(word) if len(runs(word)) == 1 else ['"' + " ".join(pieces) + '"']
    if any(map(is_unspaced, pieces)):
        # Nothing marks where the words of a Chinese question end.
        return [strict, fulltext.loose_terms(word)]
    # Many entries list every file of their module, so a plain word is sought in paths only if
    # nothing says it.
    said = [f"{{summary detail symbols}} : {term}" for term in strict] if word.isalnum() else []
    if len(pieces) > 1:
        return [said, strict, [fulltext.match_all(" ".join(pieces))], _listed(word)]
    (piece,) = pieces
    # The index holds stems, which a word that is nearly typed out can be longer than.
    stems = [[f'"{piece[:length]}"'] for length in range(len(piece) - 1, 4, -1)][:3]
    return [said, strict, [f'"{piece}"*'] if len(piece) > 2 else [], *stems]


def _listed(word: str) -> list[str]:
    """`login,refund` is a list typed without spaces."""
    items = word.replace("|", ",").split(",")
    return [term for item in items for term in fulltext.terms(item)] if items[1:] else []


def _rarity(matches: int, size: int) -> float:
    """As FTS5 computes it."""
    return max(math.log((max(size - matches, 0) + 0.5) / (matches + 0.5)), 1e-6)
