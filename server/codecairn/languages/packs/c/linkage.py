"""Which definition of a name a C or C++ file is compiled and linked with."""

from collections.abc import Sequence
from pathlib import Path

from codecairn.base.paths import shared_depth
from codecairn.base.words import word_set
from codecairn.facts.roles import is_test_path
from codecairn.facts.spaces import file_space, namespace, private_space
from codecairn.facts.symbols import DECLARATION, PRIVATE, UNEXPORTED, Symbol, is_type
from codecairn.languages.packs.c.includes import (
    included_file,
    is_for_other_platform,
    is_header,
    reached_from,
)
from codecairn.languages.platforms import is_flagged, usual_twins
from codecairn.languages.rules import Located, NamespaceRules, Project

#: Starts the specifier for the private definitions of an included source file.
PRIVATES_OF = "+"
#: The specifier for the global namespace.
GLOBAL = "::"
_GLOBAL_SPACE = namespace("c")

#: Static, or a macro. In a namespace that is UNEXPORTED, so that it stays among its overloads.
_INTERNAL = PRIVATE | UNEXPORTED
#: Standard functions that projects define for the platforms that lack them.
_OFTEN_SUPPLIED = word_set(
    "snprintf vsnprintf asprintf vasprintf strdup strndup strnlen strsep strtok_r strcasecmp"
    " strncasecmp strerror strtoll strtoull strptime memcpy memmove memset memcmp memmem getline"
    " getopt getopt_long gettimeofday clock_gettime gmtime_r localtime_r timegm nanosleep usleep"
    " sleep setenv unsetenv realpath mkstemp mmap munmap poll opendir readdir closedir fnmatch"
    " inet_ntop inet_pton getaddrinfo freeaddrinfo dlopen dlsym dlclose dlerror"
    " mkdtemp scandir isatty getpid getpagesize ftruncate fsync pread pwrite readlink lstat flock"
    " strcasestr strchrnul memrchr getdelim explicit_bzero reallocarray socketpair strftime qsort_r"
    " open close read write lseek stat fstat unlink mkdir access fopen fileno strtod ioctl"
    " htonl htons ntohl ntohs"
)
_SUPPLIED_FAMILIES = ("pthread_", "sem_", "epoll_", "posix_")
_NUMBERS = frozenset(["int", "double", "char", "bool"])
#: Library types that differ from one in the prelude only in ways that do not matter here.
_LIKE = {
    **dict.fromkeys(
        ["deque", "list", "forward_list", "array", "span", "initializer_list"], "vector"
    ),
    **dict.fromkeys(
        ["set", "multiset", "unordered_set", "flat_hash_set", "InlinedVector"], "vector"
    ),
    **dict.fromkeys(["queue", "stack", "priority_queue"], "vector"),
    **dict.fromkeys(["unordered_map", "multimap", "flat_hash_map", "btree_map"], "map"),
    **dict.fromkeys(["intrusive_ptr", "scoped_ptr", "auto_ptr"], "unique_ptr"),
    **dict.fromkeys(["dynamic_pointer_cast", "const_pointer_cast"], "static_pointer_cast"),
    **dict.fromkeys(["expected", "StatusOr"], "optional"),
    "forward": "move",
}


class CRules(NamespaceRules):
    family = "c"
    prelude = Path(__file__).with_name("prelude.txt")
    prelude_language = "cpp"
    implicit_members = True
    overloads = True
    separate_names = True
    extensions = True
    conditional = True
    guesses_build = True
    call_member = "operator()"
    operator_prefix = "operator"
    string_type = "char"

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        if specifier == GLOBAL:
            return Located(namespace(self.family))
        found = included_file(project, path, specifier.removeprefix(PRIVATES_OF))
        space = private_space if specifier.startswith(PRIVATES_OF) else file_space
        return Located(space(found)) if found else None

    def is_included(self, path: str) -> bool:
        return is_header(path)

    def in_force(self, project: Project, symbols: Sequence[Symbol], path: str) -> Sequence[Symbol]:
        first = symbols[0]
        if _may_be_standard(first):
            symbols = [s for s in symbols if not _is_stand_in(s, path)]
            if not symbols:
                return symbols
        if first.space.startswith("p:") and all(_is_unusual_macro(s) for s in symbols):
            # A stand-in for other platforms does not hide the function that this one has.
            linked = project.members(namespace(self.family), first.name)
            return () if any(s.kind == "function" for s in linked) else symbols
        if first.flags & DECLARATION and all(
            s.flags & DECLARATION and s.flags & PRIVATE for s in symbols
        ):
            return ()  # the definition is in a source file that is included
        if len(symbols) == 1 and (first.file == path or not first.flags & _INTERNAL):
            return symbols
        if path:
            symbols = _included(project, symbols, path)
        if len(symbols) < 2:
            return symbols
        symbols = _last_resort(usual_twins(symbols, path))
        bodies = [s for s in symbols if not s.flags & DECLARATION]
        functions = [s for s in bodies if s.kind == "function"]
        if functions and all(s.file.endswith(".c") for s in functions):
            # C has no overloads, so prototypes add nothing and rivals are in other programs.
            symbols = [s for s in bodies if s.kind != "function"] + _nearest(functions, path)
        elif bodies and all(s.flags & _INTERNAL or is_type(s) for s in bodies):
            symbols = [s for s in symbols if s.flags & DECLARATION] + _nearest(bodies, path)
        return usual_twins(symbols, path, lambda s: is_for_other_platform(s.file))

    def is_doubtful(self, symbols: Sequence[Symbol], path: str) -> bool:
        """Beside stand-ins for other platforms, this one's library may have the name."""
        bodies = (s for s in symbols if not s.flags & DECLARATION)
        first = next(bodies, None)
        if first is None or not _is_stand_in(first, path):
            return False
        return all(_is_stand_in(s, path) for s in bodies) and not is_for_other_platform(path)

    def prelude_name(self, library_name: str) -> str | None:
        module, _, name = library_name.rpartition(".")
        return _LIKE.get(name, name) if module in ("", "std", "boost", "absl", "std.pmr") else None

    def converts(self, given: str, wanted: str) -> bool | None:
        if given in _NUMBERS and wanted in _NUMBERS:
            return True
        return None

    def module_name(self, project: Project, path: str, package: str) -> str:
        return ""


def _is_for_others(symbol: Symbol) -> bool:
    return is_flagged(symbol) or is_for_other_platform(symbol.file)


def _may_be_standard(symbol: Symbol) -> bool:
    name = symbol.name
    if symbol.kind == "macro" and name.isalpha() and name.islower():
        return True  # few macros have such a name, but those that stand in for a function
    return name in _OFTEN_SUPPLIED or name.startswith(_SUPPLIED_FAMILIES)


def _is_stand_in(symbol: Symbol, path: str) -> bool:
    if symbol.kind == "macro":
        return _is_for_others(symbol)
    return symbol.kind == "function" and symbol.file != path and _is_for_others(symbol)


def _is_unusual_macro(symbol: Symbol) -> bool:
    return is_flagged(symbol) and symbol.kind in ("macro", "constant")


def _last_resort(symbols: Sequence[Symbol]) -> Sequence[Symbol]:
    """Of a static function's twins that all seem left out, the one in the `#else`."""
    last = symbols[-1]
    are_twins = all(
        is_flagged(s) and s.flags & PRIVATE and (s.file, s.shape) == (last.file, last.shape)
        for s in symbols
    )
    return [last] if are_twins else symbols


def _included(project: Project, symbols: Sequence[Symbol], path: str) -> Sequence[Symbol]:
    """Macros, types and static functions exist only for the files that include them."""
    textual = [s for s in symbols if s.flags & _INTERNAL or is_type(s)]
    if all(s.file == path for s in textual):
        return [s for s in symbols if s.file == path] if _hides(textual) else symbols
    reached, is_complete = reached_from(project, path)
    seen = [s for s in textual if s.file in reached]
    if _hides(seen):
        return [s for s in symbols if s.file in reached]
    linked = [s for s in symbols if not s.flags & _INTERNAL and not is_type(s)]
    if seen or any(not s.flags & DECLARATION for s in linked):
        unseen_types = [] if any(map(is_type, seen)) else list(filter(is_type, textual))
        return [*linked, *seen, *unseen_types]
    unseen = [] if is_complete else [s for s in textual if is_header(s.file)]
    return [s for s in symbols if not s.flags & _INTERNAL] + [
        s for s in unseen if s.flags & _INTERNAL and not _is_unusual_macro(s)
    ]


def _hides(symbols: Sequence[Symbol]) -> bool:
    """Whether a static function of C's is among them, beside which no other can be linked."""
    return any(
        s.kind == "function"
        and not s.flags & DECLARATION
        and not is_flagged(s)
        and s.space == _GLOBAL_SPACE
        for s in symbols
    )


def _nearest(symbols: list[Symbol], path: str) -> list[Symbol]:
    if not path or len(symbols) < 2:
        return symbols
    kinds: dict[str, list[tuple[tuple[int, bool], Symbol]]] = {}
    for symbol in symbols:
        rank = (shared_depth(symbol.file, path), not is_test_path(symbol.file))
        kinds.setdefault(symbol.kind, []).append((rank, symbol))
    best = {kind: max(rank for rank, _ in ranked) for kind, ranked in kinds.items()}
    return [s for kind, ranked in kinds.items() for rank, s in ranked if rank == best[kind]]
