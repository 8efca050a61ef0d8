"""What a project is made of, from its file names and manifests alone."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase, translate
from pathlib import Path, PurePosixPath
from typing import Literal

from codecairn.base.errors import CodecairnError
from codecairn.base.results import Row
from codecairn.facts.roles import role_by_place
from codecairn.files.paths import read_bytes
from codecairn.files.text import source_text
from codecairn.languages.registry import grammar_problem, language_for, packs

Support = Literal["measured", "typed", "scoped", "definitions"]

_SUPPORT: dict[int, Support] = {1: "measured", 2: "typed", 3: "scoped", 4: "definitions"}
_MAX_MANIFESTS = 40
_MAX_MANIFEST_BYTES = 1024 * 1024
_SHOWN = 12
#: The manifest of a fixture or an example says little about the project.
_ASIDE = ("tests", "examples", "vendored")

#: For each kind of manifest: its names, how it writes a dependency (`{}`), and those worth naming.
_ECOSYSTEMS = (
    (
        "pyproject.toml requirements*.txt Pipfile setup.py setup.cfg",
        r"""(?:^[ \t]*|(?<!name = )["']){}(?:\[[\w, -]*\])?[ \t]*(?:[=<>~!;"']|$)""",
        "django flask fastapi starlette aiohttp tornado celery sqlalchemy pydantic click typer "
        "numpy pandas torch tensorflow scikit-learn pytest",
    ),
    (
        "package.json",
        r'"@?{}(?:/core|/test|/kit)?"\s*:\s*"(?:[\^~<>=*\d]|latest|workspace:|catalog:|npm:)',
        "react react-native next vue nuxt angular svelte astro express fastify koa nestjs "
        "electron vite webpack tailwindcss prisma jest vitest mocha playwright",
    ),
    (
        "go.mod",
        r"[/.]{}(?:/v\d+)? v[\w.+-]+[ \t]*$",
        "gin echo fiber chi grpc gorm cobra testify",
    ),
    (
        "Cargo.toml",
        r"^(?:\[[\w.-]*dependencies\.)?{}[ \t]*[=.\]]",
        "tokio axum actix-web rocket serde diesel sqlx clap tauri bevy",
    ),
    (
        "pom.xml build.gradle build.gradle.kts build.sbt",
        r"""[>:."']{}[<:."'-]""",
        "spring-boot quarkus micronaut hibernate ktor androidx akka junit",
    ),
    ("Gemfile", r"""^[ \t]*gem[ (]+["']{}["'-]""", "rails sinatra sidekiq rspec minitest"),
    ("composer.json", r'"{}/[\w-]+"\s*:', "laravel symfony doctrine phpunit"),
    ("*.csproj", r'Include="(?:Microsoft\.)?{}[."]', "aspnetcore entityframeworkcore xunit nunit"),
    ("pubspec.yaml", r"^[ \t]+{}:", "flutter"),
    ("mix.exs", r"\{:{},", "phoenix ecto"),
    ("CMakeLists.txt", r"find_package\(\s*{}\d?\b", "qt boost gtest"),
    ("Package.swift meson.build Makefile Dockerfile", "", ""),
)


class TechStack(Row, frozen=True, kw_only=True):
    #: Files by language, the commonest first.
    languages: dict[str, int]
    frameworks: tuple[str, ...] = ()
    manifests: tuple[str, ...] = ()


class LanguageRow(Row, frozen=True, kw_only=True):
    name: str
    files: int
    extensions: tuple[str, ...]
    support: Support
    grammar_loads: bool
    error: str = ""


def tech_stack(root: Path, paths: Iterable[str], extensions: Mapping[str, str]) -> TechStack:
    languages: Counter[str] = Counter()
    manifests = []
    is_manifest = re.compile("|".join(translate(n) for e in _ECOSYSTEMS for n in e[0].split()))
    for path in paths:
        if language := language_for(path, extensions):
            languages[language] += 1
        if is_manifest.match(path.rpartition("/")[2]) and role_by_place(path) not in _ASIDE:
            manifests.append(path)
    manifests.sort(key=lambda path: (path.count("/"), path))
    found = (name for path in manifests[:_MAX_MANIFESTS] for name in _frameworks(root, path))
    return TechStack(
        languages=dict(_commonest(languages)[:_SHOWN]),
        frameworks=tuple(dict.fromkeys(found)),
        manifests=tuple(manifests[:_SHOWN]),
    )


def language_support(
    paths: Iterable[str], extensions: Mapping[str, str]
) -> tuple[list[LanguageRow], list[tuple[str, int]]]:
    """The project's languages, and its other extensions with their counts; commonest first."""
    endings: dict[str | None, Counter[str]] = {}
    for path in paths:
        ending = PurePosixPath(path).suffix.lower()
        endings.setdefault(language_for(path, extensions), Counter())[ending] += 1
    others = [pair for pair in _commonest(endings.pop(None, Counter())) if pair[0]]
    rows = [_language_row(name, counts) for name, counts in endings.items() if name]
    return sorted(rows, key=lambda row: (-row.files, row.name)), others


def _language_row(name: str, endings: Counter[str]) -> LanguageRow:
    problem = grammar_problem(name)
    return LanguageRow(
        name=name,
        files=endings.total(),
        extensions=tuple(sorted(filter(None, endings))),
        support=_SUPPORT[packs()[name].level],
        grammar_loads=not problem,
        error=problem,
    )


def _frameworks(root: Path, path: str) -> list[str]:
    for names, pattern, known in _ECOSYSTEMS:
        if known and any(fnmatchcase(path.rpartition("/")[2], name) for name in names.split()):
            with suppress(CodecairnError):
                text = source_text(read_bytes(root, path, _MAX_MANIFEST_BYTES))
                dependency = pattern.replace("{}", f"({known.replace(' ', '|')})")
                return [name.lower() for name in re.findall(dependency, text, re.I | re.M)]
    return []


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
