"""Mentions as answers show them."""

from collections.abc import Iterable, Iterator

from codecairn.analysis.mentions.finding import Mention
from codecairn.analysis.mentions.kinds import Kind
from codecairn.analysis.rows import excerpt
from codecairn.base.results import Row
from codecairn.files.paths import is_within
from codecairn.index.graph import Graph

_SHOWN = 100
_MOST_NAMED = 3


class MentionRow(Row, frozen=True, kw_only=True):
    """A line that holds a name."""

    file: str
    line: int
    text: str
    kind: Kind = "code"
    unsaved: bool = False


def mention_rows(mentions: Iterable[Mention]) -> list[MentionRow]:
    return [
        MentionRow(
            file=mention.source.path,
            line=mention.place.line,
            text=_text(mention),
            kind=mention.kind,
            unsaved=mention.source.unsaved,
        )
        for mention in mentions
    ]


def unsearched_notes(graph: Graph, scope: str = "") -> Iterator[str]:
    """A note on what a search of all text could not look into, if there is any such thing."""
    missed = sorted(item for item in graph.texts.unsearched().items() if is_within(item[0], scope))
    if missed:
        named = "; ".join(f"{path} ({reason})" for path, reason in missed[:_MOST_NAMED])
        rest = len(missed) - _MOST_NAMED
        yield f"Not searched: {named}" + (f"; and {rest:,} more." if rest > 0 else ".")


def _text(mention: Mention) -> str:
    place = mention.place
    before, written, after = (
        part.decode(errors="ignore") for part in (place.before, place.written, place.after)
    )
    opening = "…" * (place.column > len(place.before))
    return excerpt(opening + before + written + after, len(before), len(written), _SHOWN)
