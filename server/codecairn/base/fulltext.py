"""Text and queries prepared for FTS5, so that no character of either is ever syntax.

Create the table with `tokenize="{TOKENIZER}"`, store `searchable(text)` in it, and match it
against `match_all(query)`, or against `terms` or `loose_terms` joined by OR.
"""

from itertools import pairwise

from codecairn.base.words import is_unspaced, runs, split_words, word_set

TOKENIZER = "porter unicode61 remove_diacritics 2"

_MIN_PREFIX = 4
_FILLERS = word_set(
    "a an and are as at be by can did do does for from how i in is it of on or our that the this "
    "to was we were what when where which who why with"
)


def searchable(*texts: str) -> str:
    """What to store in a full-text column.

    Identifiers are there in parts and, at the end so that phrases hold, whole. Chinese and its
    like are there character by character, so that a phrase query is a substring match.
    """
    parts: list[str] = []
    wholes: list[str] = []
    for run in runs(" ".join(texts)):
        pieces = _pieces(run)
        parts += pieces
        if len(pieces) > 1 and not is_unspaced(run):
            wholes.append(run.lower())
    return " ".join(parts + wholes)


def match_all(query: str) -> str:
    """A MATCH expression for rows with every word of the query; "" if it has no word."""
    return " AND ".join(terms(query))


def terms(query: str) -> list[str]:
    """A MATCH expression for each word. Words such as "the" count only when there is no other."""
    return _distinct([_term(run) for run in _meaningful(query)])


def loose_terms(query: str) -> list[str]:
    """As `terms`, and also each part of an identifier and each pair of Chinese characters."""
    found = terms(query)
    for run in _meaningful(query):
        pieces = _pieces(run)
        if is_unspaced(run):
            found += [f'"{first} {second}"' for first, second in pairwise(pieces)]
        elif len(pieces) > 1:
            found += [_term(p) for p in pieces if len(p) > 2 and p not in _FILLERS]
    return _distinct(found)


def _meaningful(query: str) -> list[str]:
    found = runs(query)
    return [run for run in found if run.lower() not in _FILLERS] or found


def _term(run: str) -> str:
    pieces = _pieces(run)
    phrase = '"' + " ".join(pieces) + '"'
    if is_unspaced(run):
        return phrase
    if len(pieces) > 1:
        return f'({phrase} OR "{run.lower()}")'
    # A whole word scores twice, so it ranks above a longer word that it begins.
    return f"({phrase} OR {phrase}*)" if len(run) >= _MIN_PREFIX and run.isalpha() else phrase


def _pieces(run: str) -> list[str]:
    return list(run) if is_unspaced(run) else split_words(run)


def _distinct(found: list[str]) -> list[str]:
    return list(dict.fromkeys(found))
