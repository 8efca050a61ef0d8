"""`unused`."""

from argparse import Namespace

from codecairn.cli.asking import Answer, answer
from codecairn.cli.code_output import add_paging, heading, named, paging
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, place, say, say_table

_TITLES = {
    "unused": "Unused",
    "test_only": "Used only by tests",
    "routes": "Less sure: routes with no known client",
    "templates": "Less sure: templates that nothing renders",
}


def add_commands(commands: Commands) -> None:
    summary = "List the definitions, routes and templates that nothing uses"
    parser = commands.add("unused", summary, _unused, question=True)
    parser.add_argument("scope", nargs="?", help="list only what is in this folder or file")
    parser.add_argument("--section", choices=list(_TITLES), help="show and page one list")
    add_paging(parser)


def _unused(args: Namespace) -> None:
    arguments = {"scope": args.scope, "section": args.section} | paging(args)
    answer(args, "find_unused", arguments, _say_unused)


def _say_unused(result: Answer) -> None:
    say(f"Unused definitions: {result['total_unused']:,}, of which {result['total_sure']:,} sure")
    for section, title in _TITLES.items():
        if rows := result.get(section):
            heading(title, len(rows), result[f"total_{section}"])
            say_table(((place(row), f"{named(row)}  {_remark(row)}".strip()) for row in rows), "  ")


def _remark(row: Answer) -> str:
    users, doubt = ", ".join(row.get("only_used_by", ())), row.get("doubt")
    doubt = doubt if row["kind"] == "route" else doubt and f"not sure: {doubt}"
    parts = (users and f"only used by {users}", doubt and paint(f"[{doubt}]", "yellow"))
    return "  ".join(filter(None, parts))
