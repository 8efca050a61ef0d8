"""A small sample of a piece of code, from which its likeness to other code can be estimated."""

import heapq
import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from codecairn.base.words import word_set

_SAMPLE = 96
_BYTES = 3
_MASK = (1 << 8 * _BYTES) - 1
_OWN_NAME = "\0"
#: Words that a body can be made of while saying nothing about which definition it is.
_COMMONPLACE = word_set(
    """0 abstract async await class const def default do else end error export extends false fn for
    func function if implemented in int is let local new nil none not notimplemented
    notimplementederror null nullptr ok override panic pass private protected pub public raise
    return self static struct super then this throw todo true undefined unimplemented
    unsupportedoperationexception var void yield"""
)


def sketch(texts: Sequence[str], own_name: str) -> str:
    """The smallest hashes of its words and of its pairs of tokens, apart from its own name."""
    plain = [_OWN_NAME if t == own_name else _unquoted(t) for t in texts]
    found = {*map(" ".join, pairwise(plain)), *filter(_is_telling, plain)}
    hashes = {_scrambled(zlib.crc32(feature.encode(errors="replace"))) for feature in found}
    sample = heapq.nsmallest(_SAMPLE, hashes)
    return b64encode(b"".join(value.to_bytes(_BYTES) for value in sample)).decode()


def telling_words(texts: Sequence[str], own_name: str) -> int:
    """How many distinct names and literals the code has."""
    return sum(map(_is_telling, set(map(_unquoted, texts)) - {own_name}))


def likeness(first: str, second: str) -> float:
    """The share of features that two pieces of code have in common, from 0 to 1."""
    one, other = features(first), features(second)
    shared = one & other
    if not shared:
        return 0.0
    # A full sample says nothing about the hashes beyond its largest.
    horizon = min(max(sample) if len(sample) >= _SAMPLE else _MASK for sample in (one, other))
    return len(shared) / sum(value <= horizon for value in one | other)


@lru_cache(maxsize=8192)
def features(text: str) -> frozenset[int]:
    """The hashes in a sketch."""
    try:
        data = b64decode(text)
    except ValueError:
        return frozenset()
    return frozenset(int.from_bytes(data[at : at + _BYTES]) for at in range(0, len(data), _BYTES))


def _scrambled(checksum: int) -> int:
    """A CRC is linear, so the smallest of similar texts would not be a fair sample."""
    return (checksum * 0x9E3779B1 >> 16) & _MASK


def _unquoted(text: str) -> str:
    return text.strip("'\"`") or text[:1].replace("'", '"')


def _is_telling(text: str) -> bool:
    return text.lower() not in _COMMONPLACE and any(map(str.isalnum, text))
