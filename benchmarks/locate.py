"""How high `task_context` ranks the code that a task's real fix changed.

    scripts/bench locate TASKS.json [--bm25] [--only CORPUS]

TASKS.json has `tasks`, each with its `corpus` (named in locate.json, or a folder), `kind`, `text`,
the `files` that its fix changed, and the `functions` as `file`, `start` and `end`.

A task counts at k if all that its fix changed is among the first k, or if the first k are all
right. Files count once each, in order of first appearance; for functions, every row takes a place.
Tasks that change no existing function are left out of the function figures.
"""

import ast
import json
import re
import sqlite3
import statistics
import tempfile
import time
import warnings
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpora import corpus
from benchmarks.serving import serving

Task = dict[str, Any]
MANIFEST = Path(__file__).with_suffix(".json")
DEPTH = 50
CUTS = (("files", 1), ("files", 5), ("files", 10), ("functions", 5), ("functions", 10))
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
OPENING = re.compile(r"(\s*)(?:func |(?:pub(?:\(\w+\))? |const |async |unsafe )*fn )")


class Outcome(NamedTuple):
    task: Task
    #: The path and line of each match, best first.
    rows: list[tuple[str, int]]
    #: Of the default answer.
    characters: int = 0
    seconds: float = 0


def main() -> None:
    parser = ArgumentParser(prog="scripts/bench locate", description=__doc__.split("\n")[0])
    parser.add_argument("tasks", type=Path, metavar="TASKS.json")
    parser.add_argument("--bm25", action="store_true", help="score plain BM25 instead")
    parser.add_argument("--only", action="append", metavar="CORPUS", help="may be repeated")
    args = parser.parse_args()
    tasks = json.loads(args.tasks.read_text("utf-8"))["tasks"]
    outcomes: list[Outcome] = []
    for name in args.only or dict.fromkeys(task["corpus"] for task in tasks):
        own = [task for task in tasks if task["corpus"] == name]
        found = list((by_bm25 if args.bm25 else by_codecairn)(corpus(name, MANIFEST), own))
        report(name, found)
        outcomes += found
    for kind in dict.fromkeys(outcome.task["kind"] for outcome in outcomes):
        report(f"every {kind}", [each for each in outcomes if each.task["kind"] == kind])
    # The ranking was fitted on the issues at even places in the file.
    for title, half in (("even", tasks[::2]), ("odd", tasks[1::2])):
        issues = [each for each in outcomes if each.task in half and each.task["kind"] == "issue"]
        report(f"{title} issues", issues)


def by_codecairn(root: Path, tasks: Sequence[Task]) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory() as home, serving(root, Path(home)) as server:
        server.call("index_status", wait=True)
        for task in tasks:
            began = time.monotonic()
            answer = server.call("task_context", task=task["text"])
            seconds = time.monotonic() - began
            rows = server.call("task_context", task=task["text"], limit=DEPTH)["matches"]
            size = len(json.dumps(answer, ensure_ascii=False, separators=(",", ":")))
            yield Outcome(task, [(row["file"], row["line"]) for row in rows], size, seconds)


def by_bm25(root: Path, tasks: Sequence[Task]) -> Iterator[Outcome]:
    """Over Python, Go or Rust functions with their paths, tests included and identifiers split."""
    suffix = Path(tasks[0]["files"][0]).suffix
    with closing(sqlite3.connect(":memory:")) as db:
        columns = "body, path UNINDEXED, line UNINDEXED, tokenize=porter"
        db.execute(f"CREATE VIRTUAL TABLE functions USING fts5({columns})")
        for path in sorted(filter(Path.is_file, root.rglob(f"*{suffix}"))):
            name, source = path.relative_to(root).as_posix(), path.read_text("utf-8", "replace")
            lines = source.split("\n")
            for title, first, last in functions(path, source):
                body = " ".join(words(" ".join([name, title, *lines[first - 1 : last]])))
                db.execute("INSERT INTO functions VALUES (?, ?, ?)", (body, name, first))
        best = "SELECT path, line FROM functions WHERE functions MATCH ? ORDER BY rank LIMIT ?"
        for task in tasks:
            query = " OR ".join(f'"{word}"' for word in sorted(set(words(task["text"])))) or '""'
            yield Outcome(task, db.execute(best, (query, DEPTH)).fetchall())


def report(title: str, outcomes: Sequence[Outcome]) -> None:
    cells = []
    for level, cut in CUTS:
        if judged := [is_found(each, level, cut) for each in outcomes if each.task[level]]:
            cells.append(
                f"{level}@{cut} {sum(judged)}/{len(judged)} ({statistics.mean(judged):.0%})"
            )
    if seconds := sorted(each.seconds for each in outcomes if each.seconds):
        cells.append(f"p95 {1000 * seconds[int(0.95 * len(seconds))]:.0f} ms")
        cells.append(f"at most {max(each.characters for each in outcomes):,} characters")
    print(f"{title:14}", "  ".join(cells), flush=True)


def is_found(outcome: Outcome, level: str, cut: int) -> bool:
    """A class's row stands for its constructor, as in LocAgent's scoring."""
    wanted = outcome.task[level]
    if level == "files":
        files = list(dict.fromkeys(path for path, _ in outcome.rows))[:cut]
        found = sum(path in files for path in wanted)
    else:
        found = sum(
            any(
                path == item["file"]
                and (item["start"] <= line <= item["end"] or line == item.get("class_line"))
                for path, line in outcome.rows[:cut]
            )
            for item in wanted
        )
    return found >= min(cut, len(wanted))


def words(text: str) -> list[str]:
    return [word.lower() for word in WORD.findall(text) if len(word) > 1]


def python_functions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, int, int]]:
    """Yield (name, first line, last line) for functions and methods, but not those inside them."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + child.name, child.lineno, child.end_lineno or child.lineno
        elif isinstance(child, ast.ClassDef):
            yield from python_functions(child, f"{prefix}{child.name}.")
        elif isinstance(child, ast.stmt | ast.ExceptHandler):
            yield from python_functions(child, prefix)


def braced_functions(lines: list[str]) -> Iterator[tuple[str, int, int]]:
    """The same for formatted Go and Rust, where a function ends at a brace as indented as it."""
    start, closer = 0, ""
    for number, line in enumerate(lines, 1):
        if not start and (opening := OPENING.match(line)):
            start, closer = number, opening[1] + "}"
        if start and (line == closer or (start == number and line.endswith(("}", ";")))):
            yield "", start, number
            start = 0


def functions(path: Path, source: str) -> list[tuple[str, int, int]]:
    if path.suffix != ".py":
        return list(braced_functions(source.split("\n")))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return list(python_functions(ast.parse(source)))
        except (SyntaxError, ValueError):
            return []


if __name__ == "__main__":
    main()
