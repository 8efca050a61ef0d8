"""Joining one repo's requests to another's routes."""

from collections.abc import Iterable, Sequence

from codecairn.knowledge.components import bare_route, method_of, route_key
from codecairn.knowledge.store.queries import Link, Shelf
from codecairn.knowledge.values import DependencyRow

_ANY = ("", "ANY")


def links_to(shelves: Sequence[Shelf], name: str) -> tuple[list[Link], list[Link]]:
    """The rows for a route such as `POST /orders/7`; and, if it has no method, those below it."""
    route, bare, method = route_key(name), bare_route(name), method_of(name)
    if not route:
        return [], []
    near = [link for shelf in shelves for link in shelf.links_by_route(_stem(route), _stem(bare))]
    near = [link for link in near if _allows(link.row.method, method)]
    same = [link for link in near if _is_same(link.route, link.bare, route, bare)]
    below = (link for link in near if link.route.startswith(f"{route.rstrip('/')}/"))
    return same, [] if method else list(below)


def other_ends(shelves: Sequence[Shelf], links: Iterable[Link]) -> list[Link]:
    """Who calls the routes among these rows, and who serves their requests."""
    wanted: dict[str, list[Link]] = {}
    for link in links:
        # Every service has a root, and a route of parameters alone could be anything.
        if link.bare.strip("/*"):
            wanted.setdefault(_stem(link.bare), []).append(link)
    found = []
    for stem, own in wanted.items():
        near = [other for shelf in shelves for other in shelf.links_by_route(stem, stem)]
        found += [o for o in near if any(_are_joined(link, o, near) for link in own)]
    return found


def callers_elsewhere(shelves: Sequence[Shelf], repo: str, route: str) -> list[DependencyRow]:
    """The other repos' requests for one of this repo's routes, which need not exist any more."""
    same, _ = links_to(shelves, route) if bare_route(route).strip("/*") else ([], [])
    calls = (link for link in same if link.row.relation == "calls" and link.row.repo != repo)
    return [call.row for call in calls if not _stays_at_home(call, same)]


def _are_joined(one: Link, other: Link, near: Sequence[Link]) -> bool:
    if one.row.relation == other.row.relation or not _fit(one, other):
        return False
    call = one if one.row.relation == "calls" else other
    return one.row.repo == other.row.repo or not _stays_at_home(call, near)


def _stays_at_home(call: Link, near: Sequence[Link]) -> bool:
    """A request that its own repo answers is not for another's route of the same path."""
    own = (link for link in near if link.row.repo == call.row.repo)
    return any(link.row.relation == "serves" and _fit(link, call) for link in own)


def _fit(one: Link, other: Link) -> bool:
    is_same = _is_same(one.route, one.bare, other.route, other.bare)
    return is_same and _allows(one.row.method, other.row.method)


def _allows(one: str, other: str) -> bool:
    return one == other or one in _ANY or other in _ANY or {one, other} == {"GET", "WS"}


def _is_same(one: str, one_bare: str, other: str, other_bare: str) -> bool:
    """A client's base URL may hold the start of a path, such as `/api/v1`."""
    if _segments(one_bare) != _segments(other_bare):
        return False
    first, second = one.removesuffix(one_bare), other.removesuffix(other_bare)
    return first.endswith(second) or second.endswith(first) or "*" in first + second


def _segments(route: str) -> list[str]:
    """A parameter equals another parameter or a number, but no word: that may be another route."""
    return ["*" if segment.isdigit() else segment for segment in route.split("/")]


def _stem(route: str) -> str:
    """The start that every spelling of a route shares: its first segment."""
    return "/" + route.split("/")[1].partition("*")[0]
