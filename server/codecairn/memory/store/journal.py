"""The project's memory in SQLite: a journal of entries, and tables derived from it."""

import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec.json import Decoder, encode

from codecairn.base.database import Connection, Damaged, Database
from codecairn.memory.categories import topic_of, urgency_of
from codecairn.memory.store import search as memo_search
from codecairn.memory.store.records import (
    Anchor,
    Entry,
    Look,
    Move,
    Record,
    RecordKind,
    Track,
    entry_key,
    seconds_of,
    typed_anchors,
    without_erased,
)
from codecairn.memory.store.schema import MIGRATIONS

T = TypeVar("T")

REPEAT_SECONDS = 60
#: The setting that lists the erased records whose text may still be in free pages and copies.
TO_PURGE = "to_purge"

_ENTRY: Decoder[Entry] = Decoder(Entry)
_RECORD = Decoder(Record)
_TRACK = Decoder(Track)
_TEXT = Decoder(memo_search.Text)
_CURRENT = "SELECT data FROM records JOIN entries ON seq = entry"
_SHORT_WAIT_SECONDS = 0.2


class Version(NamedTuple):
    """How far a store has come. Any change, by any process, raises one of the numbers."""

    identity: str
    entries: int
    tracks: int
    census: int


class MemoStore(Database):
    """Every method is one transaction, or part of an enclosing `write()`."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, MIGRATIONS)

    def version(self) -> Version:
        with self.read() as db:
            row = db.execute(
                """SELECT (SELECT value FROM settings WHERE name = 'identity'),
                    ifnull((SELECT max(seq) FROM entries), 0),
                    ifnull((SELECT max(changed) FROM tracks), 0),
                    ifnull((SELECT max(number) FROM census), 0)"""
            ).fetchone()
        return Version(*row)

    def add(self, entries: Iterable[Entry]) -> list[Entry]:
        """Keep the entries that are not here yet, and return those. What was erased stays out."""
        with self.write() as db:
            query = "SELECT id FROM records WHERE kind IN ('memo', 'fact') AND active = -1"
            entries = without_erased(list(entries), [row[0] for row in db.execute(query)])
            return [entry for entry in entries if self._add(db, entry)]

    def add_once(self, call: str, records: Sequence[Record]) -> list[Record]:
        """Add the records, unless the same call was just made: then return that call's."""
        now = time.time()
        with self.write() as db:
            db.execute("DELETE FROM calls WHERE abs(time - ?) > ?", (now, REPEAT_SECONDS))
            if row := db.execute("SELECT ids FROM calls WHERE digest = ?", (call,)).fetchone():
                found = filter(None, map(self.record, row[0].split()))
                earlier = [record for record in found if record.status == "active"]
                if len(earlier) == len(records):
                    return earlier
            self.add(records)
            ids = " ".join(record.id for record in records)
            db.execute("REPLACE INTO calls VALUES (?, ?, ?)", (call, now, ids))
        return list(records)

    def record(self, record_id: str) -> Record | None:
        return next(iter(self._select(_RECORD, f"{_CURRENT} WHERE id = ?", record_id)), None)

    def history(self, record_id: str) -> list[Record]:
        """Every version of a record, oldest first."""
        query = "SELECT data FROM entries WHERE key > ? AND key < ? ORDER BY key"
        return self._select(_RECORD, query, f"{record_id} ", f"{record_id}!")

    def active(self, kind: RecordKind) -> list[Record]:
        """Newest first."""
        query = f"{_CURRENT} WHERE kind = ? AND active = 1 ORDER BY time DESC, number DESC"
        return self._select(_RECORD, query, kind)

    def withdrawn(self) -> set[str]:
        with self.read() as db:
            return {row[0] for row in db.execute("SELECT id FROM records WHERE active < 1")}

    def search(self, query: memo_search.Query) -> tuple[list[Record], int]:
        """One page of active memos, best first, and how many match in all."""
        with self.read() as db:
            found, total = memo_search.search(db, query, partial(self._decoded, _TEXT))
            entry = "SELECT data FROM entries WHERE seq = ?"
            return [self._select(_RECORD, entry, seq)[0] for seq in found], total

    def anchored_to(self, anchor: str, kind: RecordKind, limit: int = -1) -> list[Record]:
        """The active records on an anchor: the most urgent first, then the newest."""
        query = """SELECT data FROM anchored
            CROSS JOIN records ON number = record CROSS JOIN entries ON seq = entry
            WHERE anchor = ? AND anchored.kind = ?
            ORDER BY urgency, anchored.time DESC, record DESC LIMIT ?"""
        return self._select(_RECORD, query, anchor, kind, limit)

    def count_anchored(self, anchor: str) -> int:
        with self.read() as db:
            query = "SELECT count(*) FROM anchored WHERE anchor = ? AND kind = 'memo'"
            return int(db.execute(query, (anchor,)).fetchone()[0])

    def entries(self, after: int = 0) -> list[Entry]:
        return self._select(_ENTRY, "SELECT data FROM entries WHERE seq > ? ORDER BY seq", after)

    def lines(self, after: int = 0) -> list[tuple[int, str, bytes]]:
        """The journal as it is stored: each entry's number, key and JSON."""
        with self.read() as db:
            return db.execute(
                "SELECT * FROM entries WHERE seq > ? ORDER BY seq", (after,)
            ).fetchall()

    def tracks(self, changed_after: int = 0) -> dict[str, Track]:
        with self.read() as db:
            rows = db.execute("SELECT key, data FROM tracks WHERE changed > ?", (changed_after,))
            return {key: self._decoded(_TRACK, data) for key, data in rows.fetchall()}

    def put_tracks(self, tracks: Mapping[str, Track]) -> None:
        with self.write() as db:
            for key, track in tracks.items():
                _put_track(db, key, track)

    def census(self, after: int = 0) -> bytes:
        with self.read() as db:
            rows = db.execute("SELECT marks FROM census WHERE number > ?", (after,))
            return b"".join(marks for (marks,) in rows)

    def add_census(self, marks: bytes) -> None:
        with self.write() as db:
            db.execute("INSERT INTO census (marks) VALUES (?)", (marks,))

    def setting(self, name: str) -> str | None:
        with self.read() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else None

    def set_setting(self, name: str, value: str) -> None:
        with self.write() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def remembered(self, name: str) -> list[str]:
        """A setting that is a list."""
        return list(filter(None, (self.setting(name) or "").split("\n")))

    def remember(self, name: str, *values: str) -> None:
        """Add to a setting that is a list."""
        with self.write():
            self.set_setting(name, "\n".join(dict.fromkeys([*self.remembered(name), *values])))

    def forget(self, name: str, *values: str) -> None:
        with self.write():
            self.set_setting(name, "\n".join(v for v in self.remembered(name) if v not in values))

    def purge(self) -> None:
        # The word index keeps deleted words until it is made again.
        with self.write() as db:
            db.execute("INSERT INTO search (search) VALUES ('rebuild')")
        super().purge()

    def write_if_free(self) -> AbstractContextManager[Connection]:
        """As `write`, for a caller that holds the index and so must not wait long."""
        return self.write(_SHORT_WAIT_SECONDS)

    def abandon(self) -> None:
        """Rename a file that proved damaged, unless another process has done so already."""
        with self._lock, self._reporting(), self._alone():
            self.close()
            if self.path.exists() and self.path.stat().st_ino == (self._inode or -1):
                self._put_aside()

    def _add(self, db: Connection, entry: Entry) -> bool:
        added = db.execute(
            "INSERT OR IGNORE INTO entries (key, data) VALUES (?, ?)",
            (entry_key(entry), encode(entry)),
        )
        if not added.rowcount:
            return False
        if isinstance(entry, Move):
            self._apply_move(db, entry)
        elif entry.status == "erased":
            self._delete_text(db, entry)
            self._apply_record(db, entry, added.lastrowid or 0)
        elif (old := self.record(entry.id)) is None or old.precedence < entry.precedence:
            self._apply_record(db, entry, added.lastrowid or 0)
        return True

    def _delete_text(self, db: Connection, erasure: Record) -> None:
        versions = [record for record in self.history(erasure.id) if record.status != "erased"]
        db.executemany("DELETE FROM entries WHERE key = ?", [(entry_key(v),) for v in versions])
        db.execute("DELETE FROM calls WHERE instr(ids, ?)", (erasure.id,))
        others = (
            "SELECT 1 FROM anchored JOIN records ON number = record WHERE anchor = ? AND id != ?"
        )
        for key in typed_anchors(versions):
            if not db.execute(others, (key, erasure.id)).fetchone():
                db.execute("DELETE FROM entries WHERE key > ? AND key < ?", (f"{key} ", f"{key}!"))
                # Blanked and not deleted, so that other processes hear of it.
                _put_track(db, key, Track(anchor=Anchor(look=Look(path=""))))
        self.remember(TO_PURGE, erasure.id)

    def _apply_record(self, db: Connection, record: Record, seq: int) -> None:
        row = db.execute("SELECT number FROM records WHERE id = ?", (record.id,)).fetchone()
        if row:
            db.execute("DELETE FROM anchored WHERE record = ?", row)
            db.execute("DELETE FROM search WHERE rowid = ?", row)
        active, moment = record.status == "active", seconds_of(record.time)
        facets = (
            record.kind,
            -1 if record.status == "erased" else active,
            topic_of(record.category),
            moment,
        )
        number = db.execute(
            "REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (row and row[0], record.id, seq, *facets, record.path or record.root),
        ).lastrowid
        if not active:
            return
        for anchor in record.anchors:
            if (track := self._track(anchor.key)) is None or track.anchor.key != anchor.key:
                _put_track(db, anchor.key, Track(anchor=anchor))
            db.execute(
                "INSERT OR IGNORE INTO anchored VALUES (?, ?, ?, ?, ?)",
                (anchor.key, record.kind, urgency_of(record.category), moment, number),
            )
        self._make_searchable(db, number or 0, record)

    def _apply_move(self, db: Connection, move: Move) -> None:
        key = move.anchor.key
        track = self._track(key) or Track(anchor=move.anchor)
        if not track.knows(move.to):
            _put_track(db, key, track.seen(move.to))
        query = """SELECT number, data FROM anchored
            JOIN records ON number = record JOIN entries ON seq = entry WHERE anchor = ?"""
        for number, data in db.execute(query, (key,)).fetchall():
            db.execute("DELETE FROM search WHERE rowid = ?", (number,))
            self._make_searchable(db, number, self._decoded(_RECORD, data))

    def _make_searchable(self, db: Connection, number: int, record: Record) -> None:
        if record.kind == "memo":
            tracks = filter(None, (self._track(anchor.key) for anchor in record.anchors))
            memo_search.add(db, number, record, [look for t in tracks for look in t.looks])

    def _track(self, key: str) -> Track | None:
        return next(iter(self._select(_TRACK, "SELECT data FROM tracks WHERE key = ?", key)), None)

    def _select(self, decoder: Decoder[T], query: str, *values: object) -> list[T]:
        with self.read() as db:
            return [self._decoded(decoder, row[0]) for row in db.execute(query, values).fetchall()]

    def _decoded(self, decoder: Decoder[T], data: bytes) -> T:
        try:
            return decoder.decode(data)
        except (msgspec.DecodeError, UnicodeError, TypeError) as error:
            what = f"{self.path} is damaged: {error}"
            raise Damaged(
                what, "Move it away and restore a backup; nothing was deleted."
            ) from error


def _put_track(db: Connection, key: str, track: Track) -> None:
    db.execute(
        "REPLACE INTO tracks VALUES (?, ?, ifnull((SELECT max(changed) FROM tracks), 0) + 1)",
        (key, encode(track)),
    )
