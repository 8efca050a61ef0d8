"""`history`."""

from argparse import Namespace

from codecairn.cli.asking import Answer, answer
from codecairn.cli.code_output import (
    SYMBOL_HELP,
    add_paging,
    heading,
    named,
    paging,
    say_commit,
    say_memos,
)
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, place, say


def add_commands(commands: Commands) -> None:
    summary = "Show the commits and memos behind a definition"
    parser = commands.add("history", summary, _history, question=True)
    parser.add_argument("symbol", help=SYMBOL_HELP)
    add_paging(parser)


def _history(args: Namespace) -> None:
    answer(args, "code_history", {"symbol_name": args.symbol} | paging(args), _say_history)


def _say_history(result: Answer) -> None:
    say(f"{named(result['symbol'])}  {place(result['symbol'])}")
    say()
    rows = [*result["memos"], *result["commits"]]
    for row in sorted(rows, key=lambda row: row.get("date") or row["timestamp"][:10], reverse=True):
        if "commit" in row:
            say_commit(row)
        else:
            state = "" if row["state"] == "current" else f" [{row['state']}]"
            kind = paint(f"memo, {row['category']}{state}", "blue")
            say(f"{row['timestamp'][:10]}  {kind}  {' '.join(row['content'].split())}")
    if companions := result.get("changes_with"):
        heading("Usually changes with", len(companions), 0)
        for row in companions:
            say(f"  {row['file']}  {row['together']} of {row['of']} commits")
    say_memos(result | {"memos": ()})
