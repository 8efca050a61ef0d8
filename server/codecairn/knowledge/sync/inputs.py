"""The files that a connection's sources hold at one moment. Looking fetches and opens none."""

import hashlib
import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from codecairn import __version__
from codecairn.files.text import well_formed
from codecairn.knowledge.settings import KnowledgeSettings
from codecairn.knowledge.sync.mirror import Mirror
from codecairn.knowledge.sync.remotes.base import RemoteFile
from codecairn.knowledge.sync.remotes.folder import Folder, described, modified
from codecairn.knowledge.values import SourceState


class Inputs(NamedTuple):
    """The files to merge, as they are at one moment."""

    #: Names the sources that this connection may see, and so the database that it may use.
    database: str
    files: dict[str, RemoteFile]


def survey(
    settings: KnowledgeSettings, mirrors: Sequence[Mirror]
) -> tuple[Inputs, list[SourceState]]:
    files: dict[str, RemoteFile] = {}
    states = []
    for path in settings.paths:
        found, state = _look_at(path)
        files |= _units(state.source, found)
        states.append(state)
    for mirror in mirrors:
        files |= _units(mirror.remote.label, mirror.copies())
        states.append(mirror.state())
    visible = [
        *map(str, settings.paths),
        *(mirror.remote.address for mirror in mirrors if mirror.admitted),
    ]
    named = "\n".join([__version__, str(settings.max_bytes), *sorted(visible)])
    return Inputs(hashlib.sha256(os.fsencode(named)).hexdigest()[:24], files), states


def _look_at(path: Path) -> tuple[list[RemoteFile], SourceState]:
    try:
        files = Folder(path).files({}) if path.is_dir() else [described(path.name, str(path))]
        problem = "" if files else "it holds no .db file."
    except OSError as error:
        files, problem = [], f"it cannot be read ({error.strerror}). Check CODECAIRN_DB_PATH."
    return files, SourceState(
        source=well_formed(str(path)),
        kind="local",
        state="unavailable" if problem else "ok",
        files=len(files),
        age_seconds=max(0, int(time.time() - max(map(modified, files)))) if files else None,
        problem=problem,
    )


def _units(source: str, files: Iterable[RemoteFile]) -> dict[str, RemoteFile]:
    return {f"{source}\n{well_formed(file.name)}": file for file in files}
