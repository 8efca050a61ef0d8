"""Lines that still use the name of a definition which is gone, and that nothing else explains."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from msgspec.structs import asdict

from codecairn.analysis.diff.broken import BrokenCall
from codecairn.analysis.diff.doubts import Doubts
from codecairn.analysis.impact.dispatch import ancestors
from codecairn.analysis.mentions.finding import (
    Lines,
    Mention,
    Subject,
    in_order,
    is_distinctive,
    unexplained,
)
from codecairn.analysis.mentions.kinds import LIVE_KINDS, kind_of
from codecairn.analysis.mentions.occurrences import Occurrence, Page
from codecairn.analysis.mentions.rows import MentionRow, mention_rows
from codecairn.analysis.roles import markup_languages
from codecairn.base.cancellation import checkpoint
from codecairn.facts.files import File
from codecairn.facts.symbols import (
    ASSIGNED,
    CALLABLE_KINDS,
    HIDDEN,
    LOCAL,
    TYPE_KINDS,
    VALUE_KINDS,
    Symbol,
)
from codecairn.index.graph import Graph

_NAMED_KINDS = (CALLABLE_KINDS | TYPE_KINDS | VALUE_KINDS | {"module"}) - {"constructor"}
#: With more definitions of its name left than this, a use is taken to mean one of them.
_MOST_RIVALS = 2
_OVERRIDING = re.compile(r"\b(?:super|[Oo]verride)\b|\bparent::")


class Leftover(NamedTuple):
    mention: Mention
    gone: Symbol

    @property
    def breaks(self) -> bool:
        """Whether it is in code, a template or configuration, with no other likely reading."""
        return self.mention.is_likely

    @property
    def is_doubtful(self) -> bool:
        return self.mention.kind in LIVE_KINDS and not self.breaks


class LeftoverRow(MentionRow, frozen=True, kw_only=True):
    #: The old name of what was removed or renamed.
    of: str
    #: It could as well mean something else, and so fails no check.
    doubtful: bool = False


def leftovers_of(
    graph: Graph, old_files: Mapping[str, File | None], broken: Iterable[BrokenCall] = ()
) -> list[Leftover]:
    """Those that break something come first. The lines of `broken` are left out."""
    listed: dict[str, set[int]] = defaultdict(set)
    for call in broken:
        listed[call.owner.file].add(call.site.line)
    page_of = cache(lambda text: Page(text, graph.files.get(text.path)))
    found: list[Leftover] = []
    for subject in _gone(graph, old_files):
        remaining = _remaining(graph, subject)
        if any(_takes_its_place(graph, subject, symbol) for symbol in remaining):
            continue
        pages = [*map(page_of, graph.texts.holding(subject.name.removesuffix("=")))]
        for mention in in_order(subject, _uses(graph, subject, remaining, pages, listed)):
            found.append(Leftover(mention, subject.symbol))
            listed[mention.source.path].add(mention.place.line)
    return sorted(found, key=lambda leftover: (not leftover.breaks, not leftover.is_doubtful))


def leftover_rows(graph: Graph, leftovers: list[Leftover]) -> list[LeftoverRow]:
    rows = mention_rows(leftover.mention for leftover in leftovers)
    return [
        LeftoverRow(**asdict(row), of=leftover.gone.qualified, doubtful=leftover.is_doubtful)
        for row, leftover in zip(rows, leftovers, strict=True)
    ]


def _gone(graph: Graph, old_files: Mapping[str, File | None]) -> Iterator[Subject]:
    for path, old in sorted(old_files.items()):
        new = graph.files.get(path)
        if old is None or old.language in markup_languages() or kind_of(path) not in LIVE_KINDS:
            continue
        # Half-typed text would seem to have lost definitions.
        if new is not None and new.errors > old.errors:
            continue
        kept = {s.qualified for s in new.symbols if not s.flags & ASSIGNED} if new else set()
        for symbol in old.symbols:
            if symbol.qualified in kept or symbol.flags & (HIDDEN | LOCAL | ASSIGNED):
                continue
            kept.add(symbol.qualified)
            subject = Subject(symbol, old)
            if symbol.kind in _NAMED_KINDS and subject.name and not _overrides(old, symbol):
                yield subject


def _overrides(file: File, symbol: Symbol) -> bool:
    """Whether it says that it replaces a base's member, which its uses now reach."""
    if symbol.kind not in ("method", "property"):
        return False
    lines = file.text.split("\n", symbol.end_line)[symbol.start_line - 1 : symbol.end_line]
    return any(map(_OVERRIDING.search, lines))


def _uses(
    graph: Graph, subject: Subject, remaining: list[Symbol], pages: list[Page], listed: Lines
) -> Iterator[Mention]:
    distinctive = is_distinctive(subject.name)
    rivals = [Subject(symbol, graph.files[symbol.file]) for symbol in remaining]
    doubts = Doubts(graph, subject, pages)

    def may_mean_it(place: Occurrence) -> bool:
        receiver = place.receiver
        if any(rival.is_named_by(receiver) for rival in rivals):
            return False
        if subject.is_named_by(receiver):
            return True
        if distinctive:
            return len(rivals) <= _MOST_RIVALS
        return not rivals and receiver is None and place.is_call and subject.symbol.kind != "field"

    for page in pages:
        checkpoint()
        if not any(map(may_mean_it, page.occurrences(subject.name))):
            continue
        for place in filter(may_mean_it, unexplained(graph, subject, page, distinctive, listed)):
            kind = page.kind_at(place)
            is_contested = bool(rivals) and not subject.is_named_by(place.receiver)
            if kind in LIVE_KINDS:
                is_likely = not is_contested and not doubts.apply_to(page, place)
                yield Mention(page.source, place, kind, is_likely)
            elif not is_contested:
                yield Mention(page.source, place, kind, False)


def _remaining(graph: Graph, subject: Subject) -> list[Symbol]:
    """The definitions of its name that a use without a link could mean."""
    return [
        symbol
        for symbol in graph.named(subject.symbol.name)
        if not symbol.flags & (LOCAL | ASSIGNED)
        if graph.files[symbol.file].language not in markup_languages()
        if subject.file.is_test or not graph.files[symbol.file].is_test
    ]


def _takes_its_place(graph: Graph, subject: Subject, other: Symbol) -> bool:
    """Whether its type, under any name or in any file, has a member of this name still."""
    owners = graph.named(subject.owner) if subject.is_member else ()
    if not owners:
        return True
    parent = graph.parent(other)
    return any(parent is owner or parent in ancestors(graph, owner) for owner in owners)
