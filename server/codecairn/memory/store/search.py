"""Finding memos by their words, ranked by relevance and recency."""

import re
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from codecairn.base.database import Connection
from codecairn.base.fulltext import loose_terms, searchable, terms
from codecairn.base.words import is_unspaced, runs
from codecairn.memory.store.records import Look, Record

# A memo of today scores half as much again as a very old one, and one of last month a quarter.
_SCORE = """bm25(search, 3, 2, 1, 1)
    * (1 + 0.5 / (1 + max(:now - time, 0) / (30 * 86400.0)))"""
_LONGEST_CHINESE_WORD = 3


class Query(NamedTuple):
    keywords: Sequence[str]  # any may match; none lists the newest
    topic: str = ""
    root: str = ""  # only memos on this folder of the repository, or on one around it
    limit: int = 20
    offset: int = 0


class Text(Struct):
    """The fields of a record that recall looks in."""

    entity: str = ""
    act: str = ""
    path: str = ""
    content: str = ""


def add(db: Connection, number: int, record: Record, looks: Sequence[Look]) -> None:
    """Make a memo findable, also by the names and paths that its code has had."""
    names = dict.fromkeys([record.entity, *(look.name for look in looks)])
    paths = dict.fromkeys([record.path, *(look.path for look in looks)])
    db.execute(
        "INSERT INTO search (rowid, names, act, path, content) VALUES (?, ?, ?, ?, ?)",
        (number, *map(searchable, (" ".join(names), record.act, " ".join(paths), record.content))),
    )


def search(db: Connection, query: Query, decoded: Callable[[bytes], Text]) -> tuple[list[int], int]:
    """The journal numbers of one page of memos, and how many match in all."""
    if not query.keywords:
        source = f"records WHERE kind = 'memo' AND active = 1 {_filters(query)}"
        return _page(db, query, source, "")
    for expression in (_whole_keywords(query.keywords), _words_of_sentences(query.keywords)):
        if expression:
            source = f"""search CROSS JOIN records ON number = search.rowid
                WHERE search MATCH :match {_filters(query)}"""
            found, total = _page(db, query, source, f"{_SCORE},", match=expression)
            if total:
                return found, total
    return _by_substring(db, query, decoded)


def _whole_keywords(keywords: Sequence[str]) -> str:
    """A keyword such as `app/stock` or `reserve_stock` needs all of its parts."""
    meaningful = set(terms(" ".join(keywords)))
    groups = ([term for term in terms(keyword) if term in meaningful] for keyword in keywords)
    return " OR ".join(f"({' AND '.join(group)})" for group in groups if group)


def _words_of_sentences(keywords: Sequence[str]) -> str:
    """A Chinese question has no spaces, so its words can only be guessed, as pairs."""
    found = runs(" ".join(keywords))
    long = [run for run in found if is_unspaced(run) and len(run) > _LONGEST_CHINESE_WORD]
    return " OR ".join(loose_terms(" ".join(long)))


def _by_substring(
    db: Connection, query: Query, decoded: Callable[[bytes], Text]
) -> tuple[list[int], int]:
    """For punctuation alone, such as `?.`, and for the middle of a word."""
    memos = f"""SELECT entry, data FROM records CROSS JOIN entries ON seq = entry
        WHERE kind = 'memo' AND active = 1 {_filters(query)} ORDER BY time DESC, number DESC"""
    wanted = re.compile("|".join(re.escape(keyword.casefold()) for keyword in query.keywords))
    found = [
        entry
        for entry, data in db.execute(memos, query._asdict())
        if wanted.search(" ".join(astuple(decoded(data))).casefold())
    ]
    return found[query.offset : query.offset + query.limit], len(found)


def _filters(query: Query) -> str:
    topic = "AND topic = :topic" if query.topic else ""
    near = (
        "AND (instr(place, :root) = 1 OR place = '' OR instr(:root, rtrim(place, '/') || '/') = 1)"
    )
    return f"{topic} {near if query.root else ''}"


def _page(
    db: Connection, query: Query, source: str, order: str, **more: str
) -> tuple[list[int], int]:
    values = {**query._asdict(), "now": time.time(), **more}
    rows = db.execute(
        f"""SELECT entry FROM {source}
        ORDER BY {order} time DESC, number DESC LIMIT :limit OFFSET :offset""",
        values,
    ).fetchall()
    total = len(rows)
    if query.offset or total == query.limit:
        total = db.execute(f"SELECT count(*) FROM {source}", values).fetchone()[0]
    return [entry for (entry,) in rows], total
