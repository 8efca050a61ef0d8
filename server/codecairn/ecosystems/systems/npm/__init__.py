"""npm, and the package managers that share its `package.json`."""

import posixpath
import re
from collections.abc import Collection, Iterator

from codecairn.base.paths import folder_of, name_of, step
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest, Program
from codecairn.ecosystems.formats import parse_json, table_at, text_at
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.systems.npm.imports import BUNDLER_CONFIGS
from codecairn.ecosystems.systems.npm.runners import commands
from codecairn.ecosystems.testing import TestStyle

_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_BUILT = re.compile(r"(?<![^/])(?:dist|build|lib|out)/(?:(?:esm|cjs|src)/)?")


def _read(name: str, text: str) -> Manifest:
    data = parse_json(text)
    required = []
    for section in _SECTIONS:
        for package, version in table_at(data, section).items():
            alias = re.match(r"npm:(@?[^@]+)", str(version))
            required.append(alias[1] if alias else package)
    return Manifest([text_at(data, "name")], required, text_at(data, "description"))


def _programs(path: str, text: str, sources: Collection[str]) -> Iterator[Program]:
    data = parse_json(text)
    bins = table_at(data, "bin")
    if text_at(data, "bin") and text_at(data, "name"):
        bins = {name_of(data["name"]): data["bin"]}
    for name, target in bins.items():
        given = step("", str(target))
        stems = (posixpath.splitext(path)[0] for path in (given, _BUILT.sub("src/", given, 1)))
        options = (given, *(stem + end for stem in stems for end in (".ts", ".js", ".mts", ".mjs")))
        paths = (step(folder_of(path), option) for option in options)
        yield Program(name, next((found for found in paths if found in sources), ""))


def _library(folder: Candidate) -> Library | None:
    has_entry = folder.says(r'"(?:main|module|exports|types)"\s*:')
    if not has_entry or folder.says(r'"private"\s*:\s*true'):
        return None
    exports_by_wildcard = folder.says(r'"\./[^"]*\*[^"]*"\s*:')
    return Library(has_front=not exports_by_wildcard)


ECOSYSTEMS = (
    Ecosystem(
        manifests={"package.json": _read},
        registry="npm",
        frameworks="react react-native next vue nuxt angular svelte astro express fastify koa "
        "nestjs electron vite webpack tailwindcss prisma jest vitest mocha playwright",
        framework_pattern="@?{}(?:/core|/test|/kit)?",
        indexed={
            **dict.fromkeys(["package.json", "tsconfig*.json", "jsconfig*.json"], parse_json),
            "pnpm-workspace.yaml": str,
        },
        indexed_by_text={
            # A tsconfig.json may extend a file of any name.
            **dict.fromkeys(["*.json", "*.jsonc"], r'"compilerOptions"|"extends"\s*:'),
            **dict.fromkeys(
                BUNDLER_CONFIGS, r"[aA]lias|moduleNameMapper|\b(?:lib|srcDir|modules)\b"
            ),
        },
        programs={"package.json": _programs},
        libraries={"package.json": _library},
        languages=("typescript", "tsx", "javascript"),
        tests=TestStyle(
            files=r"(?:^|/)(?:test(?:-[^/]*)?|[^/]*[._-](?:test|spec|cy))\.\w+$",
            # Tests are calls, and a test file's functions are only their helpers.
            is_case=lambda _: False,
            blocks=("describe", "it", "test", "suite"),
        ),
        runner=commands,
    ),
)
