"""What each part of a project links to or names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from codecairn.analysis.entrypoints.catalogue import is_bundled
from codecairn.analysis.mentions.kinds import kind_of
from codecairn.analysis.roles import in_test_module, markup_languages
from codecairn.analysis.unused.definitions import Definition, is_found, usage_of
from codecairn.base.cancellation import stop_if_cancelled
from codecairn.base.words import NAMES_ONLY
from codecairn.facts.edges import EXACT
from codecairn.facts.files import File
from codecairn.facts.roles import is_test_path, role_by_kind, role_by_place
from codecairn.facts.symbols import IMPORTS, OVERRIDES
from codecairn.index.graph import Graph
from codecairn.index.texts import Text
from codecairn.languages.notation import notation_of

_QUOTES = b"\"'`"
#: A string without white space, which may be a name or a path. Interpolations may hold some.
_LITERAL = re.compile(rb"""["'`]((?:[^\s"'`{]|\{[^{}\n]{0,80}\}|\{){2,200}+)(?=["'`])""")
_ESCAPED = re.compile(rb"\\[nt](\w+)")
_DASHED = re.compile(rb"\w++(?:-\w++)+")


class Part(Struct, eq=False):
    """A judged definition without those inside it, or the rest of a file."""

    path: str
    #: The names of judged definitions that its code and strings hold.
    words: set[bytes] = set()
    #: Those of them that are written more often than links and declarations explain.
    loose: set[bytes] = set()
    #: Those that its comments hold.
    remarks: set[bytes] = set()
    targets: set[int] = set()


class Uses:
    """Reads every text once."""

    def __init__(self, graph: Graph, judged: dict[str, list[Definition]]) -> None:
        self._graph = graph
        self._wanted = {d.word.encode() for listed in judged.values() for d in listed}
        self.of: dict[Definition, Part] = {}
        #: What runs whatever is used, what tests hold, and what only talks of the code.
        self.roots: list[Part] = []
        self.tests: list[Part] = []
        self.prose: list[Part] = []
        #: By path, the short strings of what runs outside tests.
        self.literals: dict[str, set[bytes]] = {}
        #: The words of templates and configuration files, dashed ones too.
        self.settings: set[bytes] = set()
        #: By path, the files outside tests that link into a file.
        self.importers: dict[str, set[str]] = defaultdict(set)
        #: The ids of the methods that override or are overridden.
        self.overriding: set[int] = set()
        #: The ids of all that has a link to it.
        self.linked: set[int] = set()
        self._homes = {s.id: s for f in graph.files.values() if not f.is_test for s in f.symbols}
        for path, text in sorted(graph.texts.all().items()):
            stop_if_cancelled()
            self._read(text, graph.files.get(path), judged.get(path, ()))

    def _read(self, text: Text, file: File | None, judged: Sequence[Definition]) -> None:
        path, kind, place = text.path, kind_of(text.path), role_by_place(text.path)
        if role_by_kind(path) in ("locales", "assets") or (kind == "data" and place != "tests"):
            return
        data, rest = text.data, Part(path)
        is_test = place == "tests" or is_test_path(path)
        is_foreign = place == "vendored" or ".min." in path or bool(file and is_bundled(file))
        if is_foreign or (kind == "docs" and not path.endswith(".mdx")):
            rest.remarks = self._wanted.intersection(_words(data))
            self.prose.append(rest)
            return
        (self.tests if is_test else self.roots).append(rest)
        if not is_test:
            self.literals[path] = set(_LITERAL.findall(data))
        is_code = file is not None and file.language not in markup_languages()
        if not is_test and kind in ("template", "config"):
            self.settings.update(_words(data), _DASHED.findall(data))
        if file is not None and is_code and not is_test and usage_of(file):
            self._read_source(file, data, judged, rest)
            return
        rest.words = rest.loose = self._wanted.intersection(_words(data))
        # A test's own text names what it uses, so its links add nothing.
        for edge in file.resolution.edges if file and not is_test else ():
            rest.targets.add(edge.target)
            self._note(path, edge.target)

    def _read_source(
        self, file: File, data: bytes, judged: Sequence[Definition], rest: Part
    ) -> None:
        code, comments = _without_comments(file.path, data)
        lines = code.split(b"\n")
        at = [rest] * (len(lines) + 1)
        for definition in judged:
            part = self.of[definition] = Part(file.path)
            span = range(definition.first, min(definition.symbol.end_line, len(lines)) + 1)
            at[span.start : span.stop] = [part] * len(span)
        for symbol in file.symbols:
            if symbol.kind == "module" and in_test_module(symbol):
                self.tests.append(part := Part(file.path))
                span = range(symbol.start_line, min(symbol.end_line, len(lines)) + 1)
                at[span.start : span.stop] = [part] * len(span)
        for line, comment in comments:
            at[line].remarks |= self._wanted.intersection(_words(comment))
        counts: dict[Part, Counter[bytes]] = defaultdict(Counter)
        for part, first, last in _runs(at):
            words = _words(b" ".join(lines[first - 1 : last]))
            counts[part].update(filter(self._wanted.__contains__, words))
        for definition in judged:
            counts[self.of[definition]][definition.word.encode()] -= 1
        explained = self._follow_links(file, lines, at, counts)
        for part, counted in counts.items():
            part.words = {word for word, count in counted.items() if count > 0}
            part.loose = {word for word in part.words if counted[word] > explained[part, word]}

    def _follow_links(
        self, file: File, lines: list[bytes], at: list[Part], counts: dict[Part, Counter[bytes]]
    ) -> Counter[tuple[Part, bytes]]:
        """Give each part its targets. Returns how often a sure link explains each of its words."""
        places = set()
        for edge in file.resolution.edges:
            if edge.kind == OVERRIDES:
                self.overriding.update((edge.source, edge.target))
                continue
            if (target := self._homes.get(edge.target)) is None or not 0 < edge.line < len(at):
                continue
            self._note(file.path, edge.target)
            part, word = at[edge.line], target.name.encode()
            if edge.confidence == EXACT and lines[edge.line - 1].startswith(word, edge.column):
                places.add((part, word, edge.line, edge.column))
                # An import serves whatever uses the name further down, and goes with it.
                is_used = edge.kind == IMPORTS and sum(c[word] for c in counts.values()) > 1
                if is_used and not _passes_on(file, lines, edge.line):
                    continue
            part.targets.add(edge.target)
        return Counter((part, word) for part, word, _, _ in places)

    def _note(self, path: str, target: int) -> None:
        self.linked.add(target)
        if (symbol := self._homes.get(target)) is not None and symbol.file != path:
            self.importers[symbol.file].add(path)


def _passes_on(file: File, lines: list[bytes], line: int) -> bool:
    """Whether the statement around a line, which may be one of a list, exports what it imports."""
    usage, first = usage_of(file), line
    while first > 1 and lines[first - 1][:1].isspace():
        first -= 1
    statement = b"\n".join((lines[first - 1], lines[line - 1])).decode(errors="ignore")
    return usage is None or is_found(usage.passes_on, statement)


def _words(data: bytes) -> list[bytes]:
    """An escape such as `\\n` may be no part of the word after it."""
    words = data.translate(NAMES_ONLY).split()
    return words + _ESCAPED.findall(data) if b"\\" in data else words


def _without_comments(path: str, data: bytes) -> tuple[bytes, list[tuple[int, bytes]]]:
    """The text with its comments and docstrings blanked, and each of those with its line."""
    notation, code, comments = notation_of(path), bytearray(data), []
    line, counted = 1, 0
    for found in notation.pattern.finditer(data):
        start, written = found.start(), found[0]
        if written[0] in _QUOTES:
            if not notation.has_docstrings or written[:3] != written[:1] * 3 or b">>>" in written:
                continue
            before = data[max(start - 80, 0) : start]
            if start and not (before.rstrip(b" \t").endswith(b":\n")):
                continue
        line, counted = line + data.count(b"\n", counted, start), start
        comments.append((line, written))
        code[start : found.end()] = b"\n".join(b" " * len(s) for s in written.split(b"\n"))
    return bytes(code), comments


def _runs(at: list[Part]) -> Iterator[tuple[Part, int, int]]:
    """Each stretch of lines that belongs to one part."""
    first = 1
    for line in range(2, len(at) + 1):
        if line == len(at) or at[line] is not at[first]:
            yield at[first], first, line - 1
            first = line
