"""`rename`."""

from argparse import Namespace

from codecairn.base.wording import counted
from codecairn.cli.asking import Answer, answer
from codecairn.cli.code_output import (
    SYMBOL_HELP,
    add_paging,
    heading,
    mention_cells,
    named,
    paging,
    sureness,
)
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import place, say


def add_commands(commands: Commands) -> None:
    parser = commands.add("rename", "Rename a definition and its uses", _rename, question=True)
    parser.add_argument("symbol", help=SYMBOL_HELP)
    parser.add_argument("new_name", help="the name alone, without its class or module")
    parser.add_argument("--apply", action="store_true", help="write the files; else only plan")
    parser.add_argument("--section", choices=("edits", "mentions"), help="the one list to page")
    add_paging(parser)


def _rename(args: Namespace) -> None:
    names = {"symbol_name": args.symbol, "new_name": args.new_name}
    arguments = names | {"apply": args.apply, "section": args.section} | paging(args)
    answer(args, "rename_symbol", arguments, lambda result: _say_rename(result, args.new_name))


def _say_rename(result: Answer, new_name: str) -> None:
    say(f"{named(result['symbol'])}  {place(result['symbol'])}  becomes {new_name}")
    for row in result.get("renamed_with", ()):
        say(f"  with {named(row)}  {place(row)}")
    if edits := result["edits"]:
        heading("Edits", len(edits), result["total_edits"])
    for row in edits:
        say("  " + "  ".join(filter(None, (place(row), sureness(row), row.get("text")))))
    if mentions := result["mentions"]:
        heading("Mentions, left alone", len(mentions), result["total_mentions"])
    for row in mentions:
        say("  " + "  ".join(filter(None, (*mention_cells(row), row["text"]))))
    size = f"{counted(result['total_edits'], 'line')} in {counted(result['total_files'], 'file')}"
    say(f"\nChanged {size}." if result["applied"] else f"\nAdd --apply to change {size}.")
