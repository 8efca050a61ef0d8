"""A pull request as facts: what it says it does, the definitions it changed, and the effects."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from codecairn.analysis.diff.base import find_base
from codecairn.analysis.diff.baseline import OldFiles, baseline_at
from codecairn.analysis.diff.changes import Change, changes_between
from codecairn.base.errors import GitFailed, InvalidArgument
from codecairn.base.wording import listed
from codecairn.facts.files import File
from codecairn.facts.symbols import VALUE_KINDS, Symbol
from codecairn.files.git import git_line
from codecairn.files.text import well_formed
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.index.syntax import syntax_of
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.documentation import sentences_of
from codecairn.knowledge.scan.modules import kinds_of
from codecairn.knowledge.scan.reading import is_inline_test, is_product, read_files
from codecairn.knowledge.scan.source import Source
from codecairn.knowledge.values import HISTORY, Entry, Part, timestamp
from codecairn.knowledge.wording import shorten


def change_part(
    index: Index, graph: Graph, repo: str, module_id: str, base: str, title: str
) -> Part:
    """What differs between `graph` and the commit at which the present work left `base`."""
    commit, doubt = find_base(index.root, base)
    if doubt:
        raise GitFailed("The change cannot be told apart from its base", doubt)
    baseline = baseline_at(index, graph, commit)
    # A knowledge file built in the working tree is no part of the change.
    paths = sorted({well_formed(p) for p in baseline.files if p[-3:] != ".db"})
    if not paths:
        raise InvalidArgument(
            f"Nothing differs from {base[:200]}",
            "Once a pull request is merged, give the commit before the merge, such as HEAD~1.",
        )
    old = {path: file for path, file in baseline.old.items() if is_product(path)}
    changes = [
        change
        for change in changes_between(graph, old)
        if not change.implied and not is_inline_test(change.symbol.qualified)
    ]
    log = git_line(index.root, "log", "--no-merges", "--format=%s", revisions=[f"{commit}..HEAD"])
    subjects = [shorten(line, 120) for line in log.split("\n") if line]
    values = {
        (c.symbol.qualified,) for c in changes if c.symbol.kind in VALUE_KINDS and _is_told(c)
    }
    entries = [
        _overview(module_id, title, subjects, paths, changes),
        *_definitions(changes, old, graph),
        *_effects(graph, old, values),
    ]
    return Part(
        repo=repo,
        module_id=module_id,
        origin=HISTORY,
        timestamp=timestamp(),
        files=tuple(paths),
        kinds=kinds_of(paths),
        entries=tuple(dict.fromkeys(entries)),
    )


def _overview(
    module_id: str, title: str, subjects: list[str], paths: list[str], changes: Sequence[Change]
) -> Entry:
    headline = title.strip() or next(iter(subjects), "uncommitted changes")
    detail = f"Files: {listed(paths, 6)}."
    if others := [f'"{subject}"' for subject in subjects if subject != headline]:
        detail += f" Commits: {listed(others, 6)}."
    names = tuple(dict.fromkeys(c.symbol.qualified for c in changes if c.symbol.index))
    return _entry("behavior", f"{module_id}: {headline}", detail, 0.9, paths[:6], names[:6])


def _definitions(changes: Sequence[Change], before: OldFiles, graph: Graph) -> Iterator[Entry]:
    @lru_cache(maxsize=4)
    def source_of(file: File) -> Source:
        return Source(file, syntax_of(file))

    def declared(symbol: Symbol, files: Mapping[str, File | None], comment: str = "") -> str:
        if (file := files.get(symbol.file)) is None:
            return ""
        quote = source_of(file).quote
        signature = [f"`{quote.signature(symbol)}`"] if symbol.signature else []
        return " ".join([*sentences_of(quote.prose(comment))[:1], *signature])

    edited: dict[str, list[str]] = defaultdict(list)
    for change in changes:
        old, new, symbol = change.old, change.new, change.symbol
        name = f"{symbol.kind} {symbol.qualified}"
        if old and new and change.kind == "renamed":
            verb = "Moved" if old.qualified == new.qualified else "Renamed"
            ends = [s.file if verb == "Moved" else s.qualified for s in (old, new)]
            summary = (
                f"{verb} {name if verb == 'Moved' else symbol.kind} from {ends[0]} to {ends[1]}"
            )
            detail = declared(new, graph.files)
        elif old and new and old.signature != new.signature:
            what = "value" if symbol.kind in VALUE_KINDS else "signature"
            summary = f"Changed the {what} of {symbol.qualified}"
            was, now = declared(old, before), declared(new, graph.files)
            detail = f"From {was} to {now}." if was != now else f"A withheld value in {now}."
        elif old and new:
            edited[symbol.file] += [symbol.qualified] if symbol.index else []
            continue
        else:
            summary = f"{'Added' if new else 'Removed'} {name}"
            detail = declared(symbol, graph.files if new else before, symbol.doc)
        both = [s for s in (new, old) if s]
        symbols = [s.qualified for s in both if s.index]
        yield _entry("design", summary, detail, 0.95, [s.file for s in both], symbols)
    for path, names in edited.items():
        if names:
            more = f"Also {listed(names[4:], 20)}." if names[4:] else ""
            summary = f"Changed the code of {listed(names, 4)}"
            yield _entry("behavior", summary, more, 0.95, [path], names[:10])


def _effects(graph: Graph, old: OldFiles, told: set[tuple[str]]) -> Iterator[Entry]:
    """The errors, limits and settings that the scanner finds on one side only."""
    before = _observed(list(old.values()))
    after = _observed([graph.files.get(path) for path in old])
    for label, entries, others in (("Now", after, before), ("No longer", before, after)):
        for summary, entry in entries.items():
            if summary not in others and entry.symbols not in told:
                detail = entry.detail.rpartition("Line ")[0]
                place = entry.source_files, entry.symbols
                yield _entry(entry.category, f"{label}: {summary}", detail, 0.85, *place)


def _is_told(change: Change) -> bool:
    """Whether the fact about a changed value already shows both values."""
    return not (change.old and change.new and change.old.signature == change.new.signature)


def _observed(files: Sequence[File | None]) -> dict[str, Entry]:
    return {
        entry.summary: entry
        for reading in read_files([file for file in files if file])
        for entry in (*reading.observed, *reading.variables)
    }


def _entry(
    category: str,
    summary: str,
    detail: str,
    confidence: float,
    files: Sequence[str],
    symbols: Sequence[str],
) -> Entry:
    summary, detail = shorten(redact(summary), 220), redact(detail).strip()
    places = tuple(dict.fromkeys(files)), tuple(dict.fromkeys(symbols))
    return Entry(category, summary, detail, confidence, "scan", *places)
