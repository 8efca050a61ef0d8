"""Which file an `#include` names, with no include path to go by."""

import re
from functools import lru_cache

from codecairn.base.paths import folder_of, shared_depth, step
from codecairn.base.words import word_set
from codecairn.facts.spaces import private_space
from codecairn.languages.rules import Project

#: The name of the hidden symbols that list a file's includes, each in its signature.
INCLUDES = "#include"

_SOURCE_ENDINGS = (".c", ".cpp", ".cc", ".cxx", ".c++", ".cu", ".ino")
_STANDARD = word_set(
    "assert ctype errno fcntl float limits locale math memory poll pthread sched signal stdarg"
    " stdbool stddef stdint stdio stdlib string strings time unistd wchar"
)
_OTHER_PLATFORM = (
    r"(?:^|[/_.-])(?:win(?:32|64|dows)?|w32|msvc|mingw|cygwin|darwin|macos|osx|apple|\w*bsd|sunos"
    r"|solaris|aix|hpux|os390|os400|ibmi|kqueue|zos|haiku|qnx|vms|android|wasm|wasi|arm|arm64|aarch64|mips|powerpc"
    r"|ppc|riscv|s390|sparc)(?:$|[/_.-])|(?:^|/)arch/(?!x86)"
)
#: Past this many headers the search stops, so that the work for one file stays small.
_MOST_HEADERS = 64


def is_header(path: str) -> bool:
    return not path.lower().endswith(_SOURCE_ENDINGS)


@lru_cache(4096)
def is_for_other_platform(path: str) -> bool:
    return re.search(_OTHER_PLATFORM, path) is not None


def included_file(project: Project, path: str, written: str) -> str | None:
    """`written` has its quotes or angle brackets."""
    return project.remember(("include", folder_of(path), written), _search, project, path, written)


def reached_from(project: Project, path: str) -> tuple[frozenset[str], bool]:
    """A file with all that it includes, and whether that is surely all."""
    return project.remember(("reached", path), _reach, project, path) or (frozenset(), False)


def _reach(project: Project, path: str) -> tuple[frozenset[str], bool]:
    queue, seen, is_complete = [path], {path}, not is_header(path)
    for at, file in enumerate(queue):
        if at > _MOST_HEADERS:
            return frozenset(seen), False
        direct = project.remember(("includes", file), _direct, project, file) or ()
        is_complete = is_complete and None not in direct
        queue += [found for found in direct if found and found not in seen]
        seen.update(filter(None, direct))
    return frozenset(seen), is_complete


def _direct(project: Project, path: str) -> list[str | None]:
    """None stands for a file of the project's that is generated, or named by a macro."""
    written = [symbol.signature for symbol in project.members(private_space(path), INCLUDES)]
    found = [(name, included_file(project, path, name)) for name in written]
    return [file for name, file in found if file or not name.startswith("<")]


def _search(project: Project, path: str, written: str) -> str | None:
    name = written[1:-1].replace("\\", "/")
    beside = step(folder_of(path), name)
    if written.startswith('"') and project.exists(beside):
        return beside
    tail = "/" + re.sub(r"^(?:\.\.?/)+", "", name)
    if written.startswith("<") and name.removesuffix(".h") in _STANDARD:
        tail = "/include" + tail
    options = [f for f in project.files_named(name.rpartition("/")[2]) if f"/{f}".endswith(tail)]
    folder = folder_of(path) + "/"
    return max(
        options,
        key=lambda f: (shared_depth(f, folder), not is_for_other_platform(f), -f.count("/")),
        default=None,
    )
