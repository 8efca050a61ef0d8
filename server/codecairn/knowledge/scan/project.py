"""Scanning a whole project, and afterwards only what has changed in it."""

import logging
import posixpath
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import TypeAlias

from msgspec.structs import replace

from codecairn.base.errors import CodecairnError
from codecairn.base.status import Progress
from codecairn.base.wording import listed
from codecairn.ecosystems.ecosystem import Manifest
from codecairn.ecosystems.registry import is_manifest, published_names, read_manifest
from codecairn.facts.roles import role_by_place
from codecairn.files.paths import read_bytes
from codecairn.files.text import source_text
from codecairn.files.watch.stamps import Stamp
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.index.view import View
from codecairn.knowledge.redaction import redact, redact_address
from codecairn.knowledge.scan.application.catalogue import Application
from codecairn.knowledge.scan.application.code import Finding
from codecairn.knowledge.scan.application.openapi import (
    Operation,
    may_describe_an_api,
    operations_of,
)
from codecairn.knowledge.scan.documents import (
    decision_entry,
    is_decision_record,
    is_readme,
    readme_opening,
)
from codecairn.knowledge.scan.modules import Scanned, assemble, count_routes, foreign_imports
from codecairn.knowledge.scan.outline import Outline, outline
from codecairn.knowledge.scan.reading import is_product, read_files
from codecairn.knowledge.scan.source import conventions_of
from codecairn.knowledge.values import (
    Contents,
    Entry,
    Package,
    Part,
    Requirement,
    Summary,
    timestamp,
)
from codecairn.knowledge.wording import shorten
from codecairn.languages.conventions import Conventions
from codecairn.languages.registry import packs

log = logging.getLogger(__name__)

Viewing: TypeAlias = Callable[[], AbstractContextManager[View]]
_Document: TypeAlias = Manifest | Entry | list[Operation] | str | CodecairnError | None

#: How long the index is held at a time, so that code questions pass between.
_TURN_SECONDS = 0.03
_DOCUMENT_BYTES = 2 << 20

# Many repos have a top-level package with such a name, and none is imported by another.
_PLAIN_NAMES = frozenset(
    ["app", "api", "config", "core", "lib", "scripts", "src", "tools", "utils"]
)


class ProjectScan:
    """Not thread-safe. After a complete `refresh` it equals a new scan of the same files."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._seen: tuple[object, int] = None, 0
        self._pending: set[str] = set()
        self._files: dict[str, Scanned] = {}
        self._application = Application()
        self._listing: Mapping[str, Stamp] = {}
        self._documents: dict[str, tuple[Stamp, _Document]] = {}
        self._complete = False
        self._index_notes: list[str] = []
        #: Grows whenever `contents` may differ.
        self.version = 0

    @property
    def complete(self) -> bool:
        return self._complete and not self._is_behind

    @property
    def _is_behind(self) -> bool:
        return bool(self._pending) or self._application.is_behind

    @property
    def notes(self) -> list[str]:
        failures = [str(d) for _, d in self._documents.values() if isinstance(d, CodecairnError)]
        left = "Part of the open project is still to scan: ask again."
        if failures[3:]:
            failures[3:] = [f"{len(failures) - 3} more manifests or documents could not be read."]
        unread = {path for path, found in self._files.items() if found.reading.failed}
        if failed := sorted(unread | self._application.failed):
            failures.append(f"Scanning failed, so facts are missing for {listed(failed, 3)}.")
        return [*self._index_notes, *([left] if self._is_behind else []), *failures]

    def refresh(self, viewing: Viewing, progress: Progress, deadline: float) -> None:
        """Catch up with the index. What is left at `deadline` waits for the next call."""
        while True:
            with viewing() as view:
                outlines = self._take_turn(view)
            self._read(outlines)
            self.version += bool(outlines)
            if not self._is_behind or time.monotonic() > deadline:
                break
            progress(len(self._files), len(self._files) + len(self._pending), "Scanning for facts")

    def contents(self, repo: str) -> Contents:
        """Each module has the time of its newest file."""
        documents = {path: found for path, (_, found) in sorted(self._documents.items())}
        manifests = {p: found for p, found in documents.items() if isinstance(found, Manifest)}
        decisions = [
            Finding(path, found) for path, found in documents.items() if isinstance(found, Entry)
        ]
        readme = next((found for found in documents.values() if isinstance(found, str)), "")
        parts = assemble(repo, self._files, [*self._application.findings, *decisions])
        now = timestamp()
        summary = self._summary(manifests, readme)
        return Contents(
            parts=[replace(part, timestamp=self._modified(part)) for part in parts],
            summaries=[Summary(repo, summary, now, generated=True)] if summary else [],
            packages=sorted({Package(repo, *name) for name in self._published(manifests, repo)}),
            requirements=sorted({Requirement(repo, *need) for need in self._required(manifests)}),
            built={repo: now},
        )

    def _take_turn(self, view: View) -> dict[str, Outline | None]:
        graph = view.graph
        seen_graph, seen_version = self._seen
        changed = graph.changed_since(seen_version) if seen_graph is graph else None
        if changed is None:
            changed = graph.files.keys() | self._files.keys()
        self._seen = graph, graph.version
        self._complete, self._index_notes = view.complete, list(view.notes)
        self._pending.update(filter(is_product, changed))
        outlines: dict[str, Outline | None] = {}
        ends = time.monotonic() + _TURN_SECONDS
        while self._pending and len(outlines) < 50 and (not outlines or time.monotonic() < ends):
            file = graph.files.get(path := self._pending.pop())
            outlines[path] = outline(graph, file) if file else None
        self._read_documents()
        if not self._pending:
            self._read_application(graph, ends)
        return outlines

    def _read_application(self, graph: Graph, ends: float) -> None:
        before = self._application.findings
        apis = {p: found for p, (_, found) in self._documents.items() if isinstance(found, list)}
        try:
            self._application.catch_up(graph, apis, ends)
        except Exception:
            # Every knowledge question passes here, also those about other repos.
            log.exception("reading the application failed")
            self._index_notes.append("Routes, settings and models could not be read; see the log.")
            self._application = Application()
        self.version += self._application.findings != before

    def _read(self, outlines: Mapping[str, Outline | None]) -> None:
        edited = []
        for path, found in outlines.items():
            before = self._files.pop(path, None)
            if before and found and before.outline.file.digest == found.file.digest:
                self._files[path] = Scanned(found, before.reading)
            elif found:
                edited.append(found)
        for found, reading in zip(edited, read_files([each.file for each in edited]), strict=True):
            self._files[found.file.path] = Scanned(found, reading)

    def _read_documents(self) -> None:
        listing = self._index.listing()
        if listing == self._listing:
            return
        self._listing = dict(listing)
        self.version += 1
        documents = {}
        for path, stamp in listing.items():
            if _is_document(path):
                known = self._documents.get(path)
                documents[path] = (
                    known if known and known[0] == stamp else (stamp, self._parse(path))
                )
        self._documents = documents

    def _parse(self, path: str) -> _Document:
        try:
            text = source_text(read_bytes(self._index.root, path, _DOCUMENT_BYTES))
            if is_manifest(path):
                return read_manifest(path, text)
        except CodecairnError as error:
            return error
        if may_describe_an_api(path):
            return operations_of(path, text)
        return readme_opening(text) if is_readme(path) else decision_entry(path, text)

    def _modified(self, part: Part) -> str:
        times = (self._listing[path].mtime_ns for path in part.files if path in self._listing)
        return timestamp(min(max(times, default=0) / 1e9, time.time()))

    def _summary(self, manifests: Mapping[str, Manifest], readme: str) -> str:
        described = (found.description for path, found in manifests.items() if "/" not in path)
        purpose = " ".join(next(filter(str.strip, described), readme).split()).rstrip(".")
        languages = Counter(scanned.outline.file.language for scanned in self._files.values())
        main = [name for name, _ in sorted(languages.items(), key=lambda i: (-i[1], i[0]))[:3]]
        routes = count_routes(self._application.findings)
        size = f"{len(self._files)} source files: {listed(main, 3)}" if main else ""
        size += f"; {routes} HTTP routes" if routes else ""
        purpose = shorten(redact(purpose), 180)
        return f"{purpose} ({size})." if purpose and size else purpose or size

    def _published(self, manifests: Mapping[str, Manifest], repo: str) -> Iterator[tuple[str, str]]:
        named = list(published_names(dict(manifests), repo))
        yield from named
        for path, (found, _) in self._files.items():
            if found.namespace and not _is_sample(path):
                yield conventions_of(found.file).ecosystem, found.namespace
        for conventions in (pack.conventions for pack in packs().values()):
            if registry := conventions.module_registry:
                names = {n.lower().replace("-", "_") for where, n in named if where == registry}
                names.update(self._top_packages(manifests, conventions))
                yield from ((conventions.ecosystem, name) for name in names - _PLAIN_NAMES)

    def _top_packages(
        self, manifests: Mapping[str, Manifest], conventions: Conventions
    ) -> Iterator[str]:
        """The package folders that lie beside a published manifest, or in its `src`."""
        roots = {
            posixpath.dirname(path)
            for path, found in manifests.items()
            if found.registry == conventions.module_registry and found.published
        }
        roots |= {posixpath.join(root, "src") for root in roots}
        for path in self._files:
            folder, name = posixpath.split(path)
            above, package = posixpath.split(folder)
            is_package = name in conventions.package_files and above in roots
            if is_package and package and not _is_sample(path):
                yield package

    def _required(self, manifests: Mapping[str, Manifest]) -> Iterator[tuple[str, str, str]]:
        for found in manifests.values():
            for name in found.required if found.registry else ():
                yield found.registry, redact_address(name), found.kind
        for path, names in foreign_imports(self._files).items():
            ecosystem = conventions_of(self._files[path].outline.file).ecosystem
            yield from ((ecosystem, name, "source") for name in names)


def _is_sample(path: str) -> bool:
    # A manifest among templates is a pattern for other projects.
    return role_by_place(path) in ("examples", "docs", "benchmarks") or "/templates/" in f"/{path}"


def _is_document(path: str) -> bool:
    if is_manifest(path):
        # A sample's manifest names a package that nobody publishes.
        return is_product(path) and not _is_sample(path)
    return is_readme(path) or (
        (is_decision_record(path) or may_describe_an_api(path)) and is_product(path)
    )
