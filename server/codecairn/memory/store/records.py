"""What the project's memory stores, exports and backs up. These layouts are a file format.

Fields may be added, with a default. Renaming one, or changing what it means, needs a new
`RECORD_FORMAT`. Paths are relative to git's top level, and times are UTC in ISO 8601.
"""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Final, Literal, TypeAlias

from msgspec import Struct

RECORD_FORMAT: Final = 2
#: Starts every fingerprint but those of format 1, which were worked out in another way.
SCHEME: Final = "s2:"

RecordKind = Literal["memo", "fact", "known_fact"]
RecordStatus = Literal["active", "superseded", "retracted", "erased"]


class Look(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Where a definition or file was, and enough of its appearance to know it elsewhere."""

    path: str
    name: str = ""  # qualified within the file; empty for the file itself
    kind: str = ""  # empty when the code has not been seen, and only `name` or `path` is known
    language: str = ""
    fingerprint: str = ""  # of the code, without layout and comments
    source: str = ""  # digest of the whole file: while that is the same, so is the code
    content: int = 0  # the index's cheap digest, which also outlives a rename
    sketch: str = ""  # a sample of its tokens, for measuring similarity
    words: int = 0  # distinct names and literals in it
    signature: int = 0  # this and the rest are checksums of names
    overloads: tuple[int, ...] = ()  # signatures of its namesakes in the same file
    callers: tuple[int, ...] = ()
    siblings: tuple[int, ...] = ()  # other members of its class
    follows: int = 0  # the definition written before it
    twins: int = 0  # how many other definitions had the same content
    namesakes: int = 0  # how many in other files had the same name

    @property
    def has_first_fingerprint(self) -> bool:
        return bool(self.fingerprint) and not self.fingerprint.startswith(SCHEME)

    @property
    def place(self) -> tuple[str, str]:
        return self.path, self.name


class Anchor(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The code that a record describes."""

    look: Look
    #: Since when it has waited for code that was unsaved or not yet indexed.
    pending: str = ""

    @property
    def key(self) -> str:
        """Shared by all records on the same version of the same code."""
        look = self.look
        return digest(look.path, look.name, look.kind, look.fingerprint, self.pending)


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="record"):
    """One version of a memo or fact. A version never changes: revising makes another.

    An erasure is a version with no text, which takes the place of all the others for good.
    """

    format: int
    id: str
    kind: RecordKind
    time: str
    category: str
    entity: str = ""
    act: str = ""
    path: str = ""
    content: str
    root: str = ""  # the project's folder under the top level, with a closing slash
    author: str = ""
    branch: str = ""
    commit: str = ""
    origin: str = ""  # the product that it was imported from
    status: RecordStatus = "active"
    superseded_by: str = ""
    revision: int = 0
    revised: str = ""
    revised_by: str = ""
    action: str = ""  # what made this version
    reason: str = ""
    # A recorded fact keeps its summary in `act`, its detail in `content`, its module in `entity`.
    confidence: float = 1.0
    files: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    anchors: tuple[Anchor, ...] = ()

    @property
    def precedence(self) -> tuple[int, str]:
        """Of a record's versions the greatest counts, in whatever order they arrived."""
        return self.revision, self.revised


class Move(Struct, frozen=True, kw_only=True, tag="move"):
    """Anchored code was found in another place or under another name."""

    format: int
    anchor: Anchor
    to: Look


class Track(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What one clone has seen of an anchor's code since."""

    anchor: Anchor
    trail: tuple[Look, ...] = ()  # its latest look in each place, the most recent last
    lost: bool = False  # it was missing when last looked for
    #: Stands for the anchor's fingerprint if that is of format 1, once its code has been found.
    upgraded: str = ""

    @property
    def looks(self) -> tuple[Look, ...]:
        """Empty while the code has never been seen."""
        return self.trail or ((self.anchor.look,) if self.anchor.look.kind else ())

    @property
    def last(self) -> Look:
        return self.trail[-1] if self.trail else self.anchor.look

    def knows(self, look: Look) -> bool:
        return any(look.place == seen.place for seen in self.looks)

    def seen(self, look: Look) -> "Track":
        others = (seen for seen in self.looks if seen.place != look.place)
        return Track(anchor=self.anchor, trail=(*others, look), upgraded=self.upgraded)


#: A line of an export or backup.
Entry: TypeAlias = Record | Move


def entry_key(entry: Entry) -> str:
    """Equal for two copies of one entry. A record's versions sort together, oldest first."""
    if isinstance(entry, Move):
        return f"{entry.anchor.key} {digest(entry.to.path, entry.to.name)}"
    if entry.status == "erased":
        return f"{entry.id} erased"
    return f"{entry.id} {entry.revision:06} {entry.revised}"


def erasures_among(entries: Iterable[Entry]) -> list[Record]:
    return [entry for entry in entries if isinstance(entry, Record) and entry.status == "erased"]


def without_erased(entries: list[Entry], erased: Collection[str] = ()) -> list[Entry]:
    """Drop the text of the records with these ids, and of those erased among the entries."""
    if not (erased := {*erased, *(record.id for record in erasures_among(entries))}):
        return entries
    records = [entry for entry in entries if isinstance(entry, Record)]
    dropped = typed_anchors(r for r in records if r.id in erased)
    dropped -= typed_anchors(r for r in records if r.id not in erased)
    return [
        entry
        for entry in entries
        if (
            entry.anchor.key not in dropped
            if isinstance(entry, Move)
            else entry.id not in erased or entry.status == "erased"
        )
    ]


def typed_anchors(records: Iterable[Record]) -> set[str]:
    """The keys of the anchors that hold what their writer typed, having been made without code."""
    return {anchor.key for record in records for anchor in record.anchors if not anchor.look.kind}


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def stamp(moment: datetime | None = None) -> str:
    """A moment, by default this one, as records spell it."""
    utc = (moment or datetime.now(UTC)).astimezone(UTC)
    return utc.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def seconds_of(time: str) -> float:
    """Since the epoch. Raises ValueError for what is not a time."""
    moment = datetime.fromisoformat(time)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
