"""Producing knowledge files from the open project: building, publishing and recording changes."""

import re
from collections.abc import Mapping
from pathlib import Path

from codecairn.base.errors import InvalidArgument
from codecairn.base.results import Result
from codecairn.files.text import well_formed
from codecairn.knowledge.knowledge_base import KnowledgeBase
from codecairn.knowledge.publish.history import add_to_history
from codecairn.knowledge.publish.layering import (
    Update,
    file_name,
    publish,
    read_for_update,
    update_file,
)
from codecairn.knowledge.query.repos import link_requirements
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.knowledge.sync.library import remotes_of
from codecairn.knowledge.sync.remotes.azure import AzureContainer
from codecairn.knowledge.sync.remotes.base import Remote
from codecairn.knowledge.sync.remotes.folder import Folder
from codecairn.knowledge.sync.remotes.github import GitHubRelease
from codecairn.knowledge.values import Contents, EntryRow, entry_row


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
    knowledge: KnowledgeBase, out: Path, *, with_memos: bool, prefixes: Mapping[str, str]
) -> Written:
    """Write the project's knowledge to a file or into a folder, keeping what others put there."""
    update, notes = _update(knowledge, with_memos, prefixes)
    path = _destination(knowledge, out)
    return _written(update_file(path, update, knowledge.settings.max_bytes), str(path), "", notes)


def publish_project(
    knowledge: KnowledgeBase, store: Remote, *, with_memos: bool, prefixes: Mapping[str, str]
) -> Written:
    update, notes = _update(knowledge, with_memos, prefixes)
    return _publish(knowledge, store, file_name(knowledge.repo_name()), update, notes)


def publish_file(knowledge: KnowledgeBase, store: Remote, path: Path) -> Written:
    contents = read_for_update(path, knowledge.settings.max_bytes)
    name = file_name(path.name.removesuffix(".db"))
    return _publish(knowledge, store, name, Update(contents), [])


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


def record_change(
    knowledge: KnowledgeBase, module_id: str, base: str, title: str, out: Path | None
) -> list[EntryRow]:
    """Keep what differs from `base` as history. Recording under the same id again replaces it."""
    from codecairn.knowledge.publish.changes import change_part

    module_id = module_id.strip().removeprefix("#")
    module_id = f"PR-{module_id}" if module_id.isdecimal() else module_id
    if not re.fullmatch(r"(?!SCAN:)\S{1,100}", module_id) or not module_id.isprintable():
        raise InvalidArgument(f"{module_id[:100]!r} cannot name a change", "Use one like PR-123.")
    index, repo = knowledge.project().index, knowledge.repo_name()
    with index.on_disk(knowledge.progress) as view:
        part = change_part(index, view.graph, repo, module_id, base, well_formed(title))
    add_to_history(index.root, part)
    if out is not None:
        update = Update(Contents(parts=[part]))
        update_file(_destination(knowledge, out), update, knowledge.settings.max_bytes)
    return [entry_row(part, entry) for entry in part.entries]


def _destination(knowledge: KnowledgeBase, out: Path) -> Path:
    return out / file_name(knowledge.repo_name()) if out.is_dir() else out


def _update(
    knowledge: KnowledgeBase, with_memos: bool, prefixes: Mapping[str, str]
) -> tuple[Update, list[str]]:
    repo = knowledge.repo_name()
    update, notes = knowledge.project().build(repo, knowledge.progress, with_memos=with_memos)
    contents = update.contents
    # codecairn finds these when it merges. testigo-recall reads only what is written down.
    others = [package for package in knowledge.library.packages() if package.repo != repo]
    packages = [*others, *contents.packages]
    contents.edges = list(link_requirements(contents.requirements, packages, prefixes))
    return update, notes


def _publish(
    knowledge: KnowledgeBase, store: Remote, name: str, update: Update, notes: list[str]
) -> Written:
    knowledge.progress(0, 0, f"Publishing to {store.label}")
    contents = publish(store, name, update, knowledge.settings.max_bytes)
    return _written(contents, name, store.label, notes)


def _written(contents: Contents, file: str, store: str, notes: list[str]) -> Written:
    return Written(
        file=file,
        store=store,
        repos=tuple(sorted({part.repo for part in contents.parts} | contents.built.keys())),
        modules=len({(part.repo, part.module_id) for part in contents.parts}),
        facts=sum(len(part.entries) for part in contents.parts),
        dependencies=sum(len(part.dependencies) for part in contents.parts),
        repo_dependencies=len({(edge.from_repo, edge.to_repo) for edge in contents.edges}),
        notes=tuple(notes),
    )
