"""Maven."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from codecairn.base.paths import folder_of, step
from codecairn.ecosystems import junit
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest
from codecairn.ecosystems.formats import parse_xml
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.testing import TestFile, Tree, argument, command

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

#: The modules that are built along hold none of the tests. Surefire renamed the option in 3.0.
_ALLOW_NO_TESTS = ("-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")


def _read(name: str, text: str) -> Manifest:
    project = parse_xml(text)
    group = project.findtext("groupId") or project.findtext("parent/groupId") or ""
    values = {item.tag: item.text or "" for item in project.findall("properties/*")}
    values |= {"project.groupId": group, "project.parent.groupId": group}

    def coordinates(element: "Element") -> str:
        written = f"{element.findtext('groupId') or group}:{element.findtext('artifactId', '')}"
        return re.sub(r"\$\{([^}]*)\}|\s+", lambda found: values.get(found[1], ""), written)

    used = [*project.iter("dependency"), *project.findall("parent")]
    description = project.findtext("description", "")
    return Manifest([coordinates(project)], [*map(coordinates, used)], description)


def _commands(tree: Tree, pom: str, files: Sequence[TestFile]) -> Iterator[str]:
    """A module is built from its outermost aggregator, with the sibling modules that it needs."""
    top = pom
    for above in tree.above(pom, "pom.xml"):
        if not _modules(tree, above).isdisjoint((top, folder_of(top))):
            top = above
    wrapper = tree.nearest(top, "mvnw")
    words = [f"./{wrapper}" if wrapper else "mvn", *(["-f", argument(top)] if "/" in top else [])]
    if top != pom:
        words += ["-pl", argument(folder_of(pom), folder_of(top)), "-am", *_ALLOW_NO_TESTS]
    elif _modules(tree, pom):
        words += _ALLOW_NO_TESTS
    if chosen := junit.selectors(files, "#"):
        yield command(*words, "test", "-Dtest=" + ",".join(chosen))


def _modules(tree: Tree, pom: str) -> set[str]:
    with suppress(ValueError):
        listed = parse_xml(tree.read(pom)).findall("modules/module")
        return {step(folder_of(pom), (module.text or "").strip()) for module in listed}
    return set()


def _library(folder: Candidate) -> Library | None:
    is_program = folder.says(r"(?:spring-boot|quarkus)-maven-plugin|<packaging>war<|\bmainClass\b")
    return None if is_program else Library()


ECOSYSTEMS = (
    Ecosystem(
        manifests={"pom.xml": _read},
        registry="maven",
        frameworks=junit.FRAMEWORKS,
        framework_pattern=junit.FRAMEWORK_PATTERN,
        libraries={"pom.xml": _library},
        languages=junit.LANGUAGES,
        tests=junit.STYLE,
        runner=_commands,
    ),
)
