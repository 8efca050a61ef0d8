"""Questions about one merged knowledge database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.json import decode, encode

from codecairn.base.database import Connection
from codecairn.knowledge.store.merging import MergedKnowledge
from codecairn.knowledge.values import (
    MEMO,
    RECORDED,
    DependencyRow,
    EntryRow,
    Filter,
    Package,
    RepoEdge,
    Requirement,
)

# testigo-recall's weights for summary, detail and symbols, then ours for paths.
_SCORE = "bm25(search, 10, 5, 15, 1)"
_ENTRY = (
    "p.repo, p.module, f.category, f.summary, f.detail, f.confidence, f.files, f.symbols,"
    " p.timestamp, p.triggered_by, f.source, p.origin, p.key, p.state"
)
_SHOWN = """p.wins AND NOT (p.repo = :open AND (
    p.origin = :whole OR p.origin || ' ' || p.slot IN (SELECT value FROM json_each(:slots))))"""
_WANTED = f"""{_SHOWN} AND (:repo = '' OR p.repo = :repo)
    AND (:category = '' OR f.category = :category) AND f.confidence >= :confidence"""
_LINK = """SELECT p.module, p.repo, l.from_component, l.to_component, l.relation, l.method,
    l.file, l.line, l.from_keys, l.to_key, l.route, l.bare, l.internal
    FROM links l CROSS JOIN parts p ON p.id = l.part"""
# Generated rows about a repo come from its newest build alone.
_LATEST = """NOT (t.repo = :open AND :whole != '-') AND t.unit IN (
    SELECT unit FROM builds b WHERE b.repo = t.repo
    AND b.at = (SELECT max(at) FROM builds WHERE repo = t.repo))"""


class Shadow(Struct, frozen=True):
    """What the open project has a better version of."""

    repo: str = ""
    #: An origin of which it has every part, or "-".
    whole: str = "-"
    #: Single parts, each as its origin, a space, and its key or else its module.
    slots: tuple[str, ...] = ()


class Ranked(NamedTuple):
    order: tuple[Any, ...]
    entry: EntryRow


class Link(NamedTuple):
    row: DependencyRow
    from_keys: list[str]
    to_key: str
    route: str
    #: The route without what a base URL may hold.
    bare: str
    scanned: bool


@contextmanager
def reading(merged: MergedKnowledge, shadow: Shadow) -> Iterator["Shelf"]:
    with merged.reader.read() as db:
        yield Shelf(db, shadow)


class Shelf:
    """One consistent view of the winning parts that are not shadowed."""

    def __init__(self, db: Connection, shadow: Shadow) -> None:
        self._db = db
        slots = encode(shadow.slots).decode()
        self._shadow = {"open": shadow.repo, "whole": shadow.whole, "slots": slots}

    def size(self) -> int:
        return int(self._ask("SELECT total(facts) FROM units")[0][0])

    def frequency(self, term: str) -> int:
        return int(self._ask("SELECT count(*) FROM search(:term)", term=term)[0][0])

    def search(
        self, terms: Sequence[tuple[str, float]], wanted: Filter, count: int
    ) -> tuple[list[Ranked], int]:
        """The best facts with any term, each term's score scaled by its weight, and their total."""
        if not terms:
            return [], 0
        hits = " UNION ALL ".join(
            f"SELECT rowid AS id, {_SCORE} * :weight{n} AS score FROM search(:term{n})"
            for n in range(len(terms))
        )
        given = {f"term{n}": term for n, (term, _) in enumerate(terms)}
        weights = {f"weight{n}": weight for n, (_, weight) in enumerate(terms)}
        rows = self._ask(
            f"""WITH hits AS MATERIALIZED ({hits}), best AS MATERIALIZED (
                SELECT f.id, round(h.score, 9) AS score, f.source != 'scan' AS told, -p.at AS age,
                    count(*) OVER () AS total
                FROM (SELECT id, sum(score) AS score FROM hits GROUP BY id) h
                CROSS JOIN facts f ON f.id = h.id CROSS JOIN parts p ON p.id = f.part
                WHERE {_WANTED} ORDER BY 2, 3, 4, p.repo, p.module, f.id LIMIT :count)
            SELECT total, score, told, age, {_ENTRY} FROM best
            CROSS JOIN facts f ON f.id = best.id CROSS JOIN parts p ON p.id = f.part
            ORDER BY 2, 3, 4, p.repo, p.module, f.id""",
            wanted,
            count=count,
            **given,
            **weights,
        )
        return [Ranked(row[1:6], _entry(row[4:])) for row in rows], rows[0][0] if rows else 0

    def module_entries(self, module_id: str, wanted: Filter) -> list[EntryRow]:
        """With the module's `:batchN` parts, and the modules that it triggered a rescan of."""
        rows = self._ask(
            f"""SELECT {_ENTRY} FROM parts p CROSS JOIN facts f ON f.part = p.id
            WHERE p.id IN (
                SELECT id FROM parts WHERE module = :module UNION
                SELECT id FROM parts WHERE triggered_by = :module AND triggered_by != '' UNION
                SELECT id FROM parts
                WHERE module BETWEEN :module || ':batch0' AND :module || ':batch:'
            ) AND {_WANTED} ORDER BY p.repo, p.module, p.origin, p.key, f.id""",
            wanted,
            module=module_id,
        )
        return [_entry(row) for row in rows]

    def recent_entries(self, wanted: Filter, count: int) -> list[Ranked]:
        by_time = "" if wanted.repo else "INDEXED BY parts_by_time"
        rows = self._ask(
            f"""SELECT -p.at, {_ENTRY} FROM parts p {by_time} CROSS JOIN facts f ON f.part = p.id
            WHERE {_WANTED} ORDER BY p.at DESC, p.repo, p.module, f.id LIMIT :count""",
            wanted,
            count=count,
        )
        return [Ranked(row[:3], _entry(row[1:])) for row in rows]

    def modules(self, repo: str = "") -> list[tuple[str, str, int]]:
        """Repo, module and number of facts, for the modules that have any."""
        chosen = "p.repo = :name AND" if repo else ""
        return self._ask(
            f"""SELECT p.repo, p.module, sum(p.facts) FROM parts p
            WHERE {chosen} p.facts AND {_SHOWN} GROUP BY 1, 2""",
            name=repo,
        )

    def has_repo(self, repo: str) -> bool:
        return bool(self._ask("SELECT 1 FROM parts WHERE repo = :name LIMIT 1", name=repo))

    def repo_names(self) -> set[str]:
        return {name for (name,) in self._ask("SELECT DISTINCT repo FROM parts")}

    def summaries(self) -> list[tuple[str, bool, float, str]]:
        """Repo, whether someone other than codecairn's scanner wrote it, when, and the text."""
        return self._ask(
            f"""SELECT repo, NOT generated, at, text FROM summaries t
            WHERE NOT generated OR {_LATEST}"""
        )

    def edges(self) -> list[RepoEdge]:
        rows = self._ask(
            f"""SELECT repo, to_repo, manifest, raw_import, relation FROM edges t
            WHERE NOT generated OR {_LATEST}"""
        )
        return [RepoEdge(*row) for row in rows]

    def packages(self) -> list[Package]:
        rows = self._ask(f"SELECT repo, ecosystem, name FROM packages t WHERE {_LATEST}")
        return [Package(*row) for row in rows]

    def requirements(self, repo: str = "") -> list[Requirement]:
        rows = self._ask(
            f"""SELECT repo, ecosystem, name, manifest FROM requirements t
            WHERE (:name = '' OR repo = :name) AND {_LATEST}""",
            name=repo,
        )
        return [Requirement(*row) for row in rows]

    def links_mentioning(self, *texts: str) -> list[Link]:
        """Rows with any of these lower-case texts anywhere at either end."""
        tests = " OR ".join(
            f"instr({column}, :text{n})"
            for n in range(len(texts))
            for column in (
                "l.from_keys",
                "l.to_key",
                "lower(from_component)",
                "lower(to_component)",
            )
        )
        return self._links(tests, **{f"text{n}": text for n, text in enumerate(texts)})

    def links_of_repo(self, repo: str) -> list[Link]:
        return self._links("l.part IN (SELECT id FROM parts WHERE repo = :name)", name=repo)

    def links_of_module(self, module_id: str) -> list[Link]:
        return self._links("l.part IN (SELECT id FROM parts WHERE module = :name)", name=module_id)

    def links_by_route(self, prefix: str, bare: str) -> list[Link]:
        """Rows whose route starts with the one, or whose bare route starts with the other."""
        return self._links(
            """(l.route != '' AND l.route >= :prefix AND l.route < :prefix || char(1114111))
            OR (l.bare != '' AND l.bare >= :bare AND l.bare < :bare || char(1114111))""",
            prefix=prefix,
            bare=bare,
        )

    def _links(self, test: str, **given: str) -> list[Link]:
        return [
            Link(
                DependencyRow(
                    pr_id=row[0],
                    repo=row[1],
                    from_component=row[2],
                    to_component=row[3],
                    relation=row[4],
                    method=row[5],
                    file=row[6],
                    line=row[7],
                ),
                row[8].split("\n") if row[8] else [],
                *row[9:],
            )
            for row in self._ask(f"{_LINK} WHERE ({test}) AND {_SHOWN}", None, **given)
        ]

    def _ask(self, sql: str, wanted: Filter | None = None, **given: object) -> list[Any]:
        if wanted is not None:
            given |= {name: getattr(wanted, name) for name in wanted.__struct_fields__}
        return self._db.execute(sql, self._shadow | given).fetchall()


def _entry(row: Sequence[Any]) -> EntryRow:
    repo, module, category, summary, detail, confidence, files, symbols, *rest = row
    at, triggered_by, source, origin, key, state = rest
    return EntryRow(
        repo=repo,
        module_id=module,
        category=category,
        summary=summary,
        detail=detail,
        confidence=confidence,
        source_files=decode(files, type=tuple[str, ...]),
        symbols=decode(symbols, type=tuple[str, ...]),
        timestamp=at,
        triggered_by=triggered_by,
        source="" if source == "scan" else source,
        id=key if origin in (RECORDED, MEMO) else "",
        state=state,
    )
