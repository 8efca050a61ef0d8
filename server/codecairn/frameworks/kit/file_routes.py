"""For frameworks whose routes are the paths of files."""

from collections.abc import Iterable

from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.handlers import exported_handler
from codecairn.frameworks.kit.routing import Routing, joined
from codecairn.frameworks.kit.sources import Source


def package_using(routing: Routing, folder: str, dependency: str) -> bool:
    """Whether the package at this folder depends on another."""
    return f'"{dependency}"' in routing.graph.tables.manifests.get(
        joined(folder, "package.json"), ""
    )


def without_groups(folders: Iterable[str]) -> list[str]:
    """A folder in brackets organises files without showing in the URL."""
    return [name for name in folders if not (name.startswith("(") and name.endswith(")"))]


def add_export(
    routing: Routing, framework: str, source: Source, export: str, method: str, parts: list[str]
) -> None:
    """A route that one of the file's exports answers, if the file has that export."""
    if (handler := exported_handler(source, export)) is not None:
        line = handler.line if isinstance(handler, Symbol) and handler.file == source.path else 1
        routing.add(framework, (source.path, line), None, [method], "/".join(parts), handler)
