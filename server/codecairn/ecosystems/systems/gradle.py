"""Gradle. Its scripts are programs, so only what they state literally is read."""

import re
from collections.abc import Iterator, Sequence

from codecairn.base.paths import folder_of
from codecairn.ecosystems import junit
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.testing import TestFile, Tree, argument, command


def _build(name: str, text: str) -> Manifest:
    text = re.sub(r"(?m)^\s*//.*", "", text)
    pairs = re.findall(r"""["']([\w.-]+):([\w.-]+)(?::[^"'\n]*)?["']""", text)
    pairs += re.findall(
        r"""group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)""", text
    )
    # The artifact is usually named by its folder or the settings file; see `published_names`.
    group = re.search(r"""(?m)^\s*group(?:Id)?\s*=?\s*["']([\w.-]+)["']\s*$""", text)
    artifact = re.search(r"""\bartifactId\s*=?\s*["']([\w.-]+)["']""", text)
    published = [f"{group[1]}:{artifact[1] if artifact else ''}"] if group else []
    return Manifest(published, [":".join(pair) for pair in pairs], kind="build.gradle")


def _settings(name: str, text: str) -> Manifest:
    named = re.findall(r"""rootProject\.name\s*=\s*["']([\w.-]+)["']""", text)
    return Manifest([f":{root}" for root in named[:1]])


def _commands(tree: Tree, build: str, files: Sequence[TestFile]) -> Iterator[str]:
    wrapper = tree.nearest(build, "gradlew")
    where = ["-p", argument(folder_of(build))] if "/" in build else []
    if only := [word for name in junit.selectors(files, ".") for word in ("--tests", name)]:
        yield command(f"./{wrapper}" if wrapper else "gradle", *where, "test", *only)


def _library(folder: Candidate) -> Library | None:
    is_program = folder.says(
        r"""id\W+org\.springframework\.boot["']|android\.application"""
        r"|\b(?:mainClass|applicationId)\b"
    )
    return None if is_program else Library()


ECOSYSTEMS = (
    Ecosystem(
        manifests={
            **dict.fromkeys(["build.gradle", "build.gradle.kts"], _build),
            **dict.fromkeys(["settings.gradle", "settings.gradle.kts"], _settings),
        },
        registry="maven",
        frameworks=junit.FRAMEWORKS,
        framework_pattern=junit.FRAMEWORK_PATTERN,
        libraries={"build.gradle*": _library},
        languages=junit.LANGUAGES,
        tests=junit.STYLE,
        runner=_commands,
    ),
)
