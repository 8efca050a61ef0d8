"""What a Cargo.toml says about a package: its crates' roots and the crates that they can name."""

from typing import Any, NamedTuple

from codecairn.languages.manifests import parse_toml
from codecairn.languages.rules import Project, folder_of, folders_above, join, step

MANIFEST = "Cargo.toml"

_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")
_Table = dict[str, Any]


class Package(NamedTuple):
    folder: str
    library: str  # the path of its library's root
    roots: tuple[str, ...]  # the other roots that it lists
    is_2015: bool
    #: Where each crate that its code can name has its library's root. "" is outside the project.
    crates: dict[str, str]


def package_of(project: Project, path: str) -> Package | None:
    return project.remember(("package", folder_of(path)), _package_of, project, path)


def _package_of(project: Project, path: str) -> Package | None:
    for folder in folders_above(path):
        if "package" in _read(project, folder):
            return project.remember(("cargo", folder), _package, project, folder)
    return None


def _package(project: Project, folder: str) -> Package:
    manifest = _read(project, folder)
    above = folders_above(join(folder, MANIFEST))
    home = next((f for f in above if "workspace" in _read(project, f)), folder)
    shared = _table(_read(project, home), "workspace", "dependencies")
    patches = _table(_read(project, home), "patch")
    patched = {name: entry for source in patches for name, entry in _table(patches, source).items()}
    own_name, library = _library(project, folder)
    crates = {own_name: library}
    targets = _table(manifest, "target")
    for section in (manifest, *(_table(targets, target) for target in targets)):
        for listed in (_table(section, kind) for kind in _DEPENDENCY_TABLES):
            for key in listed:
                base, entry = folder, _table(listed, key)
                if entry.get("workspace"):
                    base, entry = home, _table(shared, key)
                renamed = entry.get("package")
                if "path" not in entry:
                    base, entry = home, _table(patched, str(renamed or key))
                name, root = "", ""
                if isinstance(entry.get("path"), str):
                    name, root = _library(project, step(base, entry["path"]))
                name = key.replace("-", "_") if renamed or not name else name
                crates[name] = crates.get(name) or root
    listed_targets = (manifest.get(kind) for kind in ("bin", "test", "example", "bench"))
    paths = [
        t.get("path")
        for ts in listed_targets
        if isinstance(ts, list)
        for t in ts
        if isinstance(t, dict)
    ]
    roots = tuple(step(folder, path) for path in paths if isinstance(path, str))
    edition = _table(manifest, "package").get("edition", "2015")
    return Package(folder, library, roots, edition == "2015", crates)


def _library(project: Project, folder: str) -> tuple[str, str]:
    manifest = _read(project, folder)
    name = _table(manifest, "lib").get("name") or _table(manifest, "package").get("name", "")
    root = step(folder, str(_table(manifest, "lib").get("path", "src/lib.rs")))
    return str(name).replace("-", "_"), root


def _read(project: Project, folder: str) -> _Table:
    return project.remember(("toml", folder), _parse, project, folder) or {}


def _parse(project: Project, folder: str) -> _Table:
    try:
        return parse_toml(project.manifest(join(folder, MANIFEST)) or "")
    except ValueError:
        # Half typed. Its folder is still a package, laid out by convention.
        return {"package": {"edition": "2021"}}


def _table(table: _Table, *keys: str) -> _Table:
    for key in keys:
        inner = table.get(key)
        table = inner if isinstance(inner, dict) else {}
    return table
