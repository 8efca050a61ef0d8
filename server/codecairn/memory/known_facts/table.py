"""`known-facts.md`: a Markdown table that people edit by hand, and that is changed cell by cell."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from codecairn.base.errors import CodecairnError, InvalidArgument
from codecairn.base.wording import one_line
from codecairn.files.locks import editing
from codecairn.files.paths import real_path, relative_path
from codecairn.files.text import Document, read_document, write_document
from codecairn.files.watch.stamps import stamp_at
from codecairn.memory.values import FactStatus, KnownFact

FILE_NAME = "known-facts.md"

Outcome = Literal["added", "changed", "unchanged"]

STATUSES: dict[str, FactStatus] = {
    "active": "active",
    "candidate": "candidate",
    "rejected": "rejected",
    "生效": "active",
    "候选": "candidate",
    "拒绝": "rejected",
}
_COLUMNS = ("status", "type", "text", "scope")
_HEADINGS = {
    **{name: name for name in _COLUMNS},
    "状态": "status",
    "类型": "type",
    "内容": "text",
    "范围": "scope",
    "state": "status",
    "content": "text",
    "fact": "text",
}
# MPM-Coding writes this for a bar inside a cell, and reads the same file.
_BAR = "\u2223"
_SEPARATOR = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[\s|｜:-]+")
_COMMENT = re.compile(r"^[ \t]*<!--.*?-->", re.DOTALL | re.MULTILINE)
_SCOPE = re.compile(r"(path|symbol)\s*[:：]\s*(.+)", re.IGNORECASE)
_WHOLE_PROJECT = ("", "-", "project", "global")


class Table(NamedTuple):
    facts: dict[int, KnownFact]  # by line index
    warnings: list[str]
    columns: dict[int, tuple[str, ...]]  # for every line of a table


class KnownFactsFile:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._path = str(root / FILE_NAME)
        self._cached: tuple[object, Table] = (None, parse(""))

    def read(self) -> Table:
        """The same object until the file changes. A file that cannot be read gives a warning."""
        if (stamp := stamp_at(self._path)) != self._cached[0]:
            try:
                table = parse(self._document().text)
            except CodecairnError as error:
                table = Table({}, [f"{error.what}. {error.next_step}"], {})
            self._cached = stamp, table
        return self._cached[1]

    def set(self, fact: KnownFact, given: Sequence[str]) -> tuple[KnownFact, Outcome, list[str]]:
        """Add a fact or, in the rows that have its text, change the `given` columns."""
        with editing(real_path(self._root, FILE_NAME)):
            document = self._document()
            table, lines = parse(document.text), document.text.split("\n")
            same = [at for at, row in table.facts.items() if key_of(row) == key_of(fact)]
            if not same:
                return fact, "added", self._write(_with_rows(document.text, [fact]), document)
            same = [at for at in same if table.facts[at].scope == fact.scope] or same
            for at in same:
                for name in given:
                    if getattr(table.facts[at], name) != (value := getattr(fact, name)):
                        lines[at] = _with_cell(lines[at], table.columns[at], name, value)
            row = replace(table.facts[same[0]], **{name: getattr(fact, name) for name in given})
            if (text := "\n".join(lines)) == document.text:
                return row, "unchanged", []
            return row, "changed", self._write(text, document)

    def add(self, facts: Iterable[KnownFact]) -> tuple[list[KnownFact], list[str]]:
        """Add the facts whose text is in no row, of whatever status. Returns them, and notes."""
        with editing(real_path(self._root, FILE_NAME)):
            document = self._document()
            added = without_repeats(facts, parse(document.text).facts.values())
            return added, self._write(_with_rows(document.text, added), document) if added else []

    def _document(self) -> Document:
        return read_document(real_path(self._root, FILE_NAME)) or Document()

    def _write(self, text: str, document: Document) -> list[str]:
        write_document(self._root / FILE_NAME, text, document)
        self._cached = (object(), self._cached[1])
        try:
            text.encode(document.encoding)
        except UnicodeEncodeError:
            return [f"{FILE_NAME} is now UTF-8, as {document.encoding} cannot hold the new text."]
        return []


def parse(text: str) -> Table:
    table = Table({}, [], {})
    columns: tuple[str, ...] = _COLUMNS
    uncommented = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    for at, line in enumerate(uncommented.split("\n")):
        cells = [one_line(line[start:end]) for start, end in _spans(line, columns)]
        if len(cells) < 3:
            continue
        headings = tuple(_HEADINGS.get(_bare(re.split("[(（]", cell)[0]), "") for cell in cells)
        if "status" in headings and "text" in headings:
            columns = headings
        elif not _RULE.fullmatch(line):
            row = dict(zip(columns, cells, strict=False))
            status = STATUSES.get(_bare(row.get("status", "")))
            if status is None:
                if line.lstrip().startswith("|") and len(cells) >= len(_COLUMNS):
                    table.warnings.append(
                        f"{FILE_NAME} line {at + 1} was skipped: its status "
                        f"{row.get('status', '')[:30]!r} is not active, candidate or rejected."
                    )
                continue
            if text := row.get("text", "").replace("\\|", "|").replace(_BAR, "|"):
                kind, scope = row.get("type", ""), tidy_scope(row.get("scope", ""))
                table.facts[at] = KnownFact(status=status, type=kind, text=text, scope=scope)
        table.columns[at] = columns
    return table


def key_of(fact: KnownFact) -> str:
    """Equal for facts that differ only in case, spacing or a closing stop."""
    text = unicodedata.normalize("NFKC", fact.text.replace(_BAR, "|")).casefold()
    return "".join(text.split()).rstrip(".。!")


def without_repeats(facts: Iterable[KnownFact], known: Iterable[KnownFact]) -> list[KnownFact]:
    seen = set(map(key_of, known))
    new: dict[str, KnownFact] = {}
    for fact in facts:
        if key_of(fact) not in seen:
            new.setdefault(key_of(fact), fact)
    return list(new.values())


def tidy_scope(scope: str) -> str:
    scope = scope.strip("` ")
    if scope.lower() in _WHOLE_PROJECT:
        return "project"
    if found := _SCOPE.fullmatch(scope):
        target = found[2].strip("` ").replace("\\", "/").removeprefix("./").rstrip("/")
        return f"{found[1].lower()}:{target}"
    return scope


def checked_scope(root: Path, scope: str) -> str:
    """Raises InvalidArgument or OutsideProject."""
    kind, _, target = tidy_scope(one_line(scope)).partition(":")
    if kind == "path" and target:
        path = relative_path(root, target)
        return f"path:{path}" if path else "project"
    if kind == "symbol" and target:
        return f"symbol:{target}"
    if kind == "project" and not target:
        return kind
    raise InvalidArgument(
        f"`scope` cannot be {scope[:60]!r}", "Pass project, path:RELATIVE/PATH or symbol:NAME."
    )


def _bare(cell: str) -> str:
    return cell.strip("*_`~ ").casefold()


def _spans(line: str, columns: Sequence[str]) -> list[tuple[int, int]]:
    """Where the cells of a line are. The bars at its ends are optional."""
    bars = [found.start() for found in _SEPARATOR.finditer(line)]
    bars = bars or [at for at, character in enumerate(line) if character == "｜"]
    spans = list(zip([0, *(at + 1 for at in bars)], [*bars, len(line)], strict=True))
    for end in (0, -1):
        if spans and not line[slice(*spans[end])].strip():
            del spans[end]
    # Someone typed a bar in the text: the scope is still last.
    if len(spans) > len(columns) and tuple(columns) == _COLUMNS:
        last = line[slice(*spans[-1])].strip("` ")
        if _SCOPE.fullmatch(last) or last.lower() in ("project", "global"):
            return [*spans[:2], (spans[2][0], spans[-2][1]), spans[-1]]
    return spans


def _with_cell(line: str, columns: tuple[str, ...], name: str, value: str) -> str:
    if name not in columns:
        raise InvalidArgument(f"The table in {FILE_NAME} has no {name} column", "Add one.")
    spans, value = _spans(line, columns), value.replace("|", _BAR)
    if (missing := columns.index(name) - len(spans)) >= 0:
        return f"{line[: spans[-1][1]].rstrip()} |{' |' * missing} {value} |"
    start, end = spans[columns.index(name)]
    old = line[start:end]
    new = old.replace(old.strip(), value) if old.strip() else f" {value} "
    return line[:start] + new + line[end:]


def _with_rows(text: str, facts: Sequence[KnownFact]) -> str:
    layout = parse(text).columns
    last = max(layout, default=None)
    columns = _COLUMNS if last is None else layout[last]
    rows = [
        _row(getattr(fact, name).replace("|", _BAR) if name else "" for name in columns)
        for fact in facts
    ]
    if last is not None:
        lines = text.split("\n")
        return "\n".join([*lines[: last + 1], *rows, *lines[last + 1 :]])
    chinese = re.search("[\u4e00-\u9fff]", text + facts[0].text)
    header = _row(("状态", "类型", "内容", "scope") if chinese else _COLUMNS)
    opening = text.removesuffix("\n") if text.strip() else "# Known Facts"
    return "\n".join([opening, "", header, "|---|---|---|---|", *rows, ""])


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
