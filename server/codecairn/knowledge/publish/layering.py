"""Laying a new build over an earlier file, on disk or in a store, without losing others' work."""

import random
import re
import tempfile
import time
from collections.abc import Callable, Set
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from codecairn.base.errors import InvalidFile, SourceUnavailable, StorageFailed
from codecairn.knowledge.store.reading import check_file, read_contents, too_large
from codecairn.knowledge.store.upgrading import upgraded
from codecairn.knowledge.store.writing import FORMAT_VERSION, write_contents
from codecairn.knowledge.sync.remotes.base import Conflict, Remote, RemoteFile
from codecairn.knowledge.values import SCANNED, Contents, Part, Summary, seconds_of

_ATTEMPTS = 6
_RATE_LIMIT_PATIENCE = 120


class Update(NamedTuple):
    """What to lay over an earlier file."""

    contents: Contents
    #: The keys of recorded facts and memos that were retracted here.
    withdrawn: Set[str] = frozenset()
    #: Brings the state of an earlier file's recorded fact or memo up to date.
    recheck: Callable[[Part], Part] = lambda part: part


def file_name(repo: str) -> str:
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]+', "-", repo).lstrip(".") + ".db"


def overlay(earlier: Contents, update: Update) -> Contents:
    """Only what codecairn generated for the rebuilt repos is replaced; the rest is united."""
    new = update.contents
    # Of two builds that race, the one that began later stays.
    rebuilt = {
        repo
        for repo, at in new.built.items()
        if seconds_of(at) >= seconds_of(earlier.built.get(repo, ""))
        or seconds_of(earlier.built[repo]) > time.time()
    }
    before = {part.identity: part for part in earlier.parts}
    parts = {
        identity: update.recheck(part) if part.key else part
        for identity, part in before.items()
        if not (part.origin == SCANNED and part.repo in rebuilt)
    }
    for part in new.parts:
        old = before.get(part.identity)
        if part.origin == SCANNED and part.repo in new.built:
            if part.repo in rebuilt:
                parts[part.identity] = old if old and _says_the_same(old, part) else part
        elif old is None or seconds_of(part.timestamp) >= seconds_of(old.timestamp):
            parts[part.identity] = part
    stale = new.built.keys() - rebuilt
    summaries = sorted([*earlier.summaries, *new.summaries], key=_authority)
    return Contents(
        parts=[part for part in parts.values() if part.key not in update.withdrawn],
        summaries=list({summary.repo: summary for summary in summaries}.values()),
        edges=[e for e in earlier.edges if not (e.generated and e.from_repo in rebuilt)]
        + [e for e in new.edges if not (e.generated and e.from_repo in stale)],
        packages=[p for p in earlier.packages if p.repo not in rebuilt]
        + [p for p in new.packages if p.repo not in stale],
        requirements=[r for r in earlier.requirements if r.repo not in rebuilt]
        + [r for r in new.requirements if r.repo not in stale],
        built=earlier.built | {repo: new.built[repo] for repo in rebuilt},
    )


def read_for_update(path: Path, max_bytes: int) -> Contents:
    """Raises InvalidFile for a file that could not be written again without loss."""
    check_file(path, max_bytes)
    contents = read_contents(path, max_bytes)
    if contents.version > FORMAT_VERSION:
        raise InvalidFile(
            f"{path.name} has format {contents.version}, and this release writes {FORMAT_VERSION}",
            "Upgrade codecairn. The file was left as it is.",
        )
    return upgraded(contents)


def update_file(path: Path, update: Update, max_bytes: int) -> Contents:
    earlier = Contents()
    # `mktemp` leaves an empty file.
    if path.exists() and (path.is_dir() or path.stat().st_size):
        earlier = _kept(path, max_bytes, "choose another file")
    contents = overlay(earlier, update)
    write_contents(path, contents)
    return contents


def publish(store: Remote, name: str, update: Update, max_bytes: int) -> Contents:
    """Merge with the published file and replace it, again if another publisher came between."""
    store.patience = _RATE_LIMIT_PATIENCE
    try:
        with closing(store), tempfile.TemporaryDirectory(prefix="codecairn-") as scratch:
            for attempt in range(1, _ATTEMPTS):
                try:
                    return _publish_once(store, Path(scratch, name), update, max_bytes)
                except Conflict:
                    time.sleep(random.uniform(0, 0.2 * attempt))
            return _publish_once(store, Path(scratch, name), update, max_bytes)
    except SourceUnavailable as error:
        what = f"{name} was not published to {store.label}: {error.what}"
        raise SourceUnavailable(what, error.next_step) from None
    except OSError as error:
        raise StorageFailed(
            f"{name} was not published to {store.label}: {error.strerror or 'it is locked'}",
            "Check the folder's permissions and space.",
        ) from error


def _publish_once(store: Remote, scratch: Path, update: Update, max_bytes: int) -> Contents:
    published = store.find(scratch.name)
    earlier = _fetch(store, published, scratch, max_bytes) if published else Contents()
    contents = overlay(earlier, update)
    write_contents(scratch, contents)
    store.upload(scratch.name, scratch, published)
    return contents


def _fetch(store: Remote, file: RemoteFile, scratch: Path, max_bytes: int) -> Contents:
    if file.size > max_bytes:
        raise too_large(file.name, file.size, max_bytes)
    store.download(file, scratch)
    return _kept(scratch, max_bytes, f"restore it in {store.label}")


def _kept(path: Path, max_bytes: int, remedy: str) -> Contents:
    try:
        check_file(path, max_bytes)
    except InvalidFile as error:
        advice = f"It was left as it is: {remedy}, or delete it to start afresh."
        raise InvalidFile(f"the existing {error.what}", advice) from error
    return read_for_update(path, max_bytes)


def _says_the_same(old: Part, new: Part) -> bool:
    """An unchanged module keeps its time, so that recent changes are those of the code."""
    return replace(new, timestamp=old.timestamp, triggered_by=old.triggered_by) == old


def _authority(summary: Summary) -> tuple[bool, float]:
    return not summary.generated, seconds_of(summary.updated_at)
