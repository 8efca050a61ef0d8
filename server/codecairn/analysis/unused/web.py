"""Routes that no known client asks for, and templates that nothing renders. Neither is sure."""

from collections import Counter

from codecairn.analysis.clients import clients_in
from codecairn.analysis.entrypoints.catalogue import entry_points
from codecairn.analysis.unused.definitions import is_found
from codecairn.analysis.unused.outside import Libraries
from codecairn.analysis.unused.strings import Strings
from codecairn.analysis.unused.uses import Uses
from codecairn.base.cancellation import stop_if_cancelled
from codecairn.base.paths import folder_of, name_of, stem_of
from codecairn.base.results import SymbolRow
from codecairn.facts.roles import role_by_kind, role_by_place
from codecairn.frameworks.habits import HABITS
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.index.graph import Graph
from codecairn.resolve.templates.files import ROOT


class UnusedRow(SymbolRow, frozen=True, kw_only=True):
    sure: bool
    #: The first and last line of a definition, with its decorators.
    lines: tuple[int, ...] = ()
    #: Why it may be used all the same.
    doubt: str = ""
    #: Listed definitions that use it. It can go only with them.
    only_used_by: tuple[str, ...] = ()


def unasked_routes(graph: Graph, libraries: Libraries) -> list[UnusedRow]:
    """Those that not even a test asks for come first. A library's are for its users."""
    routes = [
        entry
        for entry in entry_points(graph)
        if entry.kind == "route" and entry.path.strip("/") and not role_by_place(entry.file)
        if not libraries.around(graph.files[entry.file])
    ]
    clients = clients_in(graph).by_route() if routes else {}
    # One declaration may be mounted under several prefixes, or answer several methods.
    declared: dict[tuple[str, int, int], list[EntryPoint]] = {}
    for route in filter(clients.__contains__, routes):
        handler = route.handler.id if route.handler else 0
        declared.setdefault((route.file, route.line, handler), []).append(route)
    rows = []
    for (path, line, _), alike in declared.items():
        asking = [graph.files[client.file] for route in alike for client in clients[route]]
        if all(file.is_test for file in asking):
            name, doubt = alike[0].name, "only tests ask for it" if asking else ""
            rows.append(
                UnusedRow(name=name, kind="route", file=path, line=line, sure=False, doubt=doubt)
            )
    return sorted(rows, key=lambda row: bool(row.doubt))


def unrendered_templates(
    graph: Graph, uses: Uses, strings: Strings, libraries: Libraries
) -> list[UnusedRow]:
    rendered = [habits.rendered for listed in HABITS.values() for habits in listed]
    actions = {entry.handler.name for entry in entry_points(graph) if entry.handler}
    # By its last folder and name, or by its name alone, the files whose strings have a path.
    naming = Counter(
        key for found in strings.by_path.values() for string in found for key in _keys(string)
    )
    built, rows = strings.path_patterns(), []
    for path in sorted(graph.texts.all()):
        stop_if_cancelled()
        if role_by_kind(path) != "templates" or role_by_place(path) or not ROOT.search(path):
            continue
        if uses.importers.get(path) or any(is_found(p, f"/{path}") for p in rendered):
            continue
        stem, folder = stem_of(path).lstrip("_"), name_of(folder_of(path))
        names = (f"{folder}/{stem}", stem, name_of(path))
        if any(naming[name] for name in names) or stem in actions or built.search(path):
            continue
        if not libraries.publishes(path):
            row = UnusedRow(name=name_of(path), kind="template", file=path, line=1, sure=False)
            rows.append(row)
    return rows


def _keys(string: str) -> set[str]:
    """How a string may name a template: `orders/list.html`, `orders.list` or `list`."""
    if "/" in string:
        return {f"{name_of(folder_of(string))}/{stem_of(string).lstrip('_')}".lstrip("./")}
    return {string.lstrip("_"), "/".join(string.rpartition(":")[2].split(".")[-2:])}
