"""MPM-Coding's database, archive and log, turned into records.

The three overlap, and neither ids nor times agree between them, so memos are matched by text.
Ids derive from that text: whoever imports a memo, from whichever file, gets the same record.
"""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path
from typing import NamedTuple

from codecairn.base.errors import CodecairnError, InvalidFile
from codecairn.base.wording import one_line
from codecairn.files.paths import real_path
from codecairn.files.text import read_document, unix_lines, well_formed
from codecairn.memory.importers.mpm_database import Rows, read_tables
from codecairn.memory.known_facts import table as known_facts
from codecairn.memory.store import exchange
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import RECORD_FORMAT, Anchor, Look, Record, digest, stamp
from codecairn.memory.values import KnownFact

ORIGIN = "mpm-coding"
DATABASES = (".mpm-data/mcp_memory.db", ".mcp-data/mcp_memory.db")
ARCHIVE = "dev-log-archive/memo_archive.jsonl"
LOG = "dev-log.md"
RULE_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")

_TIME = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)[T\s](\d\d?):(\d\d):(\d\d)(?:\.\d+)?\s*(Z|[+-]\d\d:?\d\d)?"
)
_LOG_STAMP = re.compile(r"\]\s\*\*(\d{4}[-/]\d\d[-/]\d\d\s\d\d:\d\d:\d\d)\*\*:\s")
_LESSONS = re.compile(r"^## MPM Known Facts\s*$(.*?)<!-- MPM_KNOWN_FACTS_END -->", re.M | re.S)
_LESSON = re.compile(r"^\s*- \[(.*?)\] (.+)$", re.M)
_FINISHED = ("finished", "completed", "complete", "done", "closed", "cancelled", "canceled")
_EPOCH = datetime(1970, 1, 2, tzinfo=UTC)


class OldMemo(NamedTuple):
    category: str
    entity: str
    act: str
    path: str
    content: str
    time: datetime  # naive where it is local time in a zone that was not recorded

    @property
    def text(self) -> str:
        """As the log spells it, which has no path and cannot always be split into fields."""
        spelt = f"{self.content}\0{self.category}({self.entity}){self.act}"
        return unicodedata.normalize("NFC", "".join(spelt.split()))


class Legacy:
    """Whatever has been read so far, from any number of files."""

    def __init__(self) -> None:
        self.active_persona = ""
        self.notes: list[str] = []
        self._archives: list[list[OldMemo]] = []
        self._databases: list[list[OldMemo]] = []
        self._logs: list[list[OldMemo]] = []
        self._facts: list[tuple[KnownFact, datetime]] = []

    def __bool__(self) -> bool:
        memos = (*self._archives, *self._databases, *self._logs)
        return bool(any(memos) or self._facts or self.active_persona or self.notes)

    def read_project(self, root: Path) -> None:
        """One file that cannot be read does not stop the others."""
        readers = {ARCHIVE: self.read_archive, LOG: self.read_log}
        readers |= dict.fromkeys(RULE_FILES, self.read_lessons)
        for name in (*DATABASES, *readers):
            try:
                if not (root / name).is_file():
                    continue
                path = real_path(root, name)
                if name in DATABASES:
                    self.read_database(path)
                elif document := read_document(path, exchange.MAX_FILE_BYTES):
                    readers[name](document.text, name)
            except CodecairnError as error:
                if name not in RULE_FILES:
                    self.notes.append(f"{error.what}. {error.next_step}")

    def read_database(self, path: Path) -> None:
        tables = read_tables(path)
        if "memos" not in tables:
            raise InvalidFile(f"{path} has no memos table", "Name MPM-Coding's mcp_memory.db.")
        # Rows that it restored from its log hold local time.
        memos = [
            _memo(row, None if row.get("session_id") == "rebuild-devlog" else UTC)
            for row in tables["memos"]
        ]
        memos += _open_hooks(tables.get("pending_hooks", []))
        memos += _unfinished_chains(tables.get("task_chains", []))
        self._databases.append(memos)
        for row in tables.get("known_facts", []):
            status, scope = row.get("status", ""), row.get("scope", "")
            self._add_fact(row.get("summarize", ""), row.get("type", ""), status, scope, row)
        for row in tables.get("system_state", []):
            if row.get("key") == "active_persona":
                self.active_persona = self.active_persona or row.get("value", "")

    def read_archive(self, text: str, name: object) -> None:
        memos, unreadable = [], []
        for number, line in enumerate(text.split("\n"), 1):
            if row := archive_row(line):
                memos.append(_memo(row, None))
            elif line.strip():
                unreadable.append(number)
        # A merge in git can repeat whole lines.
        self._archives.append(list(dict.fromkeys(memos)))
        if unreadable:
            self.notes.append(exchange.skipped_note(name, unreadable))

    def read_log(self, text: str, name: object) -> None:
        self._logs.append(list(_log_entries(text))[::-1])

    def read_lessons(self, text: str, name: object) -> None:
        for block in _LESSONS.findall(text):
            for kind, lesson in _LESSON.findall(block):
                self._add_fact(lesson, kind, "active", "", {})

    def add_facts(self, facts: Iterable[KnownFact]) -> None:
        self._facts += [(fact, _EPOCH) for fact in facts]

    def records(self, location: Location) -> list[Record]:
        """Oldest first."""
        zone = self._zone()
        merged: dict[tuple[str, int], OldMemo] = {}
        # The archive has the zone and the path, the database the path, the log neither.
        for source in (*self._archives, *self._databases, *self._logs):
            repeats: Counter[str] = Counter()
            for memo in source:
                repeats[memo.text] += 1
                merged.setdefault((memo.text, repeats[memo.text]), memo)
        memos = [
            _record(f"m{digest(text, str(repeat))[:12]}", memo, zone, location)
            for (text, repeat), memo in merged.items()
        ]
        facts = [_fact_record(fact, moment, location) for fact, moment in self._facts]
        return sorted(memos, key=lambda record: record.time) + facts

    def _add_fact(self, text: str, kind: str, status: str, scope: str, row: dict[str, str]) -> None:
        if text.strip():
            fact = KnownFact(
                status=known_facts.STATUSES.get(status.strip().lower() or "active", "candidate"),
                type=kind.strip(),
                text=one_line(text),
                scope=known_facts.tidy_scope(scope),
            )
            self._facts.append((fact, _time(row.get("created_at", ""), UTC)))

    def _zone(self) -> tzinfo | None:
        """The writer's zone, from a memo that the log has in local time and another file in UTC."""
        exact = [m for source in (*self._databases, *self._archives) for m in source]
        times = {memo.text: memo.time for memo in exact if memo.time.tzinfo}
        for memo in (memo for log in self._logs for memo in reversed(log)):
            if memo.text in times:
                ahead = (memo.time.replace(tzinfo=UTC) - times[memo.text]).total_seconds()
                if abs(ahead) <= 14 * 3600:
                    return timezone(timedelta(minutes=15 * round(ahead / 900)))
        return next((source[-1].time.tzinfo for source in self._archives if source), None)


def archive_row(line: str) -> dict[str, str] | None:
    try:
        row = json.loads(line.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(row, dict) or "format" in row or not {"content", "act"} & row.keys():
        return None
    return {name: "" if value is None else well_formed(str(value)) for name, value in row.items()}


def is_log(text: str) -> bool:
    return next(_log_entries(text), None) is not None


def has_lessons(text: str) -> bool:
    return _LESSONS.search(text) is not None


def as_known_fact(record: Record) -> KnownFact:
    status = known_facts.STATUSES.get(record.act, "candidate")
    return KnownFact(status=status, type=record.category, text=record.content, scope=record.entity)


def _log_entries(text: str) -> Iterator[OldMemo]:
    """Nothing is escaped there: an entry runs from `- [` to the end of the line with its time."""
    lines: list[str] = []
    for line in text.split("\n"):
        if lines or re.match(r"\s*-\s\[", line):
            lines.append(line)
        if lines and (stamps := list(_LOG_STAMP.finditer(line))):
            found = stamps[-1]
            content = "\n".join([*lines[:-1], line[: found.start()]]).partition("[")[2]
            tail = line[found.end() :].replace("\xa0", " ").rstrip()
            category, entity, act = _log_fields(tail)
            yield OldMemo(category, entity, act, "", content, _time(found[1], None))
            lines = []


def _log_fields(tail: str) -> tuple[str, str, str]:
    """Splits `category (entity) act`, where both the entity and the act may have brackets."""
    category, _, rest = tail.partition(" (")
    depth = 1
    for at, character in enumerate(rest):
        depth += (character == "(") - (character == ")")
        if not depth:
            return category, rest[:at], rest[at + 1 :].strip()
    entity, _, act = rest.rpartition(")")
    return category, entity, act.strip()


def _memo(row: dict[str, str], zone: tzinfo | None) -> OldMemo:
    category, entity, act, path, content = (
        unix_lines(row.get(name, "")) for name in OldMemo._fields[:5]
    )
    moment = _time(row.get("timestamp") or row.get("created_at", ""), zone)
    return OldMemo(category, entity, act, path, content, moment)


def _open_hooks(rows: Rows) -> Iterator[OldMemo]:
    for row in rows:
        if row.get("status", "").lower() in ("", "open"):
            details = _labelled(row, ("priority", "tag", "context", "expires_at"))
            yield _todo(row, row.get("hook_id", ""), "Open hook", details)


def _unfinished_chains(rows: Rows) -> Iterator[OldMemo]:
    for row in rows:
        if row.get("status", "").lower() not in _FINISHED:
            details = _labelled(row, ("status", "current_phase")) + _phases(row)
            yield _todo(row, row.get("task_id", ""), "Unfinished task chain", details)


def _todo(row: dict[str, str], entity: str, act: str, details: list[str]) -> OldMemo:
    content = "\n".join([row.get("description", ""), *details]).strip()
    return OldMemo("todo", entity, act, "", content, _time(row.get("created_at", ""), UTC))


def _labelled(row: dict[str, str], names: Iterable[str]) -> list[str]:
    return [f"{name.replace('_', ' ')}: {row[name]}" for name in names if row.get(name)]


def _phases(row: dict[str, str]) -> list[str]:
    written = row.get("phases_json", "")
    shown = ("id", "name", "status", "summary")
    try:
        phases = [[str(p[name]) for name in shown if p.get(name)] for p in json.loads(written)]
    except (ValueError, TypeError, AttributeError, RecursionError):
        phases = [[]]
    if all(phases):
        return [f"- {', '.join(phase)}" for phase in phases]
    return [f"phases: {written}"] if written not in ("", "null") else []


def _time(text: str, zone: tzinfo | None) -> datetime:
    """`zone` is for a time that names none. A memo whose time is lost is kept, as the oldest."""
    if found := _TIME.match(text.strip()):
        year, month, day, hour, minute, second = map(int, found.groups()[:6])
        try:
            zone = datetime.strptime(found[7], "%z").tzinfo if found[7] else zone
            moment = datetime(year, month, day, hour, minute, second, tzinfo=zone)
        except ValueError:
            return _EPOCH
        return moment if _EPOCH.year < year < datetime.max.year else _EPOCH
    return _EPOCH


def _record(memo_id: str, memo: OldMemo, zone: tzinfo | None, location: Location) -> Record:
    path = location.stored(memo.path)
    # An entity with no path is looked for in the whole of the root.
    look = Look(path=path or location.prefix, name=memo.entity.strip())
    nameable = re.fullmatch(r"[\w.:/#$-]+(?:\(\))?", look.name, re.ASCII)
    return Record(
        format=RECORD_FORMAT,
        id=memo_id,
        kind="memo",
        time=stamp(memo.time if memo.time.tzinfo else memo.time.replace(tzinfo=zone)),
        category=memo.category,
        entity=memo.entity,
        act=memo.act,
        path=path,
        content=memo.content,
        root=location.prefix,
        origin=ORIGIN,
        anchors=(Anchor(look=look),) if path or nameable else (),
    )


def _fact_record(fact: KnownFact, moment: datetime, location: Location) -> Record:
    return Record(
        format=RECORD_FORMAT,
        id=f"k{digest(location.prefix, known_facts.key_of(fact))[:12]}",
        kind="known_fact",
        time=stamp(moment),
        category=fact.type,
        entity=fact.scope,
        act=fact.status,
        content=fact.text,
        root=location.prefix,
        origin=ORIGIN,
    )
