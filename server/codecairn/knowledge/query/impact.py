"""The dependency rows that touch a file, folder, module, service or route."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from codecairn.base.words import word_set
from codecairn.knowledge.components import has_extension, method_of, name_key, route_key
from codecairn.knowledge.query.repos import repo_edges
from codecairn.knowledge.query.routes import links_to, other_ends
from codecairn.knowledge.store.queries import Link, Shelf
from codecairn.knowledge.values import DependencyRow

# testigo-recall's scanner records every import, and its server hides these.
_COMMON = word_set(
    "json re os sys typing pathlib logging time datetime collections functools itertools enum abc "
    "dataclasses copy math hashlib base64 traceback urllib http io contextlib asyncio threading "
    "fastapi pydantic express react vue next axios lodash mongoose sequelize"
)
# How well a row matches, best first.
_INCOMING, _OUTGOING, _WITHIN, _MENTION = range(4)


class Impact(NamedTuple):
    dependencies: list[DependencyRow]
    #: Who calls the routes that it serves, and who serves those that it calls.
    linked: list[DependencyRow]
    hidden: int


def component_impact(shelves: Sequence[Shelf], name: str) -> Impact:
    matches = [(_OUTGOING, link) for shelf in shelves for link in shelf.links_of_module(name)]
    name = name.replace("\\", "/").removeprefix("SCAN:").removeprefix("./")
    name = re.sub(r":batch\d+$", "", name) or "."
    if name != ".":
        matches += _by_route(shelves, name) + ([] if method_of(name) else _by_name(shelves, name))
    edges: list[DependencyRow] = []
    if any(shelf.has_repo(name) for shelf in shelves):
        matches += _by_service(shelves, name)
    if "/" not in name:
        edges = _repo_rows(shelves, name)
    shown = [match for match in matches if not _is_common(match[1])]
    rows = dict.fromkeys([*edges, *_ordered(shown)])
    linked = _ordered((0, link) for link in other_ends(shelves, [link for _, link in shown]))
    return Impact(list(rows), [r for r in linked if r not in rows], len(matches) - len(shown))


def _by_route(shelves: Sequence[Shelf], name: str) -> list[tuple[int, Link]]:
    same, below = links_to(shelves, name)
    return [(_INCOMING, link) for link in same] + [(_WITHIN, link) for link in below]


def _by_name(shelves: Sequence[Shelf], name: str) -> list[tuple[int, Link]]:
    text = name.lower()
    is_file = has_extension(name)
    is_path = is_file or not (route_key(name) or re.match(r"\.[^./]", name))
    key = name_key(name).strip("/") if is_path else ""
    last = key.rpartition("/")[2]
    found: list[tuple[int, Link]] = []
    for shelf in shelves:
        links = shelf.links_mentioning(*filter(None, (text, last)))
        owners = {link.row.repo for link in links if any(_names(key, k) for k in link.from_keys)}
        for link in links:
            row = link.row
            # An import may leave out the source root, but a lone name tells little.
            is_rooted = "/" in link.to_key or row.repo in owners
            if _names(key, link.to_key) or (is_rooted and _names(link.to_key, key)):
                found.append((_INCOMING, link))
            elif any(_names(key, k) or (name[0] == "/" and _names(k, key)) for k in link.from_keys):
                found.append((_OUTGOING, link))
            elif is_file and not link.from_keys and row.from_component.lower() == last:
                found.append((_MENTION, link))
            elif (
                key and not is_file and any(_holds(key, k) for k in (link.to_key, *link.from_keys))
            ):
                found.append((_WITHIN, link))
            elif text in row.from_component.lower() or text in row.to_component.lower():
                found.append((_MENTION, link))
    return found


def _by_service(shelves: Sequence[Shelf], repo: str) -> list[tuple[int, Link]]:
    """A service's surface is its routes, and its dependants are those who call them."""
    own = [link for shelf in shelves for link in shelf.links_of_repo(repo) if link.route]
    others = [link for link in other_ends(shelves, own) if link.row.repo != repo]
    return [(_INCOMING, link) for link in others] + [(_OUTGOING, link) for link in own]


def _repo_rows(shelves: Sequence[Shelf], repo: str) -> list[DependencyRow]:
    pairs = dict.fromkeys((edge.from_repo, edge.to_repo) for edge in repo_edges(shelves, repo))
    return [
        DependencyRow(
            pr_id="SCAN:.", repo=user, from_component=user, to_component=used, relation="depends_on"
        )
        for user, used in pairs
    ]


def _names(key: str, path: str) -> bool:
    """Whether `key` is the end of `path`, by whole segments."""
    return bool(key) and (path == key or path.endswith(f"/{key}"))


def _holds(key: str, path: str) -> bool:
    return f"/{key}/" in f"/{path}"


def _is_common(link: Link) -> bool:
    ends = link.row.from_component, link.row.to_component
    return not link.scanned and not _COMMON.isdisjoint(ends)


def _ordered(matches: Iterable[tuple[int, Link]]) -> list[DependencyRow]:
    def order(match: tuple[int, Link]) -> tuple[object, ...]:
        row = match[1].row
        return (
            match[0],
            row.repo,
            row.pr_id,
            row.from_component,
            row.to_component,
            row.relation,
            row.line,
            row.method,
        )

    return list(dict.fromkeys(link.row for _, link in sorted(matches, key=order)))
