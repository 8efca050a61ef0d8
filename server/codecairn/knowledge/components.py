"""Spelling files, imports and routes alike, so that the ends of dependency rows can be compared."""

import posixpath
import re
from collections.abc import Iterable

from codecairn.analysis.clients.values import BASE_SEGMENT
from codecairn.knowledge.values import Dependency

_EXTENSION = re.compile(
    r"(?<=[^/])\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|cs|[ch](?:pp|xx)?|cc|rb|php"
    r"|swift|dart|lua|exs?|zig|sh|sql|proto|html?|s?css|json|ya?ml|toml|md)$"
)
_PACKAGE_FILE = re.compile(r"(?<=.)/(?:__init__|index|mod)$")
_PLACEHOLDER = re.compile(r"\$?\{[^/]*\}|<[^/]*>|\[[^/]*\]|(?<=/)[:*][^/]*|%[sdv]")


def has_extension(path: str) -> bool:
    return _EXTENSION.search(path) is not None


def path_key(path: str) -> str:
    """A file as an import would name it: no extension, and a package for its `index` file."""
    return _PACKAGE_FILE.sub("", _EXTENSION.sub("", path.replace("\\", "/"))).lower()


def route_key(target: str) -> str:
    """A URL or route's path with `*` for each parameter, or "" for anything else."""
    path = (
        re.sub(r"^(?:[A-Za-z]+ +)?(?:https?://[^/]*)?", "", target, count=1)
        if " " in target or "://" in target
        else target
    )
    if not path.startswith("/"):
        return ""
    return _PLACEHOLDER.sub("*", path).partition("?")[0].rstrip("/").lower() or "/"


def bare_route(target: str) -> str:
    """The `route_key` without what a client's base URL may hold, such as `/api/v1`."""
    segments = route_key(target).split("/")[1:]
    # A route's prefix is written so when it is known only at run time.
    start = int(bool(re.search(r"(?:^| )/\$\{[^/]*\}/", target)))
    while segments[start + 1 :] and BASE_SEGMENT.fullmatch(segments[start]):
        start += 1
    return "/".join(["", *segments[start:]])


def method_of(target: str) -> str:
    """The `POST` of `POST /orders`, or ""."""
    found = re.match(r"([A-Za-z]+) +(?:/|https?:)", target)
    return found[1].upper() if found else ""


def files_by_component(files: Iterable[str]) -> dict[str, list[str]]:
    """A component is a file's name without its extension, or in Go its package's folder."""
    found: dict[str, list[str]] = {}
    for path in files:
        folder, name = posixpath.split(path)
        names = {posixpath.splitext(name)[0]}
        if name.endswith(".go"):
            names |= {folder, posixpath.basename(folder)}
        for component in names:
            found.setdefault(component, []).append(path)
    return found


def target_key(link: Dependency, from_file: str) -> str:
    """The `path_key` of what a row points at, as far as its text tells."""
    if link.to_file:
        return path_key(link.to_file)
    target, folder = link.to_component, posixpath.dirname(from_file)
    if route_key(target):
        return ""
    if target.startswith(("./", "../")) or target in (".", ".."):
        return path_key(posixpath.normpath(posixpath.join(folder, target)))
    if target.startswith("."):
        name = target.lstrip(".")
        above = [".."] * (len(target) - len(name) - 1)
        return posixpath.normpath(posixpath.join(folder, *above, *name.split("."))).lower()
    return name_key(target)


def name_key(name: str) -> str:
    """The `path_key` of a dotted module name or of a path."""
    if "/" in name or has_extension(name):
        return path_key(re.sub(r"^[@~]/", "", name))
    return name.replace("::", "/").replace(".", "/").lower()
