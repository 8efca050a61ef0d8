"""Finds the build systems, and answers for all of them."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase, translate
from functools import cache
from typing import TypeVar

from codecairn.base.errors import InvalidFile
from codecairn.base.paths import folder_of, folders_above, name_of
from codecairn.ecosystems import systems
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest, Program
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.testing import TestFile, TestStyle, Tree

T = TypeVar("T")

_PACKAGE_NAME = re.compile(r"[\w@.:/~+-]{1,200}")


@cache
def ecosystems() -> list[Ecosystem]:
    modules = pkgutil.iter_modules(systems.__path__, systems.__name__ + ".")
    return [found for m in modules for found in importlib.import_module(m.name).ECOSYSTEMS]


def normal_name(registry: str, name: str) -> str:
    """The same for all the spellings that a registry takes for one package."""
    return _normalisers().get(registry, str)(name)


@cache
def _normalisers() -> dict[str, Callable[[str], str]]:
    return {e.registry: e.normal_name for e in ecosystems() if e.normal_name is not str}


def is_manifest(path: str) -> bool:
    return _names("manifests").match(name_of(path)) is not None


def is_indexed(path: str) -> bool:
    """Whether the index keeps this file's text for `Files.manifest`."""
    return _names("indexed").match(name_of(path)) is not None


def may_be_indexed(path: str) -> bool:
    """Whether only the text can tell if the index keeps it."""
    return _names("indexed_by_text").match(name_of(path)) is not None


def is_indexed_by_text(path: str, text: str) -> bool:
    marks = (m for e in ecosystems() for m in _matching(e.indexed_by_text, name_of(path)))
    return may_be_indexed(path) and any(re.search(mark, text) for mark in marks)


def manifest_problem(path: str, text: str) -> str:
    """Why imports cannot be resolved through an indexed file, or "" if they can."""
    for ecosystem in ecosystems():
        for pattern, check in ecosystem.indexed.items():
            if fnmatchcase(name_of(path), pattern):
                try:
                    check(text)
                except ValueError as error:
                    return f"syntax error, so imports are resolved without it: {error}"
    return ""


def read_manifest(path: str, text: str) -> Manifest:
    """`path` is one that `is_manifest`. Raises InvalidFile if the text is broken."""
    ecosystem, name = _owner(path), name_of(path)
    try:
        found = _matching(ecosystem.manifests, name)[0](name, text)
    except ValueError as error:
        raise InvalidFile(
            f"{path} does not parse ({error}), so its dependencies are missing", "Correct it."
        ) from error
    return found._replace(
        published=_package_names(found.published),
        required=_package_names(found.required),
        kind=found.kind or name,
        registry=ecosystem.registry,
    )


def frameworks_in(path: str, text: str) -> list[str]:
    """The well-known frameworks among a manifest's direct dependencies."""
    ecosystem, manifest = _owner(path), read_manifest(path, text)
    words = "|".join(ecosystem.frameworks.split()) or "(?!)"
    pattern = re.compile(ecosystem.framework_pattern.format(f"({words})"), re.IGNORECASE)
    direct = (name for name in manifest.required if name not in manifest.indirect)
    return [found[1].lower() for name in direct if (found := pattern.fullmatch(name))]


def published_names(manifests: Mapping[str, Manifest], repo: str) -> Iterator[tuple[str, str]]:
    """Each registry and name, given a project's manifests by path.

    A name that ends in ":" has only its group. The rest is a name starting with ":" that another
    manifest in its folder gives, else the folder's own name.
    """
    names = [(folder_of(p), m.registry, n) for p, m in manifests.items() for n in m.published]
    endings = {folder: name[1:] for folder, _, name in names if name.startswith(":")}
    for folder, registry, name in names:
        if name.endswith(":"):
            name += endings.get(folder) or name_of(folder) or repo
        if registry and not name.startswith(":"):
            yield registry, name


def programs_in(path: str, text: str, sources: Collection[str]) -> list[Program]:
    """The console commands that a manifest declares. A broken one declares none."""
    readers = (e.programs[name_of(path)] for e in ecosystems() if name_of(path) in e.programs)
    try:
        return [program for reader in readers for program in reader(path, text, sources)]
    except ValueError:
        return []


def library_of(path: str, candidate: Candidate) -> tuple[str, Library | None] | None:
    """A manifest's family of languages, and its library if any. None if it never publishes one."""
    ecosystem = _owner(path)
    readers = _matching(ecosystem.libraries, name_of(path))
    return (ecosystem.languages[0], readers[0](candidate)) if readers else None


@cache
def style_of_tests(language: str) -> TestStyle:
    return next((e.tests for e in ecosystems() if language in e.languages), TestStyle())


def commands_for(
    tree: Tree, files: Iterable[tuple[str, TestFile]]
) -> tuple[list[str], list[TestFile]]:
    """Given files with their languages: the commands that run them, and the files left without."""
    files = list(files)
    folders = {folder for _, file in files for folder in folders_above(file.path)}
    near = (path for path in tree.paths if path.rpartition("/")[0] in folders) if files else ()
    manifests: dict[str, list[str]] = {}
    # Of several in one folder the shortest name is taken, so `pom.xml` before `build.gradle`.
    for path in sorted(filter(is_manifest, near), key=lambda path: (len(path), path)):
        manifests.setdefault(folder_of(path), []).append(path)
    groups: dict[tuple[Ecosystem | None, str], list[TestFile]] = {}
    for language, file in files:
        able = [e for e in ecosystems() if language in e.languages]
        around = (path for f in folders_above(file.path) for path in manifests.get(f, ()))
        manifest = next((path for path in around if _owner(path) in able), "")
        ecosystem = _owner(manifest) if manifest else able[0] if len(able) == 1 else None
        groups.setdefault((ecosystem, manifest), []).append(file)
    commands: list[str] = []
    left: list[TestFile] = []
    for (ecosystem, manifest), group in groups.items():
        made = [*ecosystem.runner(tree, manifest, group)] if ecosystem and ecosystem.runner else []
        commands += made
        left += () if made else group
    return commands, left


def _owner(path: str) -> Ecosystem:
    return next(e for e in ecosystems() if _matching(e.manifests, name_of(path)))


def _matching(by_pattern: Mapping[str, T], name: str) -> list[T]:
    return [value for p, value in by_pattern.items() if fnmatchcase(name.lower(), p.lower())]


@cache
def _names(field: str) -> re.Pattern[str]:
    patterns = (pattern for ecosystem in ecosystems() for pattern in getattr(ecosystem, field))
    # What is indexed is looked up by its exact name later.
    return re.compile("|".join(map(translate, patterns)), re.I if field == "manifests" else 0)


def _package_names(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(_PACKAGE_NAME.fullmatch, map(str.strip, names))))
