"""`search`, `show`, `impact` and `export`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable

from codecairn.cli.asking import Answer, answer, local_session
from codecairn.cli.code_output import (
    SYMBOL_HELP,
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
from codecairn.cli.terminal import note, paint, place, say, say_table

#: The lists of an impact, each with its title and the field that counts it.
_IMPACT_LISTS = {
    "callers": ("Callers", "total_callers"),
    "references": ("References", "total_references"),
    "callees": ("Calls", "total_callees"),
    "indirect_callers": ("Indirect callers", "indirect"),
    "overrides": ("Overridden by", "total_overrides"),
    "subclasses": ("Subclasses", "total_subclasses"),
    "unresolved_calls": ("Unresolved calls of the same name", "unresolved"),
    "mentions": ("Mentions that no link explains", "total_mentions"),
    "routes": ("Handles", "total_routes"),
    "related": ("The same field elsewhere", "total_related"),
    "tests": ("Tests", "total_tests"),
}


def add_commands(commands: Commands) -> None:
    search = commands.add("search", "Find definitions by name or in words", _search, question=True)
    search.add_argument("query", nargs="+", help="a name, part of one, or plain words")
    search.add_argument("--scope", metavar="PATH", help="a folder or file, relative to the root")
    search.add_argument(
        "--type", "--search-type", choices=("any", "function", "class", "text"), help="what to find"
    )
    add_paging(search)

    show = commands.add("show", "Print a definition's source", _show, question=True)
    show.add_argument("symbol", help=SYMBOL_HELP)
    show.add_argument("--full", action="store_true", help="print source, never an outline")
    add_paging(show)

    impact = commands.add("impact", "Show what a change would touch", _impact, question=True)
    impact.add_argument("symbol", help=SYMBOL_HELP)
    impact.add_argument(
        "--direction", choices=("backward", "forward", "both"), help="callers, callees or both"
    )
    impact.add_argument("--section", choices=tuple(_IMPACT_LISTS), help="show only this list")
    add_paging(impact)

    export = commands.group("export", "Print the index as JSON lines")
    for name, summary in (
        ("calls", "One line for each call"),
        ("symbols", "One for each definition"),
    ):
        export.add(name, summary, _export).set_defaults(records=name)


def _search(args: Namespace) -> None:
    arguments = {"query": " ".join(args.query), "scope": args.scope, "search_type": args.type}
    answer(args, "code_search", arguments | paging(args), _say_matches)


def _show(args: Namespace) -> None:
    arguments = {"symbol_name": args.symbol, "full": args.full}
    answer(args, "read_symbol", arguments | paging(args), _say_source)


def _impact(args: Namespace) -> None:
    arguments = {"symbol_name": args.symbol, "direction": args.direction, "section": args.section}
    answer(args, "code_impact", arguments | paging(args), _say_impact)


def _export(args: Namespace) -> None:
    from msgspec.json import encode

    from codecairn.analysis.export import call_records, symbol_records

    records = call_records if args.records == "calls" else symbol_records
    with (
        local_session(args) as session,
        session.workspace().index.on_disk(session.progress) as view,
    ):
        sys.stdout.writelines(encode(record).decode() + "\n" for record in records(view.graph))
    for text in view.notes:
        note(text)


def _say_matches(result: Answer) -> None:
    for row in result["matches"]:
        say(f"{named(row)}  {place(row)}")
        for detail in filter(None, (row.get("text") or row.get("signature"), row.get("doc"))):
            say(f"    {paint(detail, 'dim')}")
    if result["total"] > len(result["matches"]):
        say(paint(f"{len(result['matches'])} of {result['total']:,} matches", "dim"))


def _say_source(result: Answer) -> None:
    symbol = result["symbol"]
    say(f"{named(symbol)}  {place(symbol)}")
    for paragraph in symbol.get("doc", "").splitlines():
        say(paint(paragraph, "dim"))
    width = len(str(symbol["end_line"]))
    for number, line in enumerate(result["source"].split("\n"), result["start_line"]):
        say(f"{paint(str(number).rjust(width), 'dim')}  {line}".rstrip())
    if rows := result.get("outline"):
        heading("Outline", len(rows), result["total_outline"])
        say_table(
            ((_outline_place(row), row.get("signature") or row["name"]) for row in rows), "  "
        )
    say_memos(result)


def _outline_place(row: Answer) -> str:
    return place(row) if "file" in row else paint(row["line"], "cyan")


def _say_impact(result: Answer) -> None:
    symbol = result["symbol"]
    say(f"{named(symbol)}  {place(symbol)}")
    for base in result.get("bases", ()):
        verb = "overrides" if base["kind"] in ("method", "property") else "extends"
        say(f"  {verb} {base['name']}  {place(base)}")
    if total := result.get("total_bases"):
        say(f"  and {total - len(result['bases']):,} more")
    say_risk(result["risk"], result["risk_reasons"])
    cells = {"callees": _callee_cells, "mentions": mention_cells}
    for name, (title, total) in _IMPACT_LISTS.items():
        if rows := result.get(name):
            heading(title, len(rows), result[total])
            _say_rows(rows, cells.get(name, _caller_cells))
    if further := result.get("indirect_callees"):
        say(f"\nThrough its calls it reaches {further:,} more definitions.")
    if unknown := result.get("unresolved_callees"):
        say(f"The targets of {unknown:,} of its calls are not known.")
    say_memos(result)


def _say_rows(rows: Iterable[Answer], cells: Callable[[Answer], Iterable[str]]) -> None:
    for row in rows:
        say("  " + "  ".join(filter(None, cells(row))))
        if "text" in row:
            say(f"      {paint(row['text'], 'dim')}")


def _caller_cells(row: Answer) -> Iterable[str]:
    way = row.get("reason") or (f"{row['depth']} calls away" if "depth" in row else "")
    depth = way and paint(way, "dim")
    return place(row), "(top level)" if row["kind"] == "file" else row["name"], sureness(row), depth


def _callee_cells(row: Answer) -> Iterable[str]:
    return f"line {row['line']}:", row["name"], paint(row["defined"], "cyan"), sureness(row)
