"""The description of one build system."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

from codecairn.ecosystems.libraries import LibraryReader
from codecairn.ecosystems.testing import Runner, TestStyle

T = TypeVar("T")


class Files(Protocol):
    """A project's indexed files. Every question is recorded, so a new answer re-resolves the asker.

    Paths are root-relative, and the root folder is "".
    """

    def exists(self, path: str) -> bool:
        """Whether this is an indexed source file or a manifest."""

    def has_folder(self, path: str) -> bool:
        """Whether any such file lies at or below this folder."""

    def files_named(self, name: str) -> Sequence[str]:
        """The sorted paths of the source files and manifests with this base name."""

    def folders_named(self, name: str) -> Sequence[str]: ...

    def manifest(self, path: str) -> str | None:
        """The text of a file that `Ecosystem.indexed` matches."""

    def manifests(self) -> Sequence[str]:
        """The sorted paths of all such files."""

    def remember(self, key: Hashable, compute: Callable[..., T], *arguments: object) -> T | None:
        """`compute(*arguments)`, worked out once for a batch. None if it needs its own result."""


class Manifest(NamedTuple):
    """The names of the packages that a manifest publishes and requires."""

    published: Sequence[str] = ()
    required: Sequence[str] = ()
    description: str = ""
    #: Those of `required` that only another dependency needs.
    indirect: Sequence[str] = ()
    #: How knowledge files name this kind of manifest. By default, the file's own name.
    kind: str = ""
    #: Filled in from `Ecosystem.registry`.
    registry: str = ""


class Program(NamedTuple):
    """A console command that a manifest declares."""

    name: str
    #: The source file that it runs, or "" if that is not found.
    path: str
    #: The qualified name of the function that it calls, or "" for the file itself.
    function: str = ""


#: Takes a manifest's base name and text. Raises ValueError if the text is broken.
Reader = Callable[[str, str], Manifest]
#: Takes a manifest's path and text, and the paths of the project's source files.
ProgramReader = Callable[[str, str, Collection[str]], Iterable[Program]]


def with_hyphens(name: str) -> str:
    """For a registry that tells neither letter cases nor `-`, `_` and `.` apart."""
    return re.sub(r"[-_.]+", "-", name).lower()


def no_packages(name: str, text: str) -> Manifest:
    """The reader of a manifest that counts only by being there."""
    return Manifest()


@dataclass(frozen=True, kw_only=True, eq=False)
class Ecosystem:
    #: A reader for each pattern of a manifest's base name.
    manifests: Mapping[str, Reader]
    #: Where its packages come from. Without one, they are left out of the knowledge base.
    registry: str = ""
    #: The one spelling of a package's name, where the registry takes several.
    normal_name: Callable[[str], str] = str
    #: Words in a dependency's name that are worth showing as the project's stack.
    frameworks: str = ""
    #: What surrounds such a word, written `{}`, in the whole name of a dependency.
    framework_pattern: str = "{}"
    #: Patterns for the files whose text the index keeps, as imports or programs depend on it.
    #: Each has a function that raises ValueError if the text is broken.
    indexed: Mapping[str, Callable[[str], object]] = field(default_factory=dict)
    #: Patterns for further files to keep, each with a regular expression that tells by the text.
    indexed_by_text: Mapping[str, str] = field(default_factory=dict)
    #: By the base name of a manifest, which must be among `indexed`.
    programs: Mapping[str, ProgramReader] = field(default_factory=dict)
    #: For each pattern of a manifest that can publish its folder as a library.
    libraries: Mapping[str, LibraryReader] = field(default_factory=dict)
    #: The languages whose tests it runs. Of two systems for one, the nearer manifest decides.
    #: The first is the family of the code that its libraries publish.
    languages: tuple[str, ...] = ()
    tests: TestStyle = field(default_factory=TestStyle)
    runner: Runner | None = None
