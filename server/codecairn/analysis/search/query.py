"""One query, whatever its form: a name, plain words or a piece of text."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from codecairn.analysis.entrypoints.lookup import as_definition, entries_like, is_request
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.analysis.keys import is_only_used, keys_named
from codecairn.analysis.mentions.kinds import kind_of
from codecairn.analysis.naming import at_frame, candidates, segments
from codecairn.analysis.rows import DefinitionRow, gist, located
from codecairn.analysis.search import names
from codecairn.analysis.search.names import Wanted
from codecairn.analysis.search.text import Line, lines_in, matching_lines, text_order
from codecairn.analysis.search.words import Scored, best_matches, describes, is_familiar
from codecairn.base.errors import InvalidArgument, OutsideProject
from codecairn.base.paths import name_of
from codecairn.base.wording import shortened
from codecairn.base.words import is_unspaced
from codecairn.facts.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Symbol, is_type
from codecairn.files.paths import is_within
from codecairn.index.graph import Graph
from codecairn.index.names import fold

SearchType = Literal["any", "function", "class", "text"]
MatchedBy = Literal["name", "spelling", "words", "text"]

#: Matches are counted this far, or as far as the page asked for.
MOST_NAMES = 1000
MOST_LINES = 200

_KEYWORD = re.compile(r"^(?:class|def|fn|func|function|interface|struct|trait|enum) +(?=[\w.]+$)")
_NOT_CLASSES = CALLABLE_KINDS | VALUE_KINDS | {"file", "module", "heading", "route", "command"}
_ASKING = re.compile(r"(?:where|how|what|which|who|why|when) ", re.IGNORECASE)
_COMMAND_WORDS = 4
#: Lines that hold a phrase as it stands, shown before the definitions that its words suggest.
_QUOTED = 3
_SMALL_PROJECT = 300


class MatchRow(DefinitionRow, frozen=True, kw_only=True):
    """A definition, or with `text` a line inside it."""

    text: str = ""


class Found(NamedTuple):
    hits: Sequence[Symbol | Line]
    matched_by: MatchedBy = "name"
    #: More would match than were counted.
    capped: bool = False


class Filter(Struct, frozen=True):
    scope: str = ""
    search_type: SearchType = "any"

    @property
    def wanted(self) -> Wanted:
        return self._admits if self.scope or self.search_type in ("function", "class") else None

    def admits_line(self, graph: Graph, line: Line) -> bool:
        if self.search_type in ("any", "text"):
            return True
        return (around := line.enclosing(graph)) is not None and self._admits(around)

    def _admits(self, symbol: Symbol) -> bool:
        if self.search_type == "function" and symbol.kind not in CALLABLE_KINDS:
            return False
        # A markup language's own kinds, such as selectors, count as classes.
        if self.search_type == "class" and symbol.kind in _NOT_CLASSES and not is_type(symbol):
            return False
        return is_within(symbol.file, self.scope)


def search(graph: Graph, root: Path, query: str, only: Filter, needed: int = 0) -> Found:
    """Best first. `needed` is the end of the page that the caller will show."""
    query = query.strip()
    if not query:
        raise InvalidArgument("query is empty", "Give a name, or say in words what to find.")
    if only.search_type == "text":
        return _text(graph, query, only, needed)
    if query.count("\n") < 2 and (framed := [*filter(only.wanted, at_frame(graph, root, query))]):
        return Found(framed)
    if is_request(query) and (routes := _entries(graph, query, only)):
        return Found(routes)
    name = _bare(query)
    if len(name.split()) == 1 and not is_unspaced(name):
        found = by_name(graph, root, query, only, needed)
        if found.hits and found.matched_by == "name":
            return found
        if commands := _entries(graph, query, only):
            return Found(commands)
        return found if found.hits else _word_or_text(graph, query, only, needed)
    named = names.same_names(graph, name, only.wanted)
    if len(name.split()) <= _COMMAND_WORDS and not _ASKING.match(query):
        named += _entries(graph, query, only)
    rest = _word_or_text(graph, query, only, needed)
    if not rest.hits:
        return by_name(graph, root, query, only, needed)
    hits = list(dict.fromkeys([*named, *rest.hits]))
    return Found(hits, "name" if named else rest.matched_by, rest.capped)


def search_symbols(graph: Graph, root: Path, query: str, limit: int = 100) -> list[Symbol]:
    """Definitions by name alone, best first."""
    hits = by_name(graph, root, query, Filter(), limit).hits[:limit]
    return [hit for hit in hits if isinstance(hit, Symbol) and hit.index]


def by_name(graph: Graph, root: Path, query: str, only: Filter, needed: int = 0) -> Found:
    name = _bare(query)
    if not name:
        return Found(())
    wanted, most = only.wanted, max(MOST_NAMES, needed + 1)
    hits = names.same_names(graph, name, wanted)
    hits += filter(wanted, filter(is_only_used, keys_named(graph, name)))
    parts = segments(name)
    if parts != [name] and (qualified := _qualified(graph, root, name, parts, wanted)):
        return Found(list(dict.fromkeys(hits + qualified)))
    longer = names.longer_names(graph, name, wanted, most)
    if hits or longer:
        return Found(hits + longer, "name", len(longer) == most)
    return Found(_misspelt(graph, parts, wanted), "spelling")


def match_rows(graph: Graph, hits: Iterable[Symbol | Line]) -> tuple[MatchRow, ...]:
    return tuple(_row(graph, hit) for hit in hits)


def _bare(query: str) -> str:
    return _KEYWORD.sub("", query.strip().strip("`*")).removesuffix("()")


def _entries(graph: Graph, query: str, only: Filter) -> list[Symbol]:
    return list(filter(only.wanted, map(as_definition, entries_like(graph, query))))


def _word_or_text(graph: Graph, query: str, only: Filter, needed: int) -> Found:
    """A message or a key that is in the source as it stands is wanted as text."""
    is_phrase = " " in query
    if not is_phrase and not query.isalpha():
        lines = _text(graph, query, only, needed)
        if lines.hits:
            return lines
    scored = best_matches(graph, query, only.wanted)
    ranked = [hit.symbol for hit in scored]
    if ranked and (_ASKING.match(query) or any(describes(s, query) for s in ranked[:3])):
        return Found(ranked, "words")
    if not is_phrase or not ranked:
        lines = _text(graph, query, only, needed)
        return lines if lines.hits else Found(ranked, "words")
    quoted = _quoted(graph, query, only, scored)
    around = {line.enclosing(graph) for line in quoted}
    return Found([*quoted, *(s for s in ranked if s not in around)], "text" if quoted else "words")


def _quoted(graph: Graph, phrase: str, only: Filter, scored: Sequence[Scored]) -> list[Line]:
    """A large project is read whole only if the index of words cannot say where to look."""
    if len(graph.files) > _SMALL_PROJECT and is_familiar(graph, phrase):
        paths = dict.fromkeys(hit.symbol.file for hit in scored if hit.is_complete)
        # The index of words knows only source, so other files are always looked at.
        unparsed = (t for t in graph.texts.holding(phrase) if t.path not in graph.files)
        others = sorted((t for t in unparsed if is_within(t.path, only.scope)), key=text_order)
        texts = [*filter(None, map(graph.texts.get, islice(paths, _QUOTED))), *others]
        lines = lines_in((text for text in texts if kind_of(text.path) != "docs"), phrase)
    else:
        lines = matching_lines(graph, phrase, only.scope)
    lines = (line for line in lines if kind_of(line.source.path) != "docs")
    return list(islice((line for line in lines if only.admits_line(graph, line)), _QUOTED))


def _qualified(
    graph: Graph, root: Path, name: str, parts: Sequence[str], wanted: Wanted
) -> list[Symbol]:
    """What the name means, else the members of its owner that hold its last part."""
    # To a search, `/api/v1.0` is text and not a path outside the project.
    with suppress(OutsideProject, InvalidArgument):
        if exact := names.by_prominence(graph, filter(wanted, candidates(graph, root, name))):
            return exact
    last = "" if name.endswith((".", ":")) or not parts else fold(parts[-1])
    members = filter(wanted, _members(graph, parts[:-1] if last else parts))
    partial = [member for member in members if last in fold(member.name)]
    return sorted(partial, key=lambda s: (not fold(s.name).startswith(last), len(s.name)))


def _members(graph: Graph, owner: Sequence[str]) -> list[Symbol]:
    if not owner:
        return []
    owners = names.same_names(
        graph, owner[-1], lambda s: s.kind in TYPE_KINDS or s.kind == "module"
    )
    types = (each for symbol in owners for each in (symbol, *ancestors(graph, symbol)))
    return [member for symbol in dict.fromkeys(types) for member in graph.members(symbol)]


def _misspelt(graph: Graph, parts: Sequence[str], wanted: Wanted) -> list[Symbol]:
    """In a qualified name, the slip may be in the last part or in its owner."""
    if len(parts) < 2:
        return names.misspelt_names(graph, "".join(parts), wanted)
    from rapidfuzz.fuzz import partial_ratio

    owner = fold(parts[-2])
    return [
        symbol
        for symbol in names.misspelt_names(graph, parts[-1], wanted)
        if partial_ratio(owner, fold(symbol.file + symbol.qualified[: -len(symbol.name)])) > 82
    ]


def _text(graph: Graph, query: str, only: Filter, needed: int) -> Found:
    most = max(MOST_LINES, needed + 1)
    lines = matching_lines(graph, query, only.scope)
    hits = list(islice((line for line in lines if only.admits_line(graph, line)), most))
    return Found(hits, "text", len(hits) == most)


def _row(graph: Graph, hit: Symbol | Line) -> MatchRow:
    if isinstance(hit, Line):
        if around := hit.enclosing(graph):
            return MatchRow(**located(graph, around, hit.number), text=hit.text)
        path, unsaved = hit.source.path, hit.source.unsaved
        name = name_of(path)
        return MatchRow(
            name=name, kind="file", file=path, line=hit.number, unsaved=unsaved, text=hit.text
        )
    return MatchRow(
        **located(graph, hit), signature=shortened(hit.signature, 120), doc=gist(hit.doc)
    )
