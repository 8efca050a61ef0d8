"""The keywords of a recall, and the known facts that they find."""

import re
from collections.abc import Iterable, Sequence

from codecairn.base.words import split_words
from codecairn.memory.categories import urgency_of
from codecairn.memory.values import KnownFact

MOST_FACTS = 10

_SHORTEST_PART = 3


def keywords_of(text: str) -> list[str]:
    """Commas and semicolons separate keywords, unless there is nothing else to look for."""
    words = re.findall(r"[^\s,;，；、]+", text) or text.split()
    return list(dict.fromkeys(words))


def facts_for(
    keywords: Sequence[str], facts: Iterable[KnownFact]
) -> tuple[tuple[KnownFact, ...], list[str]]:
    """Active facts before candidates, then rules and pitfalls, then by hits. Also gives notes."""
    hits = {fact: _hits(keywords, fact) for fact in facts if fact.status != "rejected"}
    found = sorted(
        (fact for fact, count in hits.items() if count or not keywords),
        key=lambda fact: (fact.status != "active", urgency_of(fact.type), -hits[fact]),
    )
    left = len(found) - MOST_FACTS
    notes = (
        [f"{left} more known facts match; narrow the keywords, or see known-facts.md."]
        if left > 0
        else []
    )
    return tuple(found[:MOST_FACTS]), notes


def _hits(keywords: Sequence[str], fact: KnownFact) -> int:
    text = f"{fact.type} {fact.text} {fact.scope.partition(':')[2]}"
    folded = text.casefold()
    return sum(_occurs(keyword.casefold(), text, folded) for keyword in keywords)


def _occurs(keyword: str, text: str, folded: str) -> bool:
    # "a" or "to" is inside nearly every sentence.
    if keyword.isascii() and keyword.isalpha() and len(keyword) < _SHORTEST_PART:
        return keyword in split_words(text)
    return keyword in folded
