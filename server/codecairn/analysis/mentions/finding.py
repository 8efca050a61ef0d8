"""The places where a definition's name is written and no link explains it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from codecairn.analysis.mentions.kinds import KINDS, LIVE_KINDS, Kind, kind_of
from codecairn.analysis.mentions.meanings import Meanings
from codecairn.analysis.mentions.occurrences import Occurrence, Page
from codecairn.analysis.roles import markup_languages
from codecairn.base.cancellation import checkpoint
from codecairn.base.words import split_words
from codecairn.facts.files import File
from codecairn.facts.roles import is_test_path
from codecairn.facts.symbols import ASSIGNED, HIDDEN, LOCAL, VALUE_KINDS, Symbol, is_type
from codecairn.index.graph import Graph
from codecairn.index.texts import Text
from codecairn.languages.registry import packs
from codecairn.resolve.spaces import rules_of

#: Compressed bytes that a quick search reads: for a distinctive name, and for a common one.
_QUICK_BYTES = {True: 2_000_000, False: 150_000}
_MOST_NAMESAKES = 5
_LONG_WORD = 11

#: Numbers of lines, by path.
Lines = Mapping[str, Collection[int]]


class Mention(NamedTuple):
    source: Text
    place: Occurrence
    kind: Kind
    #: It probably means the definition, and is somewhere that runs.
    is_likely: bool


class Mentions(NamedTuple):
    #: One for each line, likeliest first.
    found: list[Mention]
    #: The files that may hold more, and that a quick search did not read.
    unread: int = 0

    @property
    def likely(self) -> int:
        return sum(mention.is_likely for mention in self.found)


class Subject(NamedTuple):
    """A definition whose name is looked for. It may be one that is gone."""

    symbol: Symbol
    file: File
    #: The ids of definitions of its name that may be the same thing, as a subclass's field is.
    kin: Collection[int] = ()

    @property
    def name(self) -> str:
        return self.symbol.name.lstrip("@$#")

    @property
    def owner(self) -> str:
        """The name of its type, or else of its module."""
        around = self.symbol.qualified.rpartition(".")[0] or self.file.package
        return around.rpartition(".")[2] or self.file.symbols[0].name.partition(".")[0]

    @property
    def is_member(self) -> bool:
        return "." in self.symbol.qualified and not is_type(self.symbol)

    def is_named_by(self, receiver: str | None) -> bool:
        return is_called_after(self.owner, receiver)


def mentions_of(
    graph: Graph,
    symbol: Symbol,
    listed: Lines = MappingProxyType({}),
    kin: Collection[int] = (),
    *,
    thorough: bool = False,
) -> Mentions:
    """`listed` has the lines of the links that the answer shows already."""
    file = graph.files[symbol.file]
    if not symbol.index or symbol.kind in ("route", "heading") or not split_words(symbol.name):
        return Mentions([])
    subject = Subject(symbol, file, kin)
    parent = graph.parent(symbol)
    texts = graph.texts.holding(subject.name.removesuffix("="))
    if symbol.flags & LOCAL and parent and not is_type(parent):
        texts = [text for text in texts if text.path == symbol.file]
    others = sum(s.id not in kin and s is not symbol for s in graph.named(symbol.name))
    distinctive = is_distinctive(subject.name) and others <= _MOST_NAMESAKES
    near = {symbol.file, *listed}
    texts.sort(key=lambda t: (*_rank(kind_of(t.path), t.path), t.path not in near, t.path))
    found: list[Mention] = []
    room = _QUICK_BYTES[distinctive]
    while texts and (thorough or room > 0):
        checkpoint()
        text = texts.pop(0)
        room -= len(text.packed)
        page = Page(text, graph.files.get(text.path))
        is_unseen = not others and (text.path not in graph.files or kind_of(text.path) != "code")
        for place in unexplained(graph, subject, page, distinctive, listed):
            kind, receiver = page.kind_at(place), place.receiver
            is_used = receiver is not None or place.is_call
            is_meant = distinctive or subject.is_named_by(receiver) or (is_unseen and is_used)
            found.append(Mention(text, place, kind, is_meant and kind in LIVE_KINDS))
    return Mentions(in_order(subject, found), len(texts))


def unexplained(
    graph: Graph,
    subject: Subject,
    page: Page,
    distinctive: bool,
    listed: Lines,
) -> Iterator[Occurrence]:
    """The occurrences that are neither on a listed line nor known to mean something else."""
    path = page.source.path
    places = page.occurrences(subject.name, listed.get(path, ()))
    if not places or (file := graph.files.get(path)) is None:
        yield from places
        return
    meanings = Meanings(graph, file, page, subject.name, places)
    is_code = file.language not in markup_languages()
    # A template's link may be a guess that only the subject's removal made possible.
    trusts_links = packs()[file.language].is_template and graph.find(subject.symbol.id)
    # Such calls are listed as unresolved, as long as their target exists.
    is_listed = graph.find(subject.symbol.id) and rules_of(file) is rules_of(subject.file)
    for place in places:
        is_own = path == subject.file.path and meanings.defined(place) is subject.symbol
        if is_own or (is_listed and meanings.is_unresolved(place)):
            continue
        is_read = is_code or (trusts_links and meanings.edges(place))
        if not is_read or not _means_another(graph, subject, page, meanings, place, distinctive):
            yield place


def in_order(subject: Subject, mentions: Iterable[Mention]) -> list[Mention]:
    """Likeliest first, and one for each line."""

    def order(mention: Mention) -> tuple[object, ...]:
        path, place = mention.source.path, mention.place
        receiver = place.receiver
        form = 0 if subject.is_named_by(receiver) else 1 + (receiver is None and not place.is_call)
        return not mention.is_likely, *_rank(mention.kind, path), form, path, place.line

    lines: dict[tuple[str, int], Mention] = {}
    for mention in sorted(mentions, key=order):
        lines.setdefault((mention.source.path, mention.place.line), mention)
    return list(lines.values())


def is_distinctive(name: str) -> bool:
    """Whether a name is unlikely to be written by chance, as a plain word such as `get` is."""
    if name.startswith("__") and name.endswith("__"):
        return False
    words = split_words(name)
    letters = sum(map(len, words))
    return letters >= (6 if len(words) > 1 or name.endswith(("?", "!")) else _LONG_WORD)


def is_called_after(owner: str, receiver: str | None) -> bool:
    """Whether a variable is named for a type, as `story` and `last_story` are for `Story`."""
    if not receiver:
        return False
    return receiver.lower().replace("_", "").endswith(owner.lower().replace("_", ""))


@lru_cache(maxsize=16384)
def _rank(kind: Kind, path: str) -> tuple[int, bool]:
    return 0 if kind in LIVE_KINDS else KINDS.index(kind), is_test_path(path)


def _means_another(
    graph: Graph,
    subject: Subject,
    page: Page,
    meanings: Meanings,
    place: Occurrence,
    distinctive: bool,
) -> bool:
    def is_other(symbol: Symbol) -> bool:
        # A field that is only assigned is no proof: `self.name = ...` may set an inherited one.
        if symbol.flags & ASSIGNED and distinctive:
            return False
        return symbol is not subject.symbol and symbol.id not in subject.kin

    if edges := meanings.edges(place):
        return all(is_other(graph.symbol(edge.target)) for edge in edges)
    if defined := meanings.defined(place):
        return is_other(defined) and not (defined.flags & HIDDEN and distinctive)
    if page.is_text(place):
        return False
    if library := meanings.library_name(place):
        return _is_from_library(subject, meanings, place, library, distinctive)
    return meanings.is_local(place)


def _is_from_library(
    subject: Subject, meanings: Meanings, place: Occurrence, library: str, distinctive: bool
) -> bool:
    """Libraries hand back the project's own objects, and an import may have gone unresolved."""
    parts = library.replace("/", ".").split(".")
    if any(map(subject.is_named_by, (*parts[-2:-1], place.receiver))):
        return False
    if not distinctive or rules_of(subject.file).is_builtin(library):
        return True
    # What a library's module holds may be the project's, as Django's `settings.NAME` is.
    may_be_held = subject.symbol.kind in VALUE_KINDS or subject.is_member
    return len(parts) > 1 and meanings.is_imported(place) and not (may_be_held and place.receiver)
