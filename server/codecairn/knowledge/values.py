"""What a knowledge base holds, and the rows in which questions about it are answered."""

from datetime import UTC, datetime
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from codecairn.base.results import Row

Category: TypeAlias = Literal["behavior", "design", "assumption"]

# Who wrote a part of a module. These words are stored in published files.
FOREIGN: Final = ""  # anything but codecairn
SCANNED: Final = "scan"
RECORDED: Final = "recorded"
MEMO: Final = "memo"
HISTORY: Final = "history"


class Entry(Struct, frozen=True):
    """One statement about a repo. The tools and the stored tables call it a fact."""

    category: str
    summary: str
    detail: str
    confidence: float
    source: str = "scan"
    source_files: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()


class Dependency(Struct, frozen=True, order=True):
    from_component: str
    to_component: str
    relation: str
    # The files at either end, where codecairn's scanner knew them.
    from_file: str = ""
    to_file: str = ""
    # Where a route is served or called. The method is "" where it is not known.
    method: str = ""
    line: int = 0


class Part(Struct, frozen=True, kw_only=True):
    """What one writer says about one module. Parts are what a merge keeps or replaces.

    A module from another tool is one part. A scan of it is a second, and each recorded fact or
    memo is one more, so that no writer's update can remove another's work.
    """

    repo: str
    module_id: str
    origin: str = FOREIGN
    key: str = ""  # a recorded fact's or memo's stable id
    timestamp: str
    files: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    triggered_by: str = ""
    state: str = ""  # "changed" or "gone", when the code that it describes has moved on
    anchor: str = ""  # a digest of that code as it was described
    entries: tuple[Entry, ...] = ()
    dependencies: tuple[Dependency, ...] = ()

    @property
    def identity(self) -> tuple[str, str, str, str]:
        """Equal for two versions of one part. A keyed part may move between modules."""
        return self.repo, self.origin, self.key, "" if self.key else self.module_id


class Summary(Struct, frozen=True):
    repo: str
    text: str
    updated_at: str
    generated: bool = False


class RepoEdge(Struct, frozen=True, order=True):
    from_repo: str
    to_repo: str
    manifest: str
    raw_import: str
    relation: str = "depends_on"
    generated: bool = False


class Package(Struct, frozen=True, order=True):
    """A name under which a repo publishes code."""

    repo: str
    ecosystem: str
    name: str


class Requirement(Struct, frozen=True, order=True):
    """A name that a repo asks for. It becomes an edge once some repo is known to publish it."""

    repo: str
    ecosystem: str
    name: str
    manifest: str


class Contents(Struct, kw_only=True):
    """Everything in one knowledge file."""

    parts: list[Part] = []
    summaries: list[Summary] = []
    edges: list[RepoEdge] = []
    packages: list[Package] = []
    requirements: list[Requirement] = []
    built: dict[str, str] = {}  # by repo, when codecairn scanned the whole of it
    version: int = 0  # of codecairn's additions to the format; 0 without them


class Filter(Struct, frozen=True, kw_only=True):
    """Which entries a question is about. The defaults let all through."""

    repo: str = ""
    category: str = ""
    confidence: float = 0


class EntryRow(Row, frozen=True, kw_only=True):
    repo: str
    module_id: str
    category: str
    summary: str
    detail: str
    confidence: float
    source_files: tuple[str, ...]
    symbols: tuple[str, ...] = ()
    timestamp: str = ""
    triggered_by: str = ""
    source: str = ""
    id: str = ""
    state: str = ""


class DependencyRow(Row, frozen=True, kw_only=True):
    pr_id: str
    repo: str
    from_component: str
    to_component: str
    relation: str
    method: str = ""
    file: str = ""
    line: int = 0


class RepoRow(Row, frozen=True, kw_only=True):
    repo: str
    modules: int
    facts: int
    summary: str = ""


class ModuleRow(Row, frozen=True, kw_only=True):
    module_id: str
    repo: str
    fact_count: int


class SourceState(Row, frozen=True, kw_only=True):
    """`age_seconds` counts from a remote source's last full sync, or a local one's newest file."""

    source: str
    kind: Literal["local", "github", "azure"]
    state: Literal["pending", "ok", "cached", "rate_limited", "unavailable"]
    files: int
    age_seconds: int | None = None
    problem: str = ""


def entry_row(part: Part, entry: Entry) -> EntryRow:
    return EntryRow(
        repo=part.repo,
        module_id=part.module_id,
        category=entry.category,
        summary=entry.summary,
        detail=entry.detail,
        confidence=entry.confidence,
        source_files=entry.source_files,
        symbols=entry.symbols,
        source="" if entry.source == "scan" else entry.source,
        id=part.key,
        state=part.state,
    )


def timestamp(seconds: float | None = None) -> str:
    """A time, or the present, spelt as knowledge files spell it."""
    moment = datetime.now(UTC) if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="microseconds")


def seconds_of(text: str) -> float:
    """A stored time in seconds since the epoch. No zone means UTC; nonsense is the oldest."""
    try:
        moment = datetime.fromisoformat(text.strip())
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return 0
