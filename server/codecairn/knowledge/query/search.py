"""Full-text search that ranks the sources and the open project as if they were one table."""

import math
from collections.abc import Iterable, Sequence

from codecairn.base import fulltext
from codecairn.base.words import is_unspaced, runs, split_words
from codecairn.knowledge.store.queries import Filter, Ranked, Shelf
from codecairn.knowledge.values import FactRow

MAX_BATCH = 65
MAX_GROUPS = 20


def groups_of(query: str) -> list[str]:
    parts = (part.strip() for part in query.replace("；", ";").split(";"))
    return list(dict.fromkeys(part for part in parts if runs(part)))


def search_group(
    shelves: Sequence[Shelf], group: str, wanted: Filter, count: int
) -> tuple[list[FactRow], int]:
    """The best `count` facts with any of the words, and how many there are in all."""
    frequencies = _frequencies(shelves, group)
    sizes = [shelf.size() for shelf in shelves]
    ranked: list[Ranked] = []
    total = 0
    for at, shelf in enumerate(shelves):
        # BM25 values a term by its rarity on one shelf; this makes that its rarity on all.
        weighted = [
            (term, _rarity(sum(found), sum(sizes)) / _rarity(found[at], sizes[at]))
            for term, found in frequencies.items()
            if found[at]
        ]
        # Some may turn out to be repeats.
        rows, matches = shelf.search(weighted, wanted, 2 * count + 10)
        ranked += rows
        total += matches
    facts = without_repeats(row.fact for row in sorted(ranked, key=lambda row: row.order))
    return facts[:count], total - len(ranked) + len(facts)


def facts_naming(shelf: Shelf, repo: str, path: str, symbol: str) -> list[FactRow]:
    """The facts that list a definition among their symbols, and its file if they list any."""
    words = fulltext.match_all(symbol)
    rows, _ = shelf.search([(f"symbols : ({words})", 1)] if words else [], Filter(repo=repo), 50)
    return [
        fact
        for _, fact in rows
        if symbol in fact.symbols and (path in fact.source_files or not fact.source_files)
    ]


def without_repeats(facts: Iterable[FactRow]) -> list[FactRow]:
    """Only a fact that one repo states twice, word for word and of the same files, is a repeat."""
    first: dict[object, FactRow] = {}
    for fact in facts:
        said = fact.repo, fact.category, fact.summary, fact.detail, fact.source_files
        first.setdefault(said, fact)
    return list(first.values())


def _frequencies(shelves: Sequence[Shelf], group: str) -> dict[str, list[int]]:
    """By term, its number of facts on each shelf."""
    found: dict[str, list[int]] = {}
    meaningful = set(fulltext.terms(group))
    for word in list(dict.fromkeys(group.split()))[: fulltext.MAX_TERMS]:
        if len(runs(word)) == 1 and not meaningful.intersection(fulltext.terms(word)):
            continue
        for terms in _readings(word):
            counted = {term: [shelf.frequency(term) for shelf in shelves] for term in terms}
            if any(map(any, counted.values())):
                found |= counted
                break
    return dict(list(found.items())[: fulltext.MAX_TERMS])


def _readings(word: str) -> list[list[str]]:
    """Ways to search for a word, strictest first: `app/auth.py` is a phrase before it is parts."""
    pieces = [p for part in split_words(word) for p in (part if is_unspaced(part) else [part])]
    if not pieces:
        return []
    strict = fulltext.terms(word) if len(runs(word)) == 1 else ['"' + " ".join(pieces) + '"']
    if any(map(is_unspaced, pieces)):
        # Nothing marks where the words of a Chinese question end.
        return [strict, fulltext.loose_terms(word)]
    # Many facts list every file of their module, so a plain word is sought in paths only if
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
