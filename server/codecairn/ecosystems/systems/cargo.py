"""Cargo: a package's crates, the crates that they can name, its programs and its tests."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from codecairn.base.paths import folder_of, folders_above, join, step
from codecairn.ecosystems.ecosystem import Ecosystem, Files, Manifest, Program, with_hyphens
from codecairn.ecosystems.formats import list_at, parse_toml, table_at, text_at
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.testing import TestFile, TestStyle, Tree, argument, command, is_marked

MANIFEST = "Cargo.toml"

_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")
_NAMED_IN_A_PACKAGE = 8
_Table = dict[str, Any]


class Package(NamedTuple):
    folder: str
    library: str  # the path of its library's root
    roots: tuple[str, ...]  # the other roots that it lists
    is_2015: bool
    #: Where each crate that its code can name has its library's root. "" is outside the project.
    crates: dict[str, str]


def package_of(files: Files, path: str) -> Package | None:
    return files.remember(("package", folder_of(path)), _package_of, files, path)


def _package_of(files: Files, path: str) -> Package | None:
    for folder in folders_above(path):
        if "package" in _read(files, folder):
            return files.remember(("cargo", folder), _package, files, folder)
    return None


def _package(files: Files, folder: str) -> Package:
    manifest = _read(files, folder)
    above = folders_above(join(folder, MANIFEST))
    home = next((f for f in above if "workspace" in _read(files, f)), folder)
    shared = table_at(_read(files, home), "workspace", "dependencies")
    patches = table_at(_read(files, home), "patch")
    patched = {
        name: entry for source in patches for name, entry in table_at(patches, source).items()
    }
    own_name, library = _library(files, folder)
    crates = {own_name: library}
    for listed in _dependencies(manifest):
        for key in listed:
            base, entry = folder, table_at(listed, key)
            if entry.get("workspace"):
                base, entry = home, table_at(shared, key)
            renamed = entry.get("package")
            if "path" not in entry:
                base, entry = home, table_at(patched, str(renamed or key))
            name, root = "", ""
            if isinstance(entry.get("path"), str):
                name, root = _library(files, step(base, entry["path"]))
            name = key.replace("-", "_") if renamed or not name else name
            crates[name] = crates.get(name) or root
    kinds = ("bin", "test", "example", "bench")
    paths = [text_at(target, "path") for kind in kinds for target in list_at(manifest, kind)]
    roots = tuple(step(folder, path) for path in paths if path)
    edition = table_at(manifest, "package").get("edition", "2015")
    return Package(folder, library, roots, edition == "2015", crates)


def _library(files: Files, folder: str) -> tuple[str, str]:
    manifest = _read(files, folder)
    name = table_at(manifest, "lib").get("name") or table_at(manifest, "package").get("name", "")
    root = step(folder, str(table_at(manifest, "lib").get("path", "src/lib.rs")))
    return str(name).replace("-", "_"), root


def _read(files: Files, folder: str) -> _Table:
    return files.remember(("toml", folder), _parse, files, folder) or {}


def _parse(files: Files, folder: str) -> _Table:
    try:
        return parse_toml(files.manifest(join(folder, MANIFEST)) or "")
    except ValueError:
        # Half typed. Its folder is still a package, laid out by convention.
        return {"package": {"edition": "2021"}}


def _dependencies(manifest: _Table) -> Iterator[_Table]:
    """Each table of them, also those for one platform."""
    for section in (manifest, *table_at(manifest, "target").values()):
        yield from (table_at(section, kind) for kind in _DEPENDENCY_TABLES)


def _manifest(name: str, text: str) -> Manifest:
    data = parse_toml(text)
    required = [
        text_at(detail, "package") or crate
        for listed in (*_dependencies(data), table_at(data, "workspace", "dependencies"))
        for crate, detail in listed.items()
    ]
    package = table_at(data, "package")
    return Manifest([text_at(package, "name")], required, text_at(package, "description"))


def _programs(path: str, text: str, sources: Collection[str]) -> Iterator[Program]:
    data, folder = parse_toml(text), folder_of(path)
    usual = re.compile(re.escape(join(folder, "src/")) + r"(?:main|bin/([^/]+?)(?:/main)?)\.rs")
    package = text_at(table_at(data, "package"), "name")
    names = {found[0]: found[1] or package for found in map(usual.fullmatch, sources) if found}
    for target in list_at(data, "bin"):
        if text_at(target, "path"):
            names[step(folder, target["path"])] = text_at(target, "name")
    for root, name in sorted(names.items()):
        if name:
            yield Program(name, root if root in sources else "", "main")


def _commands(tree: Tree, manifest: str, files: Sequence[TestFile]) -> Iterator[str]:
    where = ["--manifest-path", argument(manifest)] if "/" in manifest else []
    names = [name.replace(".", "::") for file in files for name in file.names or [""]]
    is_short = all(names) and len(names) <= _NAMED_IN_A_PACKAGE
    yield command("cargo", "test", *where, *(["--", *names] if is_short else []))


def _published(folder: Candidate) -> Library | None:
    has_library = bool(folder.read("src/lib.rs")) or folder.says(r"^\[lib\]")
    return Library() if has_library and not folder.says(r"^publish *= *false") else None


ECOSYSTEMS = (
    Ecosystem(
        manifests={MANIFEST: _manifest},
        registry="cargo",
        normal_name=with_hyphens,
        frameworks="tokio axum actix-web rocket serde diesel sqlx clap tauri bevy",
        indexed={MANIFEST: parse_toml},
        programs={MANIFEST: _programs},
        libraries={MANIFEST: _published},
        languages=("rust",),
        tests=TestStyle(files=r"(?:^|/)tests(?:/[^/]+)?\.rs$|_tests?\.rs$", is_case=is_marked),
        runner=_commands,
    ),
)
