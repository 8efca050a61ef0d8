"""Splitting names and prose into words, the same way for code search and full-text search."""

import re
import unicodedata

#: The bytes of ASCII names, and a table for `bytes.translate` that makes every other a space.
NAME_BYTES = bytes(b for b in range(128) if chr(b).isalnum() or chr(b) == "_")
NAMES_ONLY = bytes(b if b in NAME_BYTES else 32 for b in range(256))

# Thai, kana, Han and Hangul: written without spaces, or with particles joined to a word.
_UNSPACED = (
    "\u0e01-\u0e4e\u3005\u3007\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
# These are compiled on first use, by `re`'s cache, as large classes take milliseconds.
_RUN = f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+"
_ASCII_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")


def split_words(text: str) -> list[str]:
    """Lower-case words and identifier parts: `parseHTTPHeader_v2` is parse, http, header, v, 2.

    A run of Chinese, Japanese, Korean or Thai stays one item; see `is_unspaced`.
    """
    if text.isascii():
        return [part.lower() for part in _ASCII_PART.findall(text)]
    return [part for run in runs(text) for part in _parts(run)]


def runs(text: str) -> list[str]:
    """The stretches of letters and digits, in their own case, cut where the script changes."""
    return re.findall(_RUN, unicodedata.normalize("NFKC", text))


def is_unspaced(word: str) -> bool:
    """Whether a word from `split_words` or `runs` is in a script that must match by substring."""
    return not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


def word_set(spaced: str) -> frozenset[str]:
    """A long list of words, written compactly."""
    return frozenset(spaced.split())


def _parts(run: str) -> list[str]:
    if run.isascii():
        return [part.lower() for part in _ASCII_PART.findall(run)]
    if is_unspaced(run):
        return [run]
    shape = "".join("0" if c.isdigit() else "A" if c.isupper() else "a" for c in run)
    shape = "".join(c if c == "s" else form for c, form in zip(run, shape, strict=True))
    return [run[part.start() : part.end()].lower() for part in _ASCII_PART.finditer(shape)]
