"""A file's terms and details for other files' sake, each unpacked when it is first asked for.

Resolving one file may look into hundreds of others, and at only a few terms of each.
"""

from functools import lru_cache
from typing import Protocol, TypeVar

from msgspec import Raw, Struct
from msgspec.msgpack import Decoder

from codecairn.base.compression import decompress
from codecairn.facts.expressions import Term
from codecairn.facts.symbols import Detail

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Numbered(Protocol[T_co]):
    def __getitem__(self, number: int, /) -> T_co: ...


class Glimpse(Protocol):
    """A whole `Body` is one too."""

    @property
    def terms(self) -> Numbered[Term]: ...

    @property
    def details(self) -> Numbered[Detail]: ...


class _Packed(Struct, array_like=True, gc=False):
    terms: list[Raw]
    details: list[Raw]


class _OnDemand(dict[int, T]):
    __slots__ = ("_decoder", "_packed")

    def __init__(self, packed: list[Raw], decoder: "Decoder[T]") -> None:
        self._packed, self._decoder = packed, decoder

    def __missing__(self, number: int) -> T:
        found = self[number] = self._decoder.decode(self._packed[number])
        return found


class _Glimpse(Struct, gc=False):
    terms: _OnDemand[Term]
    details: _OnDemand[Detail]


_PACKED = Decoder(_Packed)
_TERM: Decoder[Term] = Decoder(Term)
_DETAIL = Decoder(Detail)


@lru_cache(maxsize=48)
def glimpse_of(body: bytes) -> Glimpse:
    """`body` is as in `Packed`."""
    packed = _PACKED.decode(decompress(body))
    return _Glimpse(_OnDemand(packed.terms, _TERM), _OnDemand(packed.details, _DETAIL))
