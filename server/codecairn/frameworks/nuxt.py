"""Nuxt, whose routes are the paths of files under `pages` and `server`."""

import re

from codecairn.frameworks.kit.file_routes import add_export, package_using, without_groups
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.routing import ANY, VERBS, Routing
from codecairn.frameworks.kit.sources import Source

_SERVER_FILE = rf"(?:^|/)server/(api/.+?|routes/.+?)(?:\.({'|'.join(VERBS)}))?\.[cm]?[jt]s$"
_PAGE = r"(?:^|/)(?:app/|src/)?pages/(.+)\.vue$"


def _read(routing: Routing, source: Source) -> None:
    served, page = re.search(_SERVER_FILE, source.path), re.search(_PAGE, source.path)
    found = served or page
    if found is None or not package_using(routing, source.path[: found.start()], "nuxt"):
        return
    parts = without_groups(found[1].split("/"))
    parts = parts[:-1] if parts[-1:] == ["index"] else parts
    if served:
        shown = parts[1:] if parts[0] == "routes" else parts
        add_export(routing, "nuxt", source, "default", served[2] or ANY, shown)
    else:
        parts = [re.sub(r"^_(\w+)$", r"[\1]", part) for part in parts]  # as Nuxt 2 has them
        routing.add(
            "nuxt", (source.path, 1), None, ["GET"], "/".join(parts), source.file.symbols[0]
        )


NUXT = Framework(name="nuxt", family="typescript", paths=f"{_SERVER_FILE}|{_PAGE}", read=_read)
