"""Which of JavaScript's test runners a file belongs to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from codecairn.base.paths import folder_of, step
from codecairn.ecosystems.formats import parse_json, table_at, text_at
from codecairn.ecosystems.testing import TestFile, Tree, argument, command, grouped

_VITEST = ("npx", "vitest", "run")
_JEST = ("npx", "jest", "--runTestsByPath")
_NODE = ("node", "--test")
_PLAYWRIGHT = ("npx", "playwright", "test")
_ANGULAR = ("npx", "ng", "test", "--watch=false")
#: By a package that the project depends on. The first that it has counts.
_BY_DEPENDENCY = {
    "@craco/craco": ("npx", "craco", "test", "--watchAll=false", "--runTestsByPath"),
    "react-scripts": ("npx", "react-scripts", "test", "--watchAll=false", "--runTestsByPath"),
    "vitest": _VITEST,
    "jest": _JEST,
    "mocha": ("npx", "mocha"),
}
_IMPORTED = re.compile(
    r"""(?:from |require\()["'](vitest|@jest/globals|node:test|@playwright/test)["']"""
)
_PLAYWRIGHT_CONFIGS = [f"playwright.config.{end}" for end in ("ts", "js", "mts", "mjs", "cjs")]


class _Runner(NamedTuple):
    words: tuple[str, ...]
    folder: str


def commands(tree: Tree, manifest: str, files: Sequence[TestFile]) -> Iterator[str]:
    for (words, folder), group in grouped(files, lambda p: _runner(tree, manifest, p)).items():
        paths = [argument(file.path, folder) for file in group]
        if words == _PLAYWRIGHT:  # It takes regular expressions.
            paths = [re.sub(r"[][(){}+*?^$|\\]", r"\\\g<0>", path) for path in paths]
        elif words[: len(_ANGULAR)] == _ANGULAR:
            paths = [f"--include={path}" for path in paths]
        elif "cypress" in words:
            paths = [",".join(paths)]
        yield command(*words, *paths, folder=folder)


def _runner(tree: Tree, manifest: str, path: str) -> _Runner:
    home = folder_of(manifest)
    imported = next(iter(_IMPORTED.findall(tree.read(path))), "")
    config = tree.nearest(path, *_PLAYWRIGHT_CONFIGS)
    if imported == "@playwright/test" or (not imported and _in_test_dir(tree, config, path)):
        return _Runner(_PLAYWRIGHT, folder_of(config or manifest))
    if imported == "node:test":
        return _Runner(_NODE, home)
    if re.search(r"\.cy\.\w+$", path):
        return _Runner(("npx", "cypress", "run", "--spec"), home)
    if angular := _angular(tree, path):
        return angular
    for package in tree.above(path, "package.json"):
        data = _json(tree, package)
        used = {*table_at(data, "dependencies"), *table_at(data, "devDependencies")}
        script = text_at(table_at(data, "scripts"), "test").split()
        known = [name for name in _BY_DEPENDENCY if name in used]
        # Among several, the one that the file imports or `npm test` starts.
        known.sort(key=lambda name: (name != imported, _BY_DEPENDENCY[name][1] not in script))
        if known:
            return _Runner(_BY_DEPENDENCY[known[0]], folder_of(package))
    return _Runner({"vitest": _VITEST, "@jest/globals": _JEST}.get(imported, _NODE), home)


def _in_test_dir(tree: Tree, config: str, path: str) -> bool:
    """Playwright's tests often import `test` from the project's own fixtures."""
    found = config and re.search(r"""\btestDir:\s*["'`]([^"'`]+)""", tree.read(config))
    return bool(found and path.startswith(step(folder_of(config), found[1]) + "/"))


def _angular(tree: Tree, path: str) -> _Runner | None:
    """The project of an Angular workspace that holds the file, if Angular's builder tests it."""
    if not (workspace := tree.nearest(path, "angular.json")):
        return None
    home, holding = folder_of(workspace), []
    for name, project in table_at(_json(tree, workspace), "projects").items():
        root = step(home, text_at(project, "root"))
        builder = text_at(table_at(project, "architect", "test"), "builder")
        if builder.endswith((":karma", ":unit-test")) and (not root or path.startswith(f"{root}/")):
            holding.append((len(root), name))
    return _Runner((*_ANGULAR, f"--project={max(holding)[1]}"), home) if holding else None


def _json(tree: Tree, path: str) -> dict[str, Any]:
    with suppress(ValueError):
        return parse_json(tree.read(path))
    return {}
