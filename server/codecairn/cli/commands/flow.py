"""`codecairn flow`."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from codecairn.cli.asking import Answer, answer
from codecairn.cli.code_output import SYMBOL_HELP, heading, say_memos, sureness
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, place, say, say_table

_PLAIN_IN_MERMAID = " ./-,"


def add_commands(commands: Commands) -> None:
    parser = commands.add("flow", "Show the order in which to read code", _flow, question=True)
    parser.add_argument("symbol", help=f'{SYMBOL_HELP}; a file; a route such as "POST /orders"')
    parser.add_argument("--to", metavar="SYMBOL", help="show the paths to this symbol")
    parser.add_argument("--scope", help="look for the names under this folder or file")
    parser.add_argument("--direction", choices=["forward", "backward", "both"])
    parser.add_argument(
        "--mode",
        dest="detail",
        choices=["brief", "standard", "deep"],
        help="standard and deep add side effects",
    )
    parser.add_argument("--max-nodes", type=int, metavar="N", help="at most 120; 40 by default")
    parser.add_argument("--mermaid", action="store_true", help="print a Mermaid flowchart")


def _flow(args: Namespace) -> None:
    names = ("to", "scope", "direction", "max_nodes")
    arguments = {"symbol_name": args.symbol, "mode": args.detail}
    arguments |= {name: getattr(args, name) for name in names}
    backward = args.direction == "backward" and not args.to
    show = _show_mermaid if args.mermaid else _show_tree
    answer(args, "flow_trace", arguments, lambda result: show(result, backward=backward))


def _show_tree(result: Answer, *, backward: bool) -> None:
    _say_tree(result["steps"], backward=backward)
    if callers := result.get("callers"):
        heading("Called from", len(callers), 0)
        _say_tree(callers, backward=True)
    if entries := result.get("entry_points"):
        heading("Entry points", len(entries), result.get("total_entry_points", 0))
        say_table(
            ([paint(e["name"], "bold"), e.get("handler", ""), place(e)] for e in entries), "  "
        )
    if effects := result.get("side_effects"):
        heading("Side effects", len(effects), result.get("total_side_effects", 0))
        say_table(([paint(e["effect"], "yellow"), place(e), e["text"]] for e in effects), "  ")
    if ends := result.get("trail_ends"):
        heading("The trail ends at", len(ends), 0)
        for end in ends:
            guess = paint(f"  may call {end['may_call']}", "yellow") if "may_call" in end else ""
            say(f"  {place(end)}  {end['text']}{guess}")
    say_memos(result)


def _say_tree(rows: Sequence[Answer], *, backward: bool) -> None:
    """A caller is shown at its call, and a callee at its definition."""
    for row, branch in zip(rows, _branches([row["depth"] for row in rows]), strict=True):
        at = row | {"line": row.get("call_line", row["line"])} if backward else row
        folded = paint(f"+{row['folded']}", "dim") if "folded" in row else ""
        remark = row.get("text") or row.get("doc")
        parts = (paint(row["name"], "bold"), place(at), sureness(row), folded)
        say(branch + "  ".join(filter(None, (*parts, remark and paint(remark, "dim")))))


def _branches(depths: Sequence[int]) -> list[str]:
    drawn, continuing = [], set[int]()
    for depth in reversed(depths):
        trunk = "".join("│  " if level in continuing else "   " for level in range(1, depth))
        drawn.append(trunk + ("├─ " if depth in continuing else "└─ ") if depth else "")
        continuing = {level for level in continuing if level < depth} | {depth}
    return drawn[::-1]


def _show_mermaid(result: Answer, *, backward: bool) -> None:
    ids: dict[tuple[str, str, int], str] = {}
    say("flowchart TD")

    def node(row: Answer) -> str:
        if (key := (row["name"], row["file"], row["line"])) not in ids:
            ids[key] = f"n{len(ids)}"
            say(f'  {ids[key]}["{_text(row["name"])}<br/>{_text(row["file"])}:{row["line"]}"]')
        return ids[key]

    steps, arrows = result["steps"], dict[str, None]()
    for rows, upward in ((steps, backward), ([*steps[:1], *result.get("callers", ())], True)):
        for parent, row in _with_parents(rows):
            here = node(row)
            if parent is not None:
                source, target = (here, node(parent)) if upward else (node(parent), here)
                label = row.get("use") or row.get("via", "")
                arrow = f'-. "{label}" .->' if "confidence" in row and label else "-->"
                arrows[f"  {source} {arrow} {target}"] = None
    for number, effect in enumerate(result.get("side_effects", ())):
        arrows[f'  e{number}[("{effect["effect"]}<br/>{_text(effect["text"])}")]'] = None
        owners = (ids[key] for key in ids if key[:2] == (effect["name"], effect["file"]))
        owner = next(owners, "")
        arrows[f"  {owner} --> e{number}" if owner else f"  n0 -.-> e{number}"] = None
    for line in arrows:
        say(line)


def _with_parents(rows: Sequence[Answer]) -> Iterator[tuple[Answer | None, Answer]]:
    last: dict[int, Answer] = {}
    for row in rows:
        last[row["depth"]] = row
        yield last.get(row["depth"] - 1), row


def _text(text: str) -> str:
    """As entity codes, nothing can end a label or be read as HTML, Markdown or a directive."""
    return "".join(c if c.isalnum() or c in _PLAIN_IN_MERMAID else f"#{ord(c)};" for c in text)
