"""The lists in `Head.flows`. Under a plain name are the calls of that name that pass something."""

from msgspec.msgpack import Decoder

from codecairn.facts.expressions import Expr

_FLOWS = Decoder(dict[str, list[Expr]])


def assigning(name: str) -> str:
    """The list of the assignments to fields and variables of this name."""
    return "=" + name


def deriving(name: str) -> str:
    """The list of the classes that have a base of this name."""
    return "<" + name


def unpack_flows(packed: bytes) -> dict[str, list[Expr]]:
    return _FLOWS.decode(packed) if packed else {}
