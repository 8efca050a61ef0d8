"""What sort of place a name is written in."""

from functools import lru_cache
from typing import Literal, get_args

from codecairn.facts.roles import Role, role_by_kind, role_by_place
from codecairn.languages.notation import is_program

Kind = Literal["code", "template", "config", "comment", "docs", "migration", "data", "generated"]

#: In the order that answers list them.
KINDS: tuple[Kind, ...] = get_args(Kind)
#: Where a name that is gone stops something from working.
LIVE_KINDS = frozenset(KINDS[:3])

_BY_PLACE: dict[Role | None, Kind] = {
    "migrations": "migration",
    "generated": "generated",
    "vendored": "generated",
    "locales": "data",
}
_BY_KIND: dict[Role | None, Kind] = {
    "templates": "template",
    "config": "config",
    "docs": "docs",
    "assets": "data",
    "locales": "data",
    "data": "data",
}


@lru_cache(maxsize=16384)
def kind_of(path: str) -> Kind:
    """Of a file, outside its comments."""
    place = role_by_place(path)
    kind = _BY_KIND.get(role_by_kind(path), "code" if is_program(path) else "config")
    if place == "docs" and kind != "code":
        return "docs"
    if place == "tests" and kind == "config":
        return "data"  # a fixture or a recorded answer
    return _BY_PLACE.get(place, kind)
