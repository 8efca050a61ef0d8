"""The one way in to a tool, whatever the protocol."""

import logging
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from codecairn.base.errors import CodecairnError
from codecairn.base.results import Result
from codecairn.base.status import Progress, no_progress
from codecairn.tools.arguments import read_arguments
from codecairn.tools.fitting import cleaned, fitted
from codecairn.tools.registry import find_tool
from codecairn.workspace.session import Session

log = logging.getLogger(__name__)


def call_tool(
    session: Session,
    name: str,
    raw_arguments: Mapping[str, Any],
    progress: Progress = no_progress,
    *,
    whole: bool = False,
) -> Result:
    """Validate, run and, unless `whole`, cut to size. Raises only `CodecairnError`."""
    try:
        tool = find_tool(name)
        with session.calling(progress):
            arguments, clamped = read_arguments(tool.arguments, raw_arguments)
            result: Result = tool.run(session, arguments)
            # A note that does not concern this reader is empty.
            notes = tuple(dict.fromkeys(filter(None, [*clamped, *result.notes])))
            result = cleaned(replace(result, notes=notes))
            return result if whole else fitted(tool, arguments, result)
    except CodecairnError:
        raise
    except Exception as error:
        log.exception("%s failed", name)
        # The message stays in the log: it might quote another connection's settings.
        raise CodecairnError(
            f"{name} failed with an unexpected {type(error).__name__}",
            "Try again. If it recurs, report it with the traceback from the log "
            "(logs/server.log in the per-user folder, or standard error).",
        ) from error
