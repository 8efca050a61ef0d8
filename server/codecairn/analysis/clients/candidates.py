"""The lines where a route may be asked for, found from the text alone."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codecairn.analysis.clients.matching import has_parameter, has_path, last_name, words_of
from codecairn.analysis.derived import Derived, derived
from codecairn.facts.symbols import VALUE_KINDS, Symbol, is_type
from codecairn.frameworks import all_frameworks
from codecairn.frameworks.kit.entries import EntryPoint
from codecairn.index.graph import Graph

#: A pattern that begins with a plain character is sought much faster, and these search every file.
_FIRST_SLASH = r"""/(?<=["'`}]/)"""
_ROOT_PATH = _FIRST_SLASH + r"""(?:["'`?~@\d%]|[$#]?\{)"""
#: Only numbers are taken for a path of nothing but parameters.
_NUMBER_PATH = _FIRST_SLASH + r"""(?:\w+/){0,3}\d+[/"'`?]"""
#: A function up to this many lines may be one that only makes a URL.
_LONGEST_MAKER = 6

_Place = tuple[str, int]


def candidates(graph: Graph, route: EntryPoint) -> dict[str, set[int]]:
    """By path, the lines with the route's name or last word, or with a constant which has it."""
    found: dict[str, set[int]] = defaultdict(set)
    for path, line in (*_by_name(graph, route), *_by_path(graph, route)):
        found[path].add(line)
    return found


def _by_name(graph: Graph, route: EntryPoint) -> Iterator[_Place]:
    if not (name := last_name(route.label)):
        return
    yield from _places(graph, name, rf"""["':.]{re.escape(name)}["']""")
    for framework in all_frameworks():
        suffixes = framework.url_suffixes if framework.name == route.framework else ()
        for helper in (name.removesuffix(suffixes[0]) + suffix for suffix in suffixes):
            yield from _places(graph, helper, rf"\b{re.escape(helper)}\b")


def _by_path(graph: Graph, route: EntryPoint) -> Iterator[_Place]:
    if not has_path(route):
        return
    if not (word := "".join(words_of(route)[-1:])):
        yield from _places(graph, "", _NUMBER_PATH if has_parameter(route) else _ROOT_PATH)
        return
    spelt = rf"""(?i)[/"'`}}]{re.escape(word)}(?![\w -])"""
    for path, lines in derived(graph, _Matches).of(graph, word, spelt).items():
        yield from ((path, line) for line in lines)
        file = graph.files[path]
        for symbol in {file.enclosing(line) for line, has_slash in lines.items() if has_slash}:
            is_small = symbol.end_line - symbol.start_line < _LONGEST_MAKER
            if symbol.index and (symbol.kind in VALUE_KINDS or is_small):
                yield from _uses(graph, symbol)


def _uses(graph: Graph, symbol: Symbol) -> Iterator[_Place]:
    """Of a constant, or of the object that holds it; and the classes that inherit it."""
    parent = graph.parent(symbol)
    for used in (symbol, parent) if parent and parent.kind in VALUE_KINDS else (symbol,):
        yield from ((graph.symbol(edge.source).file, edge.line) for edge in graph.incoming(used))
    if parent and is_type(parent):
        yield from ((heir.file, heir.line) for heir in graph.descendants(parent))
    if "/" in symbol.signature and symbol.name.isupper():
        yield from _places(graph, symbol.name, rf"\b{symbol.name}\b")


def _places(graph: Graph, word: str, spelt: str) -> Iterator[_Place]:
    found = derived(graph, _Matches).of(graph, word, spelt)
    return ((path, line) for path, lines in found.items() for line in lines)


class _Matches(Derived):
    """What each pattern matched. A file is searched again only once its text has changed."""

    def __init__(self, graph: Graph) -> None:
        self._known: dict[str, dict[bytes, dict[int, bool]]] = {}

    def update(self, graph: Graph, paths: set[str]) -> bool:
        return True

    def of(self, graph: Graph, word: str, spelt: str) -> dict[str, dict[int, bool]]:
        """By path and line, whether that line has a slash. `word` is in every match."""
        texts = graph.texts.holding(word) if word else graph.texts.all().values()
        before, pattern = self._known.get(spelt, {}), re.compile(spelt.encode())
        digests = {text: file.digest for text in texts if (file := graph.files.get(text.path))}
        known = self._known[spelt] = {
            digest: before[digest] if digest in before else _lines(pattern, text.data)
            for text, digest in digests.items()
        }
        return {text.path: known[digest] for text, digest in digests.items() if known[digest]}


def _lines(pattern: re.Pattern[bytes], data: bytes) -> dict[int, bool]:
    found: dict[int, bool] = {}
    line, counted = 1, 0
    for at in map(re.Match.start, pattern.finditer(data)):
        line, counted = line + data.count(b"\n", counted, at), at
        if line not in found:
            end = data.find(b"\n", at)
            found[line] = b"/" in data[data.rfind(b"\n", 0, at) + 1 : end if end >= 0 else None]
    return found
