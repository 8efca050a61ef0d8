"""What tsconfig.json, jsconfig.json, package.json and pnpm-workspace.yaml say about imports."""

import fnmatch
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from codecairn.base.paths import folder_of, folders_above, join, step
from codecairn.ecosystems.ecosystem import Files
from codecairn.ecosystems.formats import list_at, parse_json, table_at

_LISTED = re.compile(r"^\s*-\s*['\"]?([^'\"#\s]+)", re.M)


class Aliases(NamedTuple):
    """A configuration's `baseUrl`, `paths` and the folder that declares the latter."""

    base: str | None = None
    paths: dict[str, Any] | None = None
    folder: str = ""


def read(files: Files, path: str) -> dict[str, Any]:
    """A JSON object, which may have comments and trailing commas. Empty if it does not parse."""
    return files.remember(("json", path), _parse, files, path) or {}


def aliases_for(files: Files, path: str) -> Iterator[Aliases]:
    """Those of the nearest configuration, then of the projects that it refers to."""
    for folder in folders_above(path):
        for name in ("tsconfig.json", "jsconfig.json", "tsconfig.base.json"):
            if files.exists(config := join(folder, name)):
                yield _aliases(files, config)
                for reference in list_at(read(files, config), "references"):
                    target = reference.get("path") if isinstance(reference, dict) else None
                    if isinstance(target, str) and folder_of(step(folder, target)) == folder:
                        yield _aliases(files, step(folder, target))
                return


def matches(patterns: Any, specifier: str) -> list[str]:
    """Where `paths`, `exports` or `imports` sends a specifier: exactly, else by longest prefix."""
    if not isinstance(patterns, dict):
        return []
    if specifier in patterns:
        return targets(patterns[specifier])
    for pattern in sorted(patterns, key=lambda p: -p.find("*")):
        before, star, after = pattern.partition("*")
        if star and specifier.startswith(before) and specifier[len(before) :].endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            return [target.replace("*", middle) for target in targets(patterns[pattern])]
    return []


def targets(entry: Any) -> list[str]:
    """The paths in an entry, under whichever conditions."""
    if isinstance(entry, str):
        return [entry]
    options = (
        entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else ()
    )
    return [target for option in options for target in targets(option)]


def package_around(files: Files, path: str) -> str | None:
    return next((f for f in folders_above(path) if files.exists(join(f, "package.json"))), None)


def packages_named(files: Files, name: str) -> list[str]:
    """The folders of the project's own packages of this name."""
    return (files.remember("packages", _packages, files) or {}).get(name, [])


def split_package(specifier: str) -> tuple[str, str]:
    """A package's name, and the path within it."""
    pieces = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(pieces[:length]), "/".join(pieces[length:])


def is_workspace(files: Files, package: str) -> bool:
    """Whether a folder above lists the package among its workspaces."""
    for folder in folders_above(package):
        listed = targets(read(files, join(folder, "package.json")).get("workspaces"))
        listed += _LISTED.findall(files.manifest(join(folder, "pnpm-workspace.yaml")) or "")
        patterns = (step(folder, pattern) for pattern in listed)
        depth = package.count("/")
        if any(
            fnmatch.fnmatchcase(package, p) for p in patterns if "**" in p or p.count("/") == depth
        ):
            return True
    return False


def _aliases(files: Files, config: str) -> Aliases:
    return files.remember(("aliases", config), _inherited, files, config) or Aliases()


def _inherited(files: Files, config: str) -> Aliases:
    data, folder = read(files, config), folder_of(config)
    options = table_at(data, "compilerOptions")
    base, paths = options.get("baseUrl"), options.get("paths")
    found = Aliases(
        step(folder, base) if isinstance(base, str) else None,
        paths if isinstance(paths, dict) else None,
        folder,
    )
    for extended in reversed(targets(data.get("extends"))):
        above = _aliases(files, _extended(files, folder, extended))
        if found.base is None:
            found = found._replace(base=above.base)
        if found.paths is None:
            found = found._replace(paths=above.paths, folder=above.folder)
    return found


def _extended(files: Files, folder: str, specifier: str) -> str:
    if not specifier.startswith("."):
        name, specifier = split_package(specifier)
        folder = next(iter(packages_named(files, name)), "node_modules")
    path = step(folder, specifier)
    options = (path, path + ".json", join(path, "tsconfig.json"))
    return next((option for option in options if files.exists(option)), path)


def _packages(files: Files) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in files.files_named("package.json"):
        if isinstance(name := read(files, path).get("name"), str):
            found.setdefault(name, []).append(folder_of(path))
    return found


def _parse(files: Files, path: str) -> dict[str, Any]:
    try:
        return parse_json(files.manifest(path) or "")
    except ValueError:
        return {}
