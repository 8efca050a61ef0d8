"""`memo`, `recall` and `timeline`."""

import sys
from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from codecairn.base.wording import counted
from codecairn.cli.asking import Answer, answer, local_session, present
from codecairn.cli.code_output import heading, say_commit
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import note, paint, place, say

_FIELDS = ("category", "entity", "act", "path")
_STATE_STYLES = {"current": "green", "changed": "yellow", "gone": "red"}


def add_commands(commands: Commands) -> None:
    memo = commands.group("memo", "Add, revise, export and import memos")

    parser = memo.add("add", "Record a memo", _add, question=True)
    parser.add_argument("text", nargs="*", help="what to remember, or - for standard input")
    _add_fields(parser)
    parser.add_argument(
        "--lang", choices=("zh", "en"), help="of the stock labels (default: the memo's own)"
    )

    summary = "Correct, confirm, supersede, retract or erase"
    parser = memo.add("revise", summary, _revise, question=True)
    parser.add_argument("id")
    parser.add_argument(
        "action", choices=("correct", "confirm", "supersede", "retract", "erase", "history")
    )
    _add_fields(parser)
    parser.add_argument("--reason", help="kept in the history")

    parser = memo.add("export", "Write the memory as JSON Lines", _export)
    parser.add_argument("file", nargs="?", help="merged into if it exists (default: print)")
    parser.add_argument("--out", metavar="FILE", help="the same as FILE")

    summary = "Read exports, MPM-Coding's files or a persona library"
    parser = memo.add("import", summary, _import, question=True)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or -")

    memo.add("restore", "Bring in the backup of an earlier clone", _restore, question=True)

    parser = commands.add("recall", "Search memos and known facts", _recall, question=True)
    parser.add_argument("keywords", nargs="*", help="none lists the newest")
    parser.add_argument("--section", choices=("memos", "commits"), help="show only this list")
    parser.add_argument("--category")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--offset", type=int)

    summary = "Write project_timeline.html and open it"
    parser = commands.add("timeline", summary, _timeline, question=True)
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")


def _add_fields(parser: ArgumentParser) -> None:
    parser.add_argument("--content", help="the memo's text")
    parser.add_argument("--category", help="change, development, decision, refactor, pitfall, …")
    parser.add_argument("--entity", metavar="NAME", help="the function or class that it is about")
    parser.add_argument("--act", help="what was done, in a few words")
    parser.add_argument("--path", help="the file that it is about, relative to the root")


def _add(args: Namespace) -> None:
    text = _piped().strip() if args.text == ["-"] else " ".join(args.text)
    item = {name: getattr(args, name) for name in _FIELDS}
    item["content"] = "\n".join(filter(None, (text, args.content)))
    answer(args, "memo", {"items": [item], "lang": args.lang}, _show_stored)


def _revise(args: Namespace) -> None:
    fields = {name: getattr(args, name) for name in (*_FIELDS, "content", "reason", "action")}
    answer(args, "revise_memo", {"memo_id": args.id, **fields}, _show_revised)


def _export(args: Namespace) -> None:
    target = args.out or args.file or "-"
    with local_session(args) as session:
        if target == "-":
            sys.stdout.write(session.workspace().memory.transfer.exported())
        else:
            added = session.workspace().memory.transfer.export_to(Path(target).expanduser())
            say(f"Added {counted(added, 'line')} to {target}.")


def _import(args: Namespace) -> None:
    paths = [Path(path).expanduser() for path in args.paths if path != "-"]
    piped = _piped() if "-" in args.paths else ""
    with local_session(args) as session:
        _present_imported(
            args, session.workspace().memory.transfer.import_from(paths, piped, session.progress)
        )


def _restore(args: Namespace) -> None:
    with local_session(args) as session:
        _present_imported(args, session.workspace().memory.transfer.restore(session.progress))


def _recall(args: Namespace) -> None:
    options = {name: getattr(args, name) for name in ("category", "limit", "offset", "section")}
    answer(args, "system_recall", {"keywords": " ".join(args.keywords), **options}, _show_recalled)


def _timeline(args: Namespace) -> None:
    # The server may have no screen, so the browser is opened from here.
    result = answer(args, "open_timeline", {"open_browser": False}, lambda r: say(r["file"]))
    if not (args.no_open or args.json):
        from codecairn.memory.timeline import show

        if not show(Path(result["file"])):
            note("No browser could be opened here; open that file in one.")


def _piped() -> str:
    from codecairn.files.text import source_text

    return source_text(sys.stdin.buffer.read())


def _present_imported(args: Namespace, result: object) -> None:
    from msgspec import to_builtins

    present(args, to_builtins(result), _show_imported)


def _show_imported(result: Answer) -> None:
    nouns = ("memo", "revision", "fact", "known_fact", "persona")
    counts = [counted(result[f"{n}s"], n.replace("_", " ")) for n in nouns if result.get(f"{n}s")]
    say(f"Imported {', '.join(counts)}." if counts else "Nothing new to import.")


def _show_stored(result: Answer) -> None:
    for row in result.get("anchors", ()):
        where = "not attached to code"
        if row["to"] != "nothing":
            where = f"on {row['symbol']} {place(row)}" if "symbol" in row else f"on {row['file']}"
        say(f"{row['id']}  {where}" + (f" ({row['remark']})" if "remark" in row else ""))


def _show_revised(result: Answer) -> None:
    if result["memo"].get("status") == "erased":
        say(f"{result['memo']['id']} is erased.")
        return
    _show_memo(result["memo"])
    for row in result.get("history", ()):
        parts = (_local(row["timestamp"]), row["action"], row.get("author"), row.get("reason"))
        say(paint("  " + "  ".join(filter(None, parts)), "dim"))
        for field, text in row.get("was", {}).items():
            say(paint(f"    {field} was: {text}", "dim"))


def _show_recalled(result: Answer) -> None:
    for fact in result["known_facts"]:
        candidate = paint(" (candidate)", "yellow") if fact["status"] == "candidate" else ""
        scope = paint(fact["scope"], "dim")
        say(f"{paint(fact['type'], 'bold')}{candidate}  {fact['text']}  {scope}")
    for at, row in enumerate(result["memos"]):
        if at or result["known_facts"]:
            say()
        _show_memo(row)
    if commits := result.get("commits"):
        heading("Commits", len(commits), result["total_commits"])
        for row in commits:
            say_commit(row)
    elif not (result["memos"] or result["known_facts"]):
        say("No memo or known fact matches.")


def _show_memo(row: Answer) -> None:
    state = paint(row.get("status", row["state"]), _STATE_STYLES.get(row["state"], "dim"))
    title = f"{paint(row['category'], 'bold')}  {row['symbol'] or row['entity']}: {row['act']}"
    say(f"{title}  [{state}]")
    for line in row["content"].split("\n"):
        say(f"  {line}")
    where = place(row) if "line" in row else row.get("file", row["path"])
    stamp = paint(f"{_local(row['timestamp'])}  {row['id']}", "dim")
    say(f"  {stamp}" if where == "-" else f"  {where}  {stamp}")


def _local(timestamp: str) -> str:
    return datetime.fromisoformat(timestamp).astimezone().strftime("%Y-%m-%d %H:%M %z")
