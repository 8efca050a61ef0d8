"""An index's state, in the fields that users of MPM-Coding know."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Literal

from codecairn.base.results import Row
from codecairn.base.status import IndexState

RunStatus = Literal["idle", "running", "success", "failed"]

_STATUS: dict[str, RunStatus] = {
    "idle": "idle",
    "indexing": "running",
    "ready": "success",
    "failed": "failed",
}


class IndexRun(Row, frozen=True, kw_only=True):
    status: RunStatus
    mode: Literal["auto", "full"]
    total_files: int
    elapsed_ms: int
    phase: str = ""
    started_at: str = ""
    finished_at: str = ""
    error: str = ""


class Heartbeat(Row, frozen=True, kw_only=True):
    processed: int
    total: int
    timestamp: str = ""


class FileProblem(Row, frozen=True, kw_only=True):
    file: str
    reason: str


def index_run(state: IndexState, files: int) -> IndexRun:
    running = state.state == "indexing"
    end = time.time() if running else state.finished
    return IndexRun(
        status=_STATUS[state.state],
        mode=state.mode,
        total_files=max(files, state.total) if running else files,
        elapsed_ms=max(0, round((end - state.started) * 1000)) if state.started else 0,
        phase=state.phase if running else "",
        started_at=_timestamp(state.started),
        finished_at="" if running else _timestamp(state.finished),
        error=state.error,
    )


def heartbeat(state: IndexState) -> Heartbeat:
    timestamp = _timestamp(state.heartbeat)
    return Heartbeat(processed=state.processed, total=state.total, timestamp=timestamp)


def file_problems(reasons: Mapping[str, str]) -> list[FileProblem]:
    return [FileProblem(file=file, reason=reason) for file, reason in sorted(reasons.items())]


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if seconds else ""
