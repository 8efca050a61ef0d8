"""Next.js, whose routes are the paths of files under `app` and `pages`."""

import re

from codecairn.frameworks.kit.file_routes import add_export, package_using, without_groups
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.routing import ANY, METHODS, Routing
from codecairn.frameworks.kit.sources import Source

_LAYOUT = re.compile(r"(?:^|/)(?:src/)?(?=(app|pages)/(.*)\.\w+$)")


def _read(routing: Routing, source: Source) -> None:
    router, parts = _place(routing, source.path)
    if not router or any(part.startswith("_") for part in parts):
        return
    if router == "pages":
        method = ANY if parts[0] == "api" else "GET"
        shown = parts[:-1] if parts[-1] == "index" else parts
        add_export(routing, "nextjs", source, "default", method, shown)
        return
    shown = [folder for folder in without_groups(parts[:-1]) if not folder.startswith("@")]
    if parts[-1] == "page":
        add_export(routing, "nextjs", source, "default", "GET", shown)
    for method in METHODS if parts[-1] == "route" else ():
        add_export(routing, "nextjs", source, method, method, shown)


def _place(routing: Routing, path: str) -> tuple[str, list[str]]:
    """Its router and the path below it, if that is at the top of a package that uses Next.js."""
    places = list(_LAYOUT.finditer(path))
    for found in places:
        if package_using(routing, path[: found.start()], "next"):
            return found[1], found[2].split("/")
    # Other frameworks have pages too, but none has these.
    for found in places:
        is_handler = found[1] == "app" and found[2].rpartition("/")[2] == "route"
        if is_handler or (found[1] == "pages" and found[2].startswith("api/")):
            return found[1], found[2].split("/")
    return "", []


NEXTJS = Framework(
    name="nextjs",
    family="typescript",
    paths=r"(?:^|/)(?:app/(?:.*/)?(?:route|page)|pages/.*)\.[cm]?[jt]sx?$",
    read=_read,
)
