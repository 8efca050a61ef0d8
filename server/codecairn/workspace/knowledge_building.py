"""Producing knowledge from the open project: building, publishing and recording."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from codecairn.base.errors import InvalidArgument
from codecairn.base.memo_rows import NewFact
from codecairn.base.results import Result
from codecairn.files.paths import relative_path
from codecairn.files.text import well_formed
from codecairn.knowledge.publish.history import add_to_history
from codecairn.knowledge.publish.layering import (
    Update,
    file_name,
    publish,
    read_for_update,
    update_file,
)
from codecairn.knowledge.query.listing import scan_module_id
from codecairn.knowledge.query.repos import link_requirements
from codecairn.knowledge.redaction import redact
from codecairn.knowledge.scan.modules import module_of
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.knowledge.sync.library import remotes_of
from codecairn.knowledge.sync.remotes.azure import AzureContainer
from codecairn.knowledge.sync.remotes.base import Remote
from codecairn.knowledge.sync.remotes.folder import Folder
from codecairn.knowledge.sync.remotes.github import GitHubRelease
from codecairn.knowledge.values import Contents, Facts, fact_row
from codecairn.workspace.knowledge import library_of, project_of, repo_name, settings_of
from codecairn.workspace.memory import memory_of
from codecairn.workspace.session import Session


class Written(Result, frozen=True, kw_only=True):
    """What a file holds after a build or a publication."""

    file: str
    store: str = ""
    repos: tuple[str, ...]
    modules: int
    facts: int
    dependencies: int
    repo_dependencies: int


def build(
    session: Session, out: Path | None, *, with_memos: bool, prefixes: Mapping[str, str]
) -> Written:
    """Write the project's knowledge to `out`, keeping what others put in that file."""
    update, notes = _update(session, with_memos, prefixes)
    path = _destination(session, out)
    return _written(update_file(path, update, settings_of(session).max_bytes), str(path), "", notes)


def publish_project(
    session: Session, store: Remote, *, with_memos: bool, prefixes: Mapping[str, str]
) -> Written:
    update, notes = _update(session, with_memos, prefixes)
    return _publish(session, store, file_name(repo_name(session)), update, notes)


def publish_file(session: Session, store: Remote, path: Path) -> Written:
    contents = read_for_update(path, settings_of(session).max_bytes)
    name = file_name(path.name.removesuffix(".db"))
    return _publish(session, store, name, Update(contents), [])


def choose_store(
    settings: KnowledgeSettings, github: str | None, azure: str | None, folder: Path | None
) -> Remote:
    """The one named, else the only remote source in the settings."""
    stores: list[Remote] = [
        *([GitHubRelease(github, settings)] if github else []),
        *([AzureContainer(azure, settings)] if azure else []),
        *([Folder(folder)] if folder else []),
    ]
    stores = stores or remotes_of(settings)
    if len(stores) != 1:
        raise InvalidArgument(
            f"There {'are several places' if stores else 'is no place'} to publish to",
            "Name one with --github OWNER/REPO, --azure URL or --folder DIR.",
        )
    return stores[0]


def record_facts(
    session: Session, facts: Sequence[NewFact], module_id: str
) -> tuple[list[str], list[str]]:
    """The ids, and notes. Nothing is stored unless every fact is valid."""
    workspace = session.workspace()
    notes: list[str] = []
    if module_id and not re.match(r"SCAN:|PR-", module_id):
        module_id = scan_module_id(relative_path(workspace.root, module_id))
    checked = []
    for number, fact in enumerate(facts, 1):
        if not fact.summary.strip():
            raise InvalidArgument(f"Fact {number} has no summary", "State it in one sentence.")
        paths = (relative_path(workspace.root, path) for path in fact.files)
        files = tuple(dict.fromkeys(filter(None, paths)))
        symbols = tuple(dict.fromkeys(filter(None, map(str.strip, fact.symbols))))
        notes += [
            f"{path} is not a file." for path in files if not (workspace.root / path).is_file()
        ]
        files = files or _files_defining(session, symbols)
        summary, detail = redact(fact.summary), redact(fact.detail)
        if (summary, detail) != (fact.summary, fact.detail):
            notes.append(f"A value in fact {number} looks like a secret, and was left out.")
        checked.append(
            NewFact(
                category=fact.category,
                summary=summary.strip(),
                detail=detail.strip(),
                confidence=fact.confidence,
                files=files,
                symbols=symbols,
                module=module_id or module_of(next(iter(files), "")),
            )
        )
    memory = memory_of(workspace)
    ids = list(memory.record_facts(checked, session.progress))
    states = memory.fact_states(ids, session.progress)
    if loose := [str(n) for n, key in enumerate(ids, 1) if states.get(key) == "unanchored"]:
        notes.append(
            f"Fact {', '.join(loose)} matched no symbol or file, so no edit will flag it as stale."
        )
    return ids, list(dict.fromkeys(notes))


def record_change(
    session: Session, module_id: str, base: str, title: str, out: Path | None
) -> Facts:
    """Keep what differs from `base` as history. Recording under the same id again replaces it."""
    from codecairn.knowledge.publish.changes import change_part

    module_id = module_id.strip().removeprefix("#")
    module_id = f"PR-{module_id}" if module_id.isdecimal() else module_id
    if not re.fullmatch(r"(?!SCAN:)\S{1,100}", module_id) or not module_id.isprintable():
        raise InvalidArgument(f"{module_id[:100]!r} cannot name a change", "Use one like PR-123.")
    workspace, repo = session.workspace(), repo_name(session)
    with workspace.index.on_disk(session.progress) as view:
        part = change_part(workspace.index, view.graph, repo, module_id, base, well_formed(title))
    add_to_history(workspace.root, part)
    if out is not None:
        update = Update(Contents(parts=[part]))
        update_file(_destination(session, out), update, settings_of(session).max_bytes)
    return Facts(facts=tuple(fact_row(part, fact) for fact in part.facts))


def _destination(session: Session, out: Path | None) -> Path:
    path = out or session.cwd
    return path / file_name(repo_name(session)) if path.is_dir() else path


def _files_defining(session: Session, names: Sequence[str]) -> tuple[str, ...]:
    """The files of those names that have one definition."""
    if not names:
        return ()
    files = []
    with session.workspace().index.fresh(session.progress) as view:
        for name in names:
            named = view.graph.named(name.rpartition(".")[2])
            found = {s.file for s in named if f".{s.qualified}".endswith(f".{name}")}
            files += list(found) if len(found) == 1 else []
    return tuple(dict.fromkeys(files))


def _update(
    session: Session, with_memos: bool, prefixes: Mapping[str, str]
) -> tuple[Update, list[str]]:
    repo = repo_name(session)
    update, notes = project_of(session).build(repo, session.progress, with_memos=with_memos)
    contents = update.contents
    # codecairn finds these when it merges. testigo-recall reads only what is written down.
    others = [package for package in library_of(session).packages() if package.repo != repo]
    packages = [*others, *contents.packages]
    contents.edges = list(link_requirements(contents.requirements, packages, prefixes))
    return update, notes


def _publish(
    session: Session, store: Remote, name: str, update: Update, notes: list[str]
) -> Written:
    session.progress(0, 0, f"Publishing to {store.label}")
    contents = publish(store, name, update, settings_of(session).max_bytes)
    return _written(contents, name, store.label, notes)


def _written(contents: Contents, file: str, store: str, notes: list[str]) -> Written:
    return Written(
        file=file,
        store=store,
        repos=tuple(sorted({part.repo for part in contents.parts} | contents.built.keys())),
        modules=len({(part.repo, part.module_id) for part in contents.parts}),
        facts=sum(len(part.facts) for part in contents.parts),
        dependencies=sum(len(part.dependencies) for part in contents.parts),
        repo_dependencies=len({(edge.from_repo, edge.to_repo) for edge in contents.edges}),
        notes=tuple(notes),
    )
