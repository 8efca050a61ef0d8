"""`context`."""

import sys
from argparse import Namespace

from codecairn.cli.asking import Answer, answer
from codecairn.cli.code_output import add_paging, heading, named, paging, say_memos
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, place, say


def add_commands(commands: Commands) -> None:
    parser = commands.add("context", "Find the code that a task is about", _context, question=True)
    parser.add_argument(
        "task", nargs="+", help="a sentence, an issue or a stack trace; - reads standard input"
    )
    add_paging(parser)


def _context(args: Namespace) -> None:
    task = " ".join(args.task)
    if task == "-":
        from codecairn.files.text import source_text

        task = source_text(sys.stdin.buffer.read())
    answer(args, "task_context", {"task": task} | paging(args), _say_context)


def _say_context(result: Answer) -> None:
    for row in result["matches"]:
        say(f"{named(row)}  {place(row)}  {paint(row['why'], 'dim')}")
        for detail in filter(None, (row.get("signature"), row.get("doc"))):
            say(f"    {paint(detail, 'dim')}")
        for line in row.get("key_lines", ()):
            say(f"    {line}")
    if tests := result.get("tests"):
        heading("Tests", len(tests), 0)
        for test in tests:
            say(f"  {place(test)}  {test['name']}  {paint(test['reason'], 'dim')}")
    say_memos(result)
