"""The pieces that the commands about code take and print alike."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from codecairn.cli.asking import Answer
from codecairn.cli.terminal import paint, place, say

SYMBOL_HELP = "name, Class.name, dotted.path, file:name or file:line"

_RISK_COLOURS = {"low": "green", "medium": "yellow", "high": "red"}


def add_paging(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, help="rows to show")
    parser.add_argument("--offset", type=int, help="rows to pass over")


def paging(args: Namespace) -> Answer:
    return {"limit": args.limit, "offset": args.offset}


def named(row: Answer) -> str:
    return f"{paint(row['name'], 'bold')} {paint('(' + row['kind'] + ')', 'dim')}"


def heading(title: str, shown: int, total: int) -> None:
    count = f"{shown:,} of {total:,}" if total > shown else f"{shown:,}"
    say(f"\n{paint(title, 'bold')} ({count})")


def sureness(row: Answer) -> str:
    """How a link falls short of an exact call, or "" if it does not."""
    confidence = row.get("confidence", "exact")
    doubt = "" if confidence == "exact" else ": ".join(filter(None, (confidence, row.get("via"))))
    marks = ", ".join(filter(None, (row.get("use"), doubt)))
    return paint(f"[{marks}]", "yellow") if marks else ""


def mention_cells(row: Answer) -> Iterable[str]:
    marks = ", ".join(filter(None, (row.get("kind"), "doubtful" * row.get("doubtful", False))))
    return place(row), marks and paint(f"[{marks}]", "dim")


def say_risk(level: str, reasons: Iterable[str]) -> None:
    why = "; ".join(reasons)
    say(f"Risk: {paint(level, _RISK_COLOURS.get(level, 'bold'))}" + (f" ({why})" if why else ""))


def say_memos(result: Answer) -> None:
    memos, facts = result.get("memos", ()), result.get("known_facts", ())
    if memos:
        heading("Memos", len(memos), 0)
    for memo in memos:
        state = "" if memo["state"] == "current" else paint(f" [{memo['state']}]", "yellow")
        content = memo["content"].replace("\n", "\n    ")
        say(f"  {paint(memo['category'], 'blue')} {memo['timestamp'][:10]}{state}: {content}")
    if facts:
        heading("Known facts", len(facts), 0)
    for fact in facts:
        say(f"  {paint(fact['type'], 'blue')}: {fact['text']}")


def say_commit(row: Answer) -> None:
    about = "; ".join(filter(None, (row["author"], row.get("change"))))
    say(f"{row['date']}  {paint(row['commit'], 'yellow')}  {row['subject']}  {paint(about, 'dim')}")
    if reasons := row.get("reasons"):
        say(f"    {reasons}")
