"""What resolution makes of a file's sites."""

from typing import Final

from msgspec import Struct

from codecairn.base.results import Confidence

EXACT: Final = 0
LIKELY: Final = 1
POSSIBLE: Final = 2
CONFIDENCE_NAMES: Final[tuple[Confidence, ...]] = ("exact", "likely", "possible")

# How an edge was found.
DECLARED: Final = 0
INFERRED: Final = 1  # through a type that was inferred, or one of several candidates
FRAMEWORK: Final = 2  # through a framework's convention
STORED: Final = 3  # a function kept in a variable or attribute, or passed through a wrapper
OVERRIDE: Final = 4  # the call names a base's method, and may reach this one
BY_NAME: Final = 5
_VIA_NAMES: Final = ("declared", "inferred", "framework", "stored", "override", "name")

# What a use does to a field, where the site's kind says so. For other uses, the text tells.
READ: Final = 1
WRITE: Final = 2


def via_named(name: str) -> int:
    """A convention's own `via`. The number spells the name, so every process can read it back."""
    return int.from_bytes(name.encode())


#: Through what is passed to an untyped parameter or assigned to a field. Other types may come too.
FLOWED: Final = via_named("flow")


def via_name(via: int) -> str:
    if via < len(_VIA_NAMES):
        return _VIA_NAMES[via]
    return via.to_bytes((via.bit_length() + 7) // 8).decode()


class Edge(Struct, array_like=True, frozen=True, gc=False):
    """A link from the symbol around a site to what the site names. Both ends are symbol ids."""

    kind: int  # CALLS, REFERS, IMPORTS, INHERITS or OVERRIDES
    source: int
    target: int
    line: int
    column: int
    site: int  # index into the body's sites, or -1
    confidence: int
    via: int
    bound: bool  # the receiver fills a RECEIVER parameter, so the arguments start after it
    access: int = 0  # READ, WRITE or neither


class Resolution(Struct, array_like=True, gc=False):
    """One file's edges, and what they depend on."""

    edges: list[Edge]  # in the order of their sites, which is the order of evaluation
    unresolved: dict[str, list[int]]  # by name, the sites of calls whose target is not known
    reads: bytes  # the packed keys that resolution asked for, misses included
    #: The sites that were first to enter a cycle: see `resolve.earlier`.
    tangled: tuple[int, ...] = ()
