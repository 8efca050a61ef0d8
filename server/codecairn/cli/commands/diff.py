"""`codecairn diff`."""

from argparse import Namespace
from importlib import import_module

from codecairn.base.errors import InvalidArgument
from codecairn.cli.asking import Answer, answer, asking
from codecairn.cli.code_output import (
    add_paging,
    heading,
    mention_cells,
    named,
    paging,
    say_memos,
    say_risk,
    sureness,
)
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, place, say, say_table

_SECTIONS = (
    "changed",
    "broken",
    "leftovers",
    "elsewhere",
    "tests",
    "test_files",
    "untested",
    "routes",
    "layout_only",
    "unjudged",
    "stale_memos",
)
_FORMATS = ("markdown", "github", "sarif")
_FAILURES = ("total_broken", "breaking_leftovers", "total_unjudged")


def add_commands(commands: Commands) -> None:
    summary = "Show what the present changes break, and which tests to run"
    parser = commands.add("diff", summary, _diff, question=True)
    parser.add_argument("base", nargs="?", help="a branch, tag or commit; HEAD by default")
    parser.add_argument("--base", dest="named_base", metavar="REF", help="the same")
    parser.add_argument(
        "--fail-on",
        choices=["broken"],
        help="exit with 1 if the saved files break a use, or cannot be judged",
    )
    parser.add_argument("--format", choices=_FORMATS, help="write a report for a pull request")
    parser.add_argument("--section", choices=_SECTIONS, help="show this list alone")
    add_paging(parser)


def _diff(args: Namespace) -> int:
    arguments = {"base": args.named_base or args.base, "saved_only": bool(args.fail_on)}
    if args.format:
        result = _report(args, arguments)
    else:
        result = answer(
            args, "diff_impact", arguments | paging(args) | {"section": args.section}, _show
        )
    return int(bool(args.fail_on) and any(map(result.get, _FAILURES)))


def _report(args: Namespace, arguments: Answer) -> Answer:
    from codecairn.cli.reports.findings import gather
    from codecairn.files.root import find_checkout, find_root, prefix_of

    if args.json or args.section or any(paging(args).values()):
        raise InvalidArgument(
            "--format gives a whole report", "Leave out --json, --section, --limit and --offset."
        )
    root = find_root(args.root)
    checkout = find_checkout(root) if root else None
    prefix = prefix_of(root, checkout.top) if root and checkout else ""
    with asking(args) as ask:
        report = gather(ask, arguments | {"saved_only": True}, prefix)
    say(import_module(f"codecairn.cli.reports.{args.format}").render(report))
    return report.diff


def _show(result: Answer) -> None:
    if any(map(result.get, ("total_changed", *_FAILURES))):
        _show_changes(result)
    elif result.get("total_layout_only"):
        say(f"No code has changed since {result['base']}.")
    else:
        say(f"Nothing has changed since {result['base']}.")
    paths = _section(result, "layout_only", "Only layout or comments changed")
    say_table(([path] for path in paths), "  ")


def _show_changes(result: Answer) -> None:
    say_risk(result["risk"], result.get("risk_reasons", ()))
    for row in _section(result, "changed", f"Changed since {result['base']}"):
        say(f"  {paint(format(row['change'], '9'), 'yellow')} {named(row)}  {place(row)}")
        for label, field in (("was", "was"), ("now", "signature")):
            if field in row:
                say(paint(f"            {label} {row[field]}", "dim"))
    for row in _section(result, "unjudged", "Could not be judged"):
        say(f"  {row['file']}: {paint(row['reason'], 'red')}")
    for row in _section(result, "broken", "Broken"):
        say(f"  {place(row)}  {paint(row['problem'], 'red')} {sureness(row)}".rstrip())
        say(paint(f"    {row.get('text', '')}", "dim"))
    for row in _section(result, "leftovers", "Leftovers"):
        where, kind = mention_cells(row)
        say(f"  {where}  `{row['of']}` is gone {kind}".rstrip())
        say(paint(f"    {row['text']}", "dim"))
    for row in _section(result, "elsewhere", "In other repos"):
        say(f"  {row['repo']} {place(row)}")
        say(f"    {paint(row['problem'], 'red')}")
    say_table(([r["name"], place(r)] for r in _section(result, "routes", "Routes")), "  ")
    tests = _section(result, "tests", "Tests")
    say_table(([row["name"], place(row), paint(row["reason"], "dim")] for row in tests), "  ")
    if not tests:
        say_table(([path] for path in _section(result, "test_files", "Test files")), "  ")
    untested = _section(result, "untested", "No test reaches")
    say_table(([row["name"], place(row)] for row in untested), "  ")
    if commands := result["test_commands"]:
        say(f"\n{paint('Run', 'bold')}")
        for command in commands:
            say(f"  {command}")
    stale = _section(result, "stale_memos", "Stale memos")
    say_table(([row["id"], row["entity"], row["state"]] for row in stale), "  ")
    say_memos(result)


def _section(result: Answer, name: str, title: str) -> list[Answer]:
    rows: list[Answer] = result.get(name, [])
    if rows:
        heading(title, len(rows), result.get(f"total_{name}", 0))
    return rows
