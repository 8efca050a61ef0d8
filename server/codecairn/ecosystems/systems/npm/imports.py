"""What tsconfig.json, jsconfig.json, package.json and pnpm-workspace.yaml say about imports."""

import fnmatch
import re
from typing import Any, NamedTuple

from codecairn.base.paths import folder_of, folders_above, join, name_of, step
from codecairn.ecosystems.ecosystem import Files
from codecairn.ecosystems.formats import list_at, parse_json, table_at

_LISTED = re.compile(r"^\s*-\s*['\"]?([^'\"#\s]+)", re.M)
_CONFIG_DIR = "${configDir}"
_BUNDLERS = (
    "svelte.config nuxt.config astro.config vite electron.vite webpack rspack rsbuild.config "
    "rollup vue.config quasar.conf next.config craco.config babel.config .babelrc jest.config"
)
#: Patterns for the base names of the scripts that may declare aliases, in order of authority.
BUNDLER_CONFIGS = [f"{start}*[.cm][jt]s" for start in _BUNDLERS.split()]
_BUNDLER_CONFIG = re.compile("|".join(f"({fnmatch.translate(p)})" for p in BUNDLER_CONFIGS))


class Aliases(NamedTuple):
    """What a configuration says of imports. Its paths are relative to the project's root."""

    base: str | None
    paths: dict[str, list[str]]
    root_dirs: list[str]
    suffixes: list[str]


def read(files: Files, path: str) -> dict[str, Any]:
    """A JSON object, which may have comments and trailing commas. Empty if it does not parse."""
    return files.remember(("json", path), _parse, files, path) or {}


def aliases_for(files: Files, path: str) -> list[Aliases]:
    """Those of the nearest configuration, then of the projects in its folder that it refers to."""
    return files.remember(("aliases", folder_of(path)), _aliases_for, files, path) or []


def _aliases_for(files: Files, path: str) -> list[Aliases]:
    for folder in folders_above(path):
        for name in ("tsconfig.json", "jsconfig.json", "tsconfig.base.json"):
            if files.exists(config := join(folder, name)):
                references = list_at(read(files, config), "references")
                named = targets([r.get("path") for r in references if isinstance(r, dict)])
                beside = [p for n in named if folder_of(p := step(folder, n)) == folder]
                return [_aliases(files, found) for found in (config, *beside)]
    return []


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


def exported(manifest: dict[str, Any], inner: str) -> list[str]:
    """Where a package's `exports` sends a path within it."""
    table = manifest.get("exports")
    if not (isinstance(table, dict) and any(key.startswith(".") for key in table)):
        table = {".": table}
    return matches(table, f"./{inner}" if inner else ".")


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


def bundler_configs(files: Files, package: str) -> list[str]:
    """The scripts that may declare a package's aliases, also those in its `config` or `build`."""
    found = files.remember("bundlers", _bundler_configs, files) or []
    return [path for path in found if (package_around(files, path) or "") == package]


def _bundler_configs(files: Files) -> list[str]:
    found = ((_BUNDLER_CONFIG.match(name_of(path)), path) for path in files.manifests())
    ranked = ((path.count("/"), match.lastindex or 0, path) for match, path in found if match)
    return [path for _, _, path in sorted(ranked)]


def _aliases(files: Files, config: str) -> Aliases:
    options = _options(files, config)

    def placed(folder: str, written: str) -> str:
        if written.startswith(_CONFIG_DIR):
            folder, written = folder_of(config), written.replace(_CONFIG_DIR, ".", 1)
        return step(folder, written)

    def option(name: str) -> tuple[Any, str]:
        return options.get(name, (None, ""))

    written, folder = option("baseUrl")
    base = placed(folder, written) if isinstance(written, str) else None
    table, folder = option("paths")
    paths = {
        pattern: [placed(folder if base is None else base, target) for target in targets(entry)]
        for pattern, entry in (table.items() if isinstance(table, dict) else ())
    }
    listed, folder = option("rootDirs")
    root_dirs = [placed(folder, written) for written in targets(listed)]
    return Aliases(base, paths, root_dirs, targets(option("moduleSuffixes")[0]))


def _options(files: Files, config: str) -> dict[str, tuple[Any, str]]:
    """Each of the `compilerOptions` in force, with the folder of the file that sets it."""
    return files.remember(("options", config), _inherited, files, config) or {}


def _inherited(files: Files, config: str) -> dict[str, tuple[Any, str]]:
    data, folder = read(files, config), folder_of(config)
    found: dict[str, tuple[Any, str]] = {}
    for extended in targets(data.get("extends")):
        found |= _options(files, _extended(files, folder, extended))
    return found | {k: (v, folder) for k, v in table_at(data, "compilerOptions").items()}


def _extended(files: Files, folder: str, specifier: str) -> str:
    written = [specifier]
    if not specifier.startswith(("./", "../", ".\\", "..\\")) and specifier not in (".", ".."):
        name, inner = split_package(specifier)
        folder = next(iter(packages_named(files, name)), "node_modules")
        manifest = read(files, join(folder, "package.json"))
        own = [] if inner else targets(manifest.get("tsconfig"))
        written = [*exported(manifest, inner), *own, inner]
    paths = [step(folder, path) for path in written]
    options = (o for p in paths for o in (p, p + ".json", join(p, "tsconfig.json")))
    return next((option for option in options if files.manifest(option) is not None), paths[-1])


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
