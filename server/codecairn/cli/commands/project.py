"""`index`, `status` and `stop`."""

import os
from argparse import Namespace

from codecairn.base.wording import counted
from codecairn.cli.asking import Answer, asking, present
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, say, say_table
from codecairn.daemon import places
from codecairn.daemon.link import dial, stop_server, unresponsive

_STATES = {"idle": "not started", "running": "indexing", "success": "ready", "failed": "failed"}


def add_commands(commands: Commands) -> None:
    index = commands.add("index", "Bring the saved index up to date", _index, question=True)
    index.add_argument("--full", action="store_true", help="rebuild it from nothing")
    status = commands.add("status", "Report on the index and the server", _status, question=True)
    status.add_argument("path", nargs="?", help="say why this path is or is not indexed")
    status.add_argument("--section", choices=("skipped", "partial"), help="the list to page")
    status.add_argument("--limit", type=int, help="files to show in each list (default: 10)")
    status.add_argument("--offset", type=int, help="files to pass over")
    commands.add("stop", "End the shared server", _stop)


def _index(args: Namespace) -> None:
    with asking(args) as ask:
        if args.full:
            ask("initialize_project", {"force_full_index": True, "skip_rules": True})
        present(args, ask("index_status", {"wait": True}), _show_indexed)


def _status(args: Namespace) -> int:
    # A path that exists from here is meant from here; any other, from the root.
    path = os.path.abspath(args.path) if args.path and os.path.lexists(args.path) else args.path
    if args.root and args.path and os.path.lexists(os.path.join(args.root, args.path)):
        path = args.path
    paging = {"section": args.section, "limit": args.limit, "offset": args.offset}
    with asking(args) as ask:
        result = ask("index_status", paging)
        # With no server there is no live index to report on until this process has loaded one.
        if (idle := result["index_status"]["status"] == "idle") or path:
            result = ask("index_status", {**paging, "path": path, "wait": idle})
    if path and not args.json:
        say(f"{args.path}: {result['explanation']}")
    else:
        present(args, result, _show_status)
    return 1 if result["index_status"]["status"] == "failed" else 0


def _stop(args: Namespace) -> None:
    if link := dial():
        stop_server(link)
        say(f"Stopped the server (process {link.pid}).")
    elif (address := places.read_address()) and places.server_is_alive():
        raise unresponsive(address.pid)
    else:
        say("No server is running.")


def _show_indexed(result: Answer) -> None:
    say(f"{result['project_root']}: {_totals(result)}")
    skipped, partial = result.get("total_skipped", 0), result.get("total_partial", 0)
    if skipped or partial:
        say(f"{skipped:,} skipped and {partial:,} partly parsed; `codecairn status` lists them.")


def _show_status(result: Answer) -> None:
    run, beat = result["index_status"], result["heartbeat"]
    detail = run.get("error") or _totals(result)
    if run["status"] == "running":
        detail = f"{run.get('phase', '')} {beat['processed']:,}/{beat['total']:,}"
    facts = {
        "Project": result["project_root"],
        "Index": f"{_STATES[run['status']]}: {detail}",
        "On disk": f"{sum(result['db_file_sizes'].values()) / 1e6:.1f} MB",
        "Watching": result.get("watching"),
        "Server": _server(),
        "Editors": ", ".join(result["editors"]),
        "Agents": ", ".join(result.get("agents", ())),
        "Unsaved": ", ".join(result.get("unsaved_files", ())),
    }
    say_table((paint(label, "bold"), value) for label, value in facts.items() if value)
    if sources := result.get("knowledge_sources"):
        say(paint("\nKnowledge sources", "bold"))
        say_table(((row["source"], row["state"], row.get("problem", "")) for row in sources), "  ")
    for section, title in (("skipped", "Skipped"), ("partial", "Partly parsed")):
        if rows := result.get(section):
            say(paint(f"\n{title} ({len(rows)} of {result[f'total_{section}']:,})", "bold"))
            say_table(((paint(row["file"], "cyan"), row["reason"]) for row in rows), "  ")


def _totals(result: Answer) -> str:
    files, symbols = result["index_status"]["total_files"], result["symbols"]
    return f"{counted(files, 'file')}, {counted(symbols, 'symbol')}"


def _server() -> str:
    link = dial()
    if link is None:
        return "not running"
    link.close()
    return f"version {link.version}, process {link.pid}"
