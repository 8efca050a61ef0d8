"""Whether a manifest makes its folder a library, whose public names other projects may use."""

import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from codecairn.base.paths import folder_of, name_of

#: Gives the text of a file by its path from the manifest's folder, or "".
Read = Callable[[str], str]


class Library(NamedTuple):
    #: The languages of its code.
    family: str
    #: Found in the path, from the manifest's folder, of a file that others cannot import.
    closed: str = ""
    #: Others can import only the files that the manifest names, and what those pass on.
    has_front: bool = False


def library_of(
    path: str, text: str, read: Read, has_programs: bool
) -> tuple[str, Library | None] | None:
    """A manifest's family of languages, and what it publishes. None if it is no such manifest.

    `has_programs` says whether its folder has a route, a command or a `main`.
    """
    for pattern, (library, is_published) in _KINDS.items():
        if fnmatchcase(name_of(path), pattern):
            if not is_published(_Asked(folder_of(path), text, read, has_programs)):
                return library.family, None
            is_open = library.has_front and _OPEN_PACKAGE.search(text)
            return library.family, library._replace(has_front=False) if is_open else library
    return None


class _Asked(NamedTuple):
    folder: str
    text: str
    read: Read
    has_programs: bool

    def has(self, pattern: str) -> bool:
        return re.search(pattern, self.text, re.MULTILINE) is not None


def _python(asked: _Asked) -> bool:
    if asked.has(r"Private ::|^package(?:-mode)? *= *false"):
        return False
    is_built = asked.has(r"^\[(?:build-system|metadata|project|tool\.poetry)\]|\bsetup\(")
    return is_built and (asked.has(r"\bclassifiers\b") or not asked.has_programs)


def _npm(asked: _Asked) -> bool:
    return asked.has(r'"(?:main|module|exports|types)"\s*:') and not asked.has(
        r'"private"\s*:\s*true'
    )


def _go(asked: _Asked) -> bool:
    """A module with a program at its root is that program. One under `cmd` may be a sideline."""
    name = name_of(next(iter(re.findall(r"module\s+(\S+?)(?:/v\d+)?\s", asked.text)), ""))
    fronts = (asked.read(f"{stem}.go") for stem in ("main", "app", name))
    return not any(re.search(r"^package main\b", text, re.MULTILINE) for text in fronts)


def _jvm(asked: _Asked) -> bool:
    return not asked.has(
        r"spring-boot-maven-plugin|quarkus-maven-plugin|<packaging>war<|<mainClass>|\bmainClass\b"
        r"""|id\W+org\.springframework\.boot["']|android\.application|\bapplicationId\b"""
    )


def _cargo(asked: _Asked) -> bool:
    has_library = bool(asked.read("src/lib.rs")) or asked.has(r"^\[lib\]")
    return has_library and not asked.has(r"^publish *= *false")


def _dotnet(asked: _Asked) -> bool:
    return not asked.has(r"<OutputType>\w*Exe|Sdk\.(?:Web|Worker)|<IsPackable>false")


#: An npm package that exports by a wildcard lets others import any file.
_OPEN_PACKAGE = re.compile(r'"\./[^"]*\*[^"]*"\s*:')
_PYTHON = Library("python"), _python
_JVM = Library("java"), _jvm
_KINDS: Mapping[str, tuple[Library, Callable[[_Asked], bool]]] = {
    "pyproject.toml": _PYTHON,
    "setup.py": _PYTHON,
    "setup.cfg": _PYTHON,
    "package.json": (Library("typescript", has_front=True), _npm),
    "go.mod": (Library("go", closed=r"(?:^|/)(?:internal|cmd)/"), _go),
    "pom.xml": _JVM,
    "build.gradle*": _JVM,
    "Cargo.toml": (Library("rust"), _cargo),
    "*.csproj": (Library("csharp"), _dotnet),
    "*.gemspec": (Library("ruby"), lambda asked: True),
    "composer.json": (Library("php"), lambda asked: not asked.has(r'"type"\s*:\s*"project"')),
}
