"""Next.js, whose routes are the paths of files under `app` and `pages`."""

import re
from collections.abc import Sequence

from codecairn.analysis.entrypoints.frameworks.express import LANGUAGES
from codecairn.analysis.entrypoints.handlers import exported, handler_of
from codecairn.analysis.entrypoints.routing import ANY, METHODS, Framework, Routing, joined
from codecairn.analysis.entrypoints.syntax import Source
from codecairn.facts.symbols import VALUE_KINDS, Symbol

_PATHS = r"(?:^|/)(?:app/(?:.*/)?(?:route|page)|pages/.*)\.[cm]?[jt]sx?$"
_LAYOUT = re.compile(r"(?:^|/)(?:src/)?(?=(app|pages)/(.*)\.\w+$)")
_DEPENDENCY = re.compile(r'"next"\s*:')


def _read(routing: Routing, sources: Sequence[Source]) -> None:
    for source in sources:
        if (found := _place(routing, source)) is None:
            continue
        router, parts = found
        if any(part.startswith("_") for part in parts):
            continue
        if router == "pages":
            method = ANY if parts[0] == "api" else "GET"
            _add(routing, source, "default", method, parts[:-1] if parts[-1] == "index" else parts)
            continue
        # Groups and slots organise the folders without showing in the URL.
        shown = [p for p in parts[:-1] if not (p[:1] == "(" and p[-1:] == ")") and p[:1] != "@"]
        if parts[-1] == "page":
            _add(routing, source, "default", "GET", shown)
        for method in METHODS if parts[-1] == "route" else ():
            _add(routing, source, method, method, shown)


def _place(routing: Routing, source: Source) -> tuple[str, list[str]] | None:
    """Its router and the path below it, if that is at the top of a package that uses Next.js."""
    path, manifests = source.file.path, routing.graph.tables.manifests
    places = list(_LAYOUT.finditer(path))
    for found in places:
        manifest = joined(path[: found.start()], "package.json")
        if _DEPENDENCY.search(manifests.get(manifest, "")):
            return found[1], found[2].split("/")
    # Other frameworks have pages too, but none has these.
    for found in places:
        is_handler = found[1] == "app" and found[2].rpartition("/")[2] == "route"
        if is_handler or (found[1] == "pages" and found[2].startswith("api/")):
            return found[1], found[2].split("/")
    return None


def _add(routing: Routing, source: Source, export: str, method: str, parts: list[str]) -> None:
    top, alias = source.file.symbols[0], exported(source, export)
    own = [s for s in routing.graph.children(top) if s.name == export]
    if own and own[0].kind in VALUE_KINDS:
        alias = routing.sources.initialiser(own[0])
    handler = (handler_of(alias, top) if alias else None) or next(iter(own), None)
    if handler is not None or alias:
        line = handler.line if isinstance(handler, Symbol) and handler.file == top.file else 1
        routing.add("nextjs", (top.file, line), None, [method], "/".join(parts), handler or top)


FRAMEWORK = Framework(LANGUAGES, _PATHS, (), _read)
