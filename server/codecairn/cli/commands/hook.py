"""`hook`, which clients run once `setup --hooks` has told them to."""

import json
import os
import re
import sys
import threading
from argparse import Namespace
from contextlib import suppress

from codecairn.cli.hooks.dialects import DIALECTS, MOMENTS, PATIENCE_SECONDS
from codecairn.cli.parsing import Commands

#: Some clients run a hook after every tool, whatever its matcher says.
_EDITING_TOOL = re.compile(r"edit|write|replace|patch|create_?file|delete|rename", re.IGNORECASE)


def add_commands(commands: Commands) -> None:
    parser = commands.add("hook", "Answer a client's hook (see setup --hooks)", _hook)
    parser.add_argument("moment", choices=MOMENTS, help="a conversation's start, or an edit")
    parser.add_argument("client", choices=DIALECTS, metavar="CLIENT", help=", ".join(DIALECTS))
    parser.add_argument(
        "--seconds", type=float, default=PATIENCE_SECONDS, help="when to give up; 5 by default"
    )


def _hook(args: Namespace) -> None:
    """Whatever goes wrong or takes too long, the agent carries on undisturbed."""
    deadline = threading.Timer(args.seconds, os._exit, [0])
    deadline.daemon = True
    deadline.start()
    with suppress(Exception):
        if text := _message(args):
            print(json.dumps(DIALECTS[args.client].answer(args.moment, text)))
    deadline.cancel()


def _message(args: Namespace) -> str:
    from codecairn.cli.hooks import messages

    event = json.loads(sys.stdin.buffer.read() or "{}")
    # A user's own hook is not always started in the project.
    os.chdir(event.get("cwd") or next(iter(event.get("workspace_roots") or ()), "."))
    if args.moment == "start":
        return messages.at_start(args)
    if not _EDITING_TOOL.search(event.get("tool_name", "edit")):
        return ""
    ids = (event.get(name) for name in ("session_id", "sessionId", "conversation_id"))
    return messages.after_edit(args, next(filter(None, ids), ""))
