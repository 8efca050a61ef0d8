"""Ordering the best matches of a sentence by how well each answers it."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from codecairn.analysis.search.english import stem
from codecairn.base.words import split_words
from codecairn.knowledge.query.sentences import Idea, Question, kinds_of
from codecairn.knowledge.values import EntryRow

#: What a word counts for in a fact's subject, the rest of its summary, and its detail.
_SUBJECT, _SUMMARY, _DETAIL = 1.0, 0.85, 0.6
#: What is added for being of the kind that is wanted, and for a subject that was asked about.
_KIND, _FOCUS = 0.4, 0.25
#: A word this long is also found inside another, as `alert` is in `sendalerts`.
_SHORTEST_PART = 5
_SUBJECT_END = re.compile(r": | is (?:handled|an env|queued|described|`)| has | runs | when ")
_UNTELLING = frozenset(map(stem, ["route", "setting", "model", "schema", "command", "any", "api"]))


def best_first(
    question: Question, rarities: Mapping[str, float], entries: Sequence[EntryRow]
) -> list[EntryRow]:
    """`rarities` is by each idea's word. Equals keep their order."""
    return sorted(entries, key=lambda entry: -_score(question, rarities, entry))


def _score(question: Question, rarities: Mapping[str, float], entry: EntryRow) -> float:
    subject = _SUBJECT_END.split(entry.summary, maxsplit=1)[0]
    subject = re.sub(r"<[^>]*>|\{[^}]*\}|/:\w+", " ", subject)
    places = (
        (_terms(subject), _SUBJECT),
        (_terms(" ".join([entry.summary, *entry.symbols])), _SUMMARY),
        (_terms(entry.detail), _DETAIL),
    )
    worth = met = 0.0
    for idea in question.ideas:
        weight = idea.weight * rarities[idea.word]
        worth += weight
        met += weight * max(share * _strength(idea, terms) for terms, share in places)
    named = [t for t in _terms(subject) if " " not in t and t not in _UNTELLING and len(t) > 1]
    asked = sum(max(idea.terms.get(term, 0) for idea in question.ideas) for term in named)
    kind = max((question.kinds.get(each, 0) for each in kinds_of(entry.summary)), default=0)
    return met / (worth or 1) + _KIND * kind + _FOCUS * asked / (len(named) or 1)


def _strength(idea: Idea, terms: frozenset[str]) -> float:
    best = max((sure for term, sure in idea.terms.items() if term in terms), default=0)
    if best < 1 and len(part := stem(idea.word)) >= _SHORTEST_PART:
        return max(best, 0.8 * any(part in term for term in terms))
    return best


@lru_cache(maxsize=2048)
def _terms(text: str) -> frozenset[str]:
    """Its stems, and each pair of them that ends in a short word such as `in`."""
    stems = list(map(stem, split_words(text)))
    return frozenset([*stems, *(f"{a} {b}" for a, b in pairwise(stems) if len(b) < 4)])
