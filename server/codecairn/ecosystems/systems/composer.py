"""Composer, with PHPUnit."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from codecairn.base.paths import folder_of
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest
from codecairn.ecosystems.formats import parse_json, table_at, text_at
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.testing import TestFile, TestStyle, Tree, argument, command


def _read(name: str, text: str) -> Manifest:
    data = parse_json(text)
    required = [*table_at(data, "require"), *table_at(data, "require-dev")]
    return Manifest([text_at(data, "name")], required, text_at(data, "description"))


def _commands(tree: Tree, manifest: str, files: Sequence[TestFile]) -> Iterator[str]:
    """PHPUnit 9 takes one path, so several files are given as a folder and a filter."""
    # The packages of a monorepo share the `vendor` folder beside the one configuration.
    config = tree.nearest(files[0].path, "phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
    home = folder_of(tree.nearest(config, "composer.json") if config else manifest)
    program = "vendor/bin/phpunit" if manifest else "phpunit"
    by_folder = [file for file in files if file.path.endswith("Test.php") and file.suites]
    for group in filter(None, [by_folder, *([file] for file in files if file not in by_folder)]):
        words = [program, argument(posixpath.commonpath([f.path for f in group]), home) or "."]
        if len(group) > 1 or group[0].few():
            names = (_selector(f, name) for f in group for name in f.few() or f.suites)
            words[1:1] = ["--filter", rf"/^(?:{'|'.join(names)})\b/"]
        yield command(*words, folder=home)


def _selector(file: TestFile, name: str) -> str:
    return re.escape(f"{file.package}\\{name.replace('.', '::')}".lstrip("\\"))


def _library(folder: Candidate) -> Library | None:
    return None if folder.says(r'"type"\s*:\s*"project"') else Library()


ECOSYSTEMS = (
    Ecosystem(
        manifests={"composer.json": _read},
        registry="composer",
        normal_name=str.lower,
        frameworks="laravel symfony doctrine phpunit",
        framework_pattern="{}/.*",
        libraries={"composer.json": _library},
        languages=("php",),
        tests=TestStyle(files=r"Test\.php$"),
        runner=_commands,
    ),
)
