"""`setup`."""

from __future__ import annotations

import json
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from codecairn.cli.hooks.dialects import DIALECTS
from codecairn.cli.parsing import Commands
from codecairn.cli.setup.clients import CLIENTS, client_name
from codecairn.cli.terminal import note, say

if TYPE_CHECKING:
    from codecairn.cli.setup.configuration import Configuration
    from codecairn.cli.setup.entries import Target
    from codecairn.cli.setup.hook_file import HookFile


def add_commands(commands: Commands) -> None:
    parser = commands.add("setup", "Register codecairn with an agent client", _setup)
    parser.add_argument(
        "client", type=client_name, choices=CLIENTS, metavar="CLIENT", help=", ".join(CLIENTS)
    )
    parser.add_argument(
        "--scope",
        choices=("user", "project"),
        default="user",
        help="edit the user's file (the default), or the one in this project",
    )
    parser.add_argument(
        "--hooks",
        action="store_true",
        help="also add hooks that bring memos and report broken uses; "
        "with --print or --remove, only those",
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--print", action="store_true", help="show the entry and write nothing")
    action.add_argument("--remove", action="store_true", help="take the entry and hooks out")


def _setup(args: Namespace) -> None:
    from codecairn.cli.setup.configuration import Configuration, snippet
    from codecairn.cli.setup.entries import target_for
    from codecairn.cli.setup.hook_file import HookFile

    target = target_for(CLIENTS[args.client], args.scope, args.root)
    paths, table = target.files(), target.client.table
    if args.print:
        if args.hooks:
            paths = [target.hook_file()]
            say(json.dumps(target.hooks(), indent=2))
        else:
            say(snippet(paths[0], table, target.fields()))
        note(f"This belongs in {' and '.join(map(str, paths))}. Nothing was written.")
        return
    # All are read before any is written.
    files = [Configuration(path, table) for path in paths]
    has_hooks = args.hooks or (args.remove and args.client in DIALECTS)
    hooks = HookFile(target.hook_file()) if has_hooks else None
    if not args.remove:
        _add(target, files)
    elif not args.hooks:
        _remove(files)
    if hooks and (args.hooks or hooks.has_ours):
        # It is read again, as one client keeps its hooks beside its servers.
        _set_hooks(target, HookFile(hooks.path), is_wanted=not args.remove)


def _set_hooks(target: Target, file: HookFile, *, is_wanted: bool) -> None:
    if is_wanted and file.holds(target.hooks()):
        say(f"The hooks are already in {file.path}.")
    elif is_wanted:
        _report(f"Added the hooks to {file.path}.", file.merge(target.hooks()))
        if next_step := DIALECTS[target.client.name].next_step:
            say(next_step)
    elif file.has_ours:
        _report(f"Removed the hooks from {file.path}.", file.remove())
    else:
        say(f"The hooks are not in {file.path}.")


def _add(target: Target, files: list[Configuration]) -> None:
    from codecairn.cli.setup.entries import options_of

    for file in files:
        fields = target.fields(file.entry)
        if isinstance(file.entry, dict) and file.entry | fields == file.entry:
            say(f"codecairn is already in {file.path}.")
        else:
            done = "Added codecairn to" if file.entry is None else "Updated codecairn in"
            _report(f"{done} {file.path}.", file.merge(fields))
        if file.encoding_problem:
            note(file.encoding_problem)
    say(target.client.next_step)
    if target.client.root_from == "nowhere" and "--root" not in options_of(fields):
        note(
            f"{target.client.title} does not tell a server which project is meant. The one open "
            "in your editor is used, or the one that the agent names; --root DIR fixes it."
        )
    if target.in_project and fields["command"] != "codecairn":
        note("codecairn is not on PATH, so the entry holds a path that suits only this machine.")


def _remove(files: list[Configuration]) -> None:
    for file in files:
        if file.entry is None:
            say(f"codecairn is not in {file.path}.")
        else:
            _report(f"Removed codecairn from {file.path}.", file.remove())


def _report(done: str, backup: Path | None) -> None:
    say(done)
    if backup:
        say(f"The file as it was is kept at {backup}.")
