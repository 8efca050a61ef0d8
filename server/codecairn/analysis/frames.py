"""Stack frames as runtimes print them, and the files of the project that they mean."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from codecairn.analysis.derived import Derived, derived
from codecairn.base.paths import name_of
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, HIDDEN, Symbol
from codecairn.index.graph import Graph

_PATH = r"(?P<path>[^\s()][^()]*?\.\w+)"
_PLACE = rf"{_PATH}(?:\?\S*?)?:(?P<line>\d{{1,9}})(?::\d+)?"
_BRACKETED_PLACE = _PLACE.replace("[^()]*?", ".*?")
_FORMS = (
    # Python
    r'File "(?P<path>[^"]+)", line (?P<line>\d{1,9})(?:, in (?P<name>\S+))?',
    # .NET, and Java without a line
    r"at (?P<name>[^\s(]+)\([^:()]*\)(?: in (?P<path>.+):line (?P<line>\d{1,9}))?$",
    # Java and Kotlin, with the module or class loader before the name
    r"at (?:\S*/)?(?P<name>[^\s(/]+)\((?P<path>[^:()]+):(?P<line>\d{1,9})\)",
    # Node
    rf"at (?:async |new )*(?P<name>[^\s(]+)(?: \[as \S+\])? \({_BRACKETED_PLACE}\)",
    # PHP names the function that is called on that line, not the one around it.
    r"(?:#\d+ )?(?P<path>\S.*?\.php)\((?P<line>\d{1,9})\)(?:: (?P<called>[^\s(]+)|:|$)",
    r"(?:.* )?in (?P<path>\S+\.php)(?: on line |:)(?P<line>\d{1,9})",
    # Ruby and pytest
    rf"(?:from |# )?{_PLACE}: ?in [`']?(?:(?:block|rescue|ensure) (?:\(.*?\) )?in )?"
    r"(?P<name>[^\s']+)",
    # Go and Rust give the function on one line and its place on the next.
    rf"(?:(?:thread .* panicked )?at (?:async )?|--> |❯ (?:\S+ )?){_BRACKETED_PLACE}:?$",
    rf"{_PLACE}(?: \+0x[0-9a-f]+.*)$",
    r"(?P<path>\S+\.\w+):(?P<line>\d{1,9})(?::\d+)?(?:$|: )",
)
_LONGEST_LINE = 600
_HINT = re.compile(r"^at |[:(]\d|line \d")
_FUNCTION_LINE = re.compile(
    r"(?:\d+: +(?:0x[0-9a-f]+ - )?(?P<numbered>\S.*?)(?:::h[0-9a-f]{16})?"
    r"|(?:created by )?(?P<called>[\w./%-]+\.[\w.()*\[\]]+?)(?:\([^()]*\)| in goroutine \d+))$"
)
#: What compilers add to a function's name: state machines, closures and type arguments.
_GENERATED = (
    (r"<(\w+)>[a-z]__\w*(?:\.MoveNext)?|lambda\$(\w+?)\$\d+", r"\1\2"),
    (r"^<&?(?:mut )?([\w:]+).* as .*>(?=::)", r"\1"),
    (r"(?:::\{\{closure\}\}|\.func\d+(?:\.\d+)*|\$\w*\d+|\$default)+$|`\d+|\[.*?\]", ""),
    (r"<[^<>]*>", ""),
    (r"(\w+)\.\.?(?:ctor|cctor)$", r"\1.\1"),
)
_LIBRARIES = frozenset({"site-packages", "dist-packages", "node_modules", "gems", "vendor"})
_RUNTIME = re.compile(r"^node:|^/rustc/|/lib/(?:python|ruby)[\d./]+(?!.*(?:-packages|gems)/)")
_VERSION = re.compile(r"[-@]v?\d[\w.+-]*$")


class Frame(NamedTuple):
    """Any part may be missing: an empty string, or line 0."""

    path: str
    line: int
    #: The function's name, after those of its package and type.
    names: tuple[str, ...]


def frames_in(text: str) -> Iterator[tuple[int, Frame]]:
    """Each frame, with the index of its line in the text."""
    before = ""
    for number, line in enumerate(map(str.strip, text.split("\n"))):
        is_possible = len(line) < _LONGEST_LINE and _HINT.search(line)
        matches = (re.match(form, line) for form in _FORMS if is_possible)
        if found := next(filter(None, matches), None):
            parts = found.groupdict()
            above = _FUNCTION_LINE.match(before) if "name" not in parts else None
            name = parts.get("name") or (above and (above["numbered"] or above["called"])) or ""
            yield number, Frame(parts["path"] or "", int(parts["line"] or 0), _names(name))
            if called := parts.get("called"):
                yield number, Frame("", 0, _names(called))
        before = line[:_LONGEST_LINE]


def stack_of(text: str) -> list[Frame]:
    """Innermost first. The line that names a Go or Rust function is a frame if it stands alone."""
    frames = [frame for _, frame in frames_in(text)]
    if not frames and (alone := _FUNCTION_LINE.match(text.strip()[:_LONGEST_LINE])):
        return [Frame("", 0, _names(alone["numbered"] or alone["called"]))]
    is_outermost_first = 'File "' in text or any(frame.path.endswith(".py") for frame in frames)
    return list(dict.fromkeys(reversed(frames) if is_outermost_first else frames))


def symbols_at(graph: Graph, frame: Frame) -> list[Symbol]:
    """What a frame may mean. Its name outweighs its line, which may be of another version."""
    if not frame.path:
        return _closest(graph, list(graph.named(frame.names[-1])) if frame.names else [], frame, 2)
    found, by_line = [], []
    # A file in quite another folder, as after a deployment, must be known by the function too.
    alike = files_ending_like(graph, frame.path)
    for file in alike or files_ending_like(graph, frame.path, is_name_enough=True):
        named = [s for s in file.symbols if not s.flags & HIDDEN and s.name in frame.names[-1:]]
        named = [s for s in named if s.kind in CALLABLE_KINDS] or named
        found += [s for s in named if s.spans(frame.line)] or named
        if alike and not named and 1 <= frame.line <= file.symbols[0].end_line:
            by_line.append(_function_around(file, frame.line))
    # Java gives only a file's name, so its package must tell it from a library's file.
    is_bare = not re.search(r"[\\/]", frame.path) and len(frame.names) > 2
    if is_bare:
        packages = {"", *(".".join(frame.names[:end]) for end in range(len(frame.names)))}
        found = [s for s in found or by_line if graph.files[s.file].package in packages]
    return _closest(graph, found if is_bare else found or by_line, frame, 0)


def files_ending_like(graph: Graph, path: str, *, is_name_enough: bool = False) -> list[File]:
    """The files that share the longest ending with a path, which may be another machine's."""
    path = unquote(path).replace("\\", "/")
    if path in graph.files:
        return [graph.files[path]]
    if _RUNTIME.search(path):
        return []
    parts = [_VERSION.sub("", part) for part in path.split("/")[:-1] if part not in ("", ".")]
    name = name_of(path)
    installed = max((at for at, part in enumerate(parts) if part in _LIBRARIES), default=None)
    # An installed package's file is the project's only if its package's folder matches too.
    least = 0 if installed is None else len(parts) - installed - 1
    shared = {}
    for other in derived(graph, _PathsByName).paths.get(name, ()):
        folders = other.split("/")[:-1]
        count = _shared_ending(folders, parts)
        if count >= least:
            shared[other] = count + (count == len(folders)) / 2
    best = max(shared.values(), default=0)
    if parts and not best and not is_name_enough:
        return []
    return [graph.files[other] for other, count in shared.items() if count == best]


class _PathsByName(Derived):
    def __init__(self, graph: Graph) -> None:
        self.paths: dict[str, list[str]] = {}
        for path in sorted(graph.files):
            self.paths.setdefault(name_of(path), []).append(path)


def _names(written: str) -> tuple[str, ...]:
    for pattern, kept in _GENERATED:
        written = re.sub(pattern, kept, written)
    return tuple(re.findall(r"\w+[?!]?", written))


def _function_around(file: File, line: int) -> Symbol:
    """A line that assigns a field belongs to the function that runs it."""
    around = [s for s in file.symbols if s.spans(line)]
    functions = [s for s in around if s.kind in CALLABLE_KINDS and not s.flags & HIDDEN]
    return functions[-1] if functions else file.enclosing(line)


def _closest(graph: Graph, symbols: list[Symbol], frame: Frame, least: int) -> list[Symbol]:
    """Those whose full names end most like the frame's, in at least so many parts."""

    def likeness(symbol: Symbol) -> int:
        forms = graph.full_name(symbol), f"{graph.files[symbol.file].package}.{symbol.qualified}"
        return max(_shared_ending(_names(form), frame.names) for form in forms)

    shared = list(map(likeness, symbols))
    best = max([least, *shared])
    return [symbol for symbol, count in zip(symbols, shared, strict=True) if count == best]


def _shared_ending(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))
