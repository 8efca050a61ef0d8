"""SvelteKit, whose routes are the folders under `src/routes`."""

import re

from codecairn.base.paths import folder_of
from codecairn.frameworks.kit.file_routes import add_export, without_groups
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.handlers import exported_handler
from codecairn.frameworks.kit.routing import ANY, METHODS, Routing
from codecairn.frameworks.kit.sources import Source

_ROUTE_FILE = r"(?:^|/)src/routes/((?:.*/)?)\+(server|page\.server|page)(?:@[^./]*)?\.(\w+)$"


def _read(routing: Routing, source: Source) -> None:
    if (found := re.search(_ROUTE_FILE, source.path)) is None:
        return
    folders, role, extension = found.groups()
    parts, top = without_groups(filter(None, folders.split("/"))), source.file.symbols[0]
    if role == "server":
        for method in METHODS:
            add_export(routing, "sveltekit", source, method, method, parts)
        add_export(routing, "sveltekit", source, "fallback", ANY, parts)
    elif extension == "svelte":
        # If the page has a `load` beside it, that is what answers.
        beside = (f"{folder_of(source.path)}/+page.server.{end}" for end in ("ts", "js"))
        servers = [routing.sources[path] for path in beside if path in routing.graph.files]
        if not any(exported_handler(server, "load") for server in servers):
            routing.add("sveltekit", (source.path, 1), None, ["GET"], "/".join(parts), top)
    elif role == "page.server":
        add_export(routing, "sveltekit", source, "load", "GET", parts)
        add_export(routing, "sveltekit", source, "actions", "POST", parts)


SVELTEKIT = Framework(name="sveltekit", family="typescript", paths=_ROUTE_FILE, read=_read)
