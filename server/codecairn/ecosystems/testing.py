"""How a build system tells its tests, and the parts from which its test commands are made.

Commands are for a POSIX shell in the project's root.
"""

import re
import shlex
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from codecairn.base.paths import folders_above, join

K = TypeVar("K", bound=Hashable)

_CASE_MARK = re.compile(r"(?:[Tt]est\w*|Fact|Theory|rstest|quickcheck)(?:\(\))?$")


class Definition(Protocol):
    """A function or class in test code. All but `name` and `path` cost a look at its file."""

    @property
    def name(self) -> str: ...

    @property
    def path(self) -> str: ...

    @property
    def signature(self) -> str: ...

    @property
    def is_method(self) -> bool: ...

    @property
    def is_extended(self) -> bool:
        """Whether another class of the project inherits from this one."""

    @property
    def marks(self) -> Sequence[str]:
        """Its decorators, annotations or attributes, as they are spelt without arguments."""

    @property
    def library_bases(self) -> Sequence[str]:
        """The ancestors from outside the project of this class, or of this method's."""


def is_marked(function: Definition) -> bool:
    """Whether it has a mark such as `@Test`, `[Fact]` or `#[tokio::test]`."""
    return any(map(_CASE_MARK.search, function.marks))


def is_named_or_marked(function: Definition) -> bool:
    return function.name.startswith(("test", "Test")) or is_marked(function)


def is_concrete(suite: Definition) -> bool:
    return not re.search(r"(?:^|\s)(?:abstract|interface|trait|module)\s", suite.signature)


@dataclass(frozen=True, kw_only=True)
class TestStyle:
    """The defaults are a guess, for a language whose runner is not known."""

    #: Searched for in a path: the files that the runner can be given.
    files: str = r"(?:^|/)(?:test[^/]*|[^/]*[._-](?:test|spec)\.\w+)$"
    #: Whether a function or method of test code is a test.
    is_case: Callable[[Definition], bool] = is_named_or_marked
    #: Whether a class that has tests runs them itself, and not only through its subclasses.
    is_suite: Callable[[Definition], bool] = is_concrete
    #: The calls that declare tests, such as `describe`.
    blocks: tuple[str, ...] = ()
    #: The name of a file that the runner loads for every test at or below its folder.
    preloaded: str = ""
    #: Decorators and class bodies run when a file is imported.
    runs_definitions: bool = False


class TestFile(NamedTuple):
    """A file, and those of its tests that are to run."""

    path: str
    package: str
    #: Qualified names of chosen functions and classes. None are given if all its tests should run.
    names: tuple[str, ...]
    #: Qualified names of its classes that run tests.
    suites: tuple[str, ...]

    def few(self) -> tuple[str, ...]:
        """`names`, unless they are so many that the whole file makes a better command."""
        return self.names if len(self.names) <= 2 else ()


class Tree(NamedTuple):
    """Every file of the project, which shows how its runner is set up."""

    paths: Collection[str]
    #: A file's text, or "" if it cannot be read.
    read: Callable[[str], str]

    def above(self, path: str, *names: str) -> list[str]:
        """The files with these names in the folders around a path, nearest first."""
        found = (join(folder, name) for folder in folders_above(path) for name in names)
        return [candidate for candidate in found if candidate in self.paths]

    def nearest(self, path: str, *names: str) -> str:
        return next(iter(self.above(path, *names)), "")


#: Makes the commands for files that share their nearest manifest. It takes that path, or "".
Runner = Callable[[Tree, str, Sequence[TestFile]], Iterable[str]]


def grouped(files: Iterable[TestFile], key: Callable[[str], K]) -> dict[K, list[TestFile]]:
    """By a function of each path."""
    groups: dict[K, list[TestFile]] = {}
    for file in files:
        groups.setdefault(key(file.path), []).append(file)
    return groups


def argument(path: str, folder: str = "") -> str:
    """A path from a folder above it, spelt so that no program can take it for an option."""
    path = path[len(folder) :].lstrip("/")
    return f"./{path}" if path.startswith(("-", "@")) else path


def command(*words: str, folder: str = "") -> str:
    line = shlex.join(words)
    return f"(cd {shlex.quote(argument(folder))} && {line})" if folder else line
