"""`map`."""

from argparse import Namespace

from codecairn.base.wording import counted
from codecairn.cli.asking import Answer, answer
from codecairn.cli.code_output import add_paging, heading, paging
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, place, say, say_table


def add_commands(commands: Commands) -> None:
    parser = commands.add("map", "Give an overview of the project", _map, question=True)
    parser.add_argument("path", nargs="?", help="the same as --scope")
    parser.add_argument("--scope", metavar="PATH", help="a folder or file, relative to the root")
    parser.add_argument(
        "--level", choices=("symbols", "structure"), help="packages and definitions, or folders"
    )
    parser.add_argument(
        "--section", choices=("symbols", "packages", "entry_points"), help="show only this list"
    )
    add_paging(parser)


def _map(args: Namespace) -> None:
    arguments = {"level": args.level, "scope": args.scope or args.path, "section": args.section}
    answer(args, "project_map", arguments | paging(args), _say_map)


def _say_map(result: Answer) -> None:
    if result["level"] == "structure":
        _say_folders(result.get("folders", []))
        return
    title = paint(result.get("scope", "Project"), "bold")
    definitions = counted(result.get("total_symbols", 0), "definition")
    say(f"{title}: {counted(result['total_files'], 'file')}, {definitions}")
    if stack := result.get("stack"):
        languages = (f"{name} ({count:,})" for name, count in stack["languages"].items())
        say("Stack: " + ", ".join([*languages, *stack.get("frameworks", ())]))
    if rows := result.get("entry_points"):
        heading("Entry points", len(rows), result["total_entry_points"])
        say_table(((row["name"], row.get("handler", ""), place(row)) for row in rows), "  ")
    if rows := result.get("packages"):
        heading("Packages", len(rows), result["total_packages"])
        for row in rows:
            say(f"  {paint(row['path'], 'cyan')}  {row['about']}")
            if "depends_on" in row:
                say(paint(f"      uses {', '.join(row['depends_on'])}", "dim"))
    if rows := result.get("symbols"):
        heading("Central definitions", len(rows), 0)
        say_table(((place(row), row.get("signature") or row["name"]) for row in rows), "  ")


def _say_folders(rows: list[Answer]) -> None:
    """Each folder is indented under the nearest one shown above it."""
    table = []
    above: list[str] = []
    for row in sorted(rows, key=lambda row: (row["path"] != ".", row["path"].split("/"))):
        prefix = "" if row["path"] == "." else f"{row['path']}/"
        while above and not prefix.startswith(above[-1]):
            above.pop()
        name = "  " * len(above) + (prefix.removeprefix(above[-1] if above else "") or "./")
        above.append(prefix)
        files = f"{row['files']:>7,} {'file' if row['files'] == 1 else 'files'}"
        sizes = files, f"{_size(row['bytes']):>8}"
        table.append((paint(name, "cyan"), *sizes, row["role"], row.get("language", "")))
    say_table(table)


def _size(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{max(count / 1e3, 1):.0f} kB"
