"""Breaks a project's functions one by one, and compares the tests chosen with those that fail."""

import argparse
import ast
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import CACHE, CODECAIRN, corpus

NEEDED = (
    "pytest==8.4.2 werkzeug==3.1.3 jinja2==3.1.4 itsdangerous==2.2.0 click==8.1.7 blinker==1.9.0"
)
OPTIONAL = "asgiref==3.8.1 python-dotenv==1.0.1"
PATIENCE = 300


class Outcome(NamedTuple):
    failing: set[str]
    chosen: set[str]


class Trial:
    def __init__(self, root: Path, python: Path) -> None:
        self._root, self._python = root, python
        self.every = {path.relative_to(root).as_posix() for path in root.glob("tests/test_*.py")}
        already = failures(root, python)
        if already is None:
            sys.exit("The suite does not run even without an edit. It may need other packages.")
        self._already = already

    def run(self, path: Path, function: ast.FunctionDef) -> Outcome:
        text = path.read_text("utf-8")
        path.write_text(broken(text, function), "utf-8")
        failed, selected = failures(self._root, self._python), chosen(self._root) & self.every
        path.write_text(text, "utf-8")
        files = self.every
        if failed is not None:
            files = {test.partition("::")[0] for test in failed - self._already}
        counts = f"{len(files):2} fail, {len(files & selected):2} of them among {len(selected):2}"
        print(f"{counts} chosen  {path.name}:{function.name}", flush=True)
        return Outcome(files, selected)


def committed_copy(source: Path, root: Path) -> Path:
    shutil.copytree(source, root, ignore=shutil.ignore_patterns(".git"))
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "corpus"]):
        subprocess.run([*git, *step], cwd=root, check=True)
    return root


def suite_python() -> Path:
    folder = CACHE / "flask-suite"
    python = folder / "bin" / "python"
    if not python.exists():
        base = getattr(sys, "_base_executable", sys.executable)
        subprocess.run([base, "-m", "venv", folder], check=True)
        packages = f"{NEEDED} {OPTIONAL}".split()
        subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
    return python


def failures(root: Path, python: Path) -> set[str] | None:
    """The tests that fail, or None if the suite cannot even be loaded, or hangs."""
    environment = {**os.environ, "PYTHONPATH": str(root / "src"), "PYTHONDONTWRITEBYTECODE": "1"}
    options = ["-q", "--tb=no", "-p", "no:cacheprovider", "--continue-on-collection-errors"]
    command = [python, "-m", "pytest", *options]
    try:
        done = subprocess.run(
            command, cwd=root, env=environment, capture_output=True, text=True, timeout=PATIENCE
        )
    except subprocess.TimeoutExpired:
        return None
    found = set(re.findall(r"^(?:FAILED|ERROR) (\S+)", done.stdout, re.MULTILINE))
    return found if done.returncode in (0, 1) else None


def functions(root: Path) -> list[tuple[Path, ast.FunctionDef]]:
    return [
        (path, node)
        for path in sorted(root.glob("src/**/*.py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.FunctionDef) and node.body[0].lineno > node.lineno
    ]


def broken(text: str, function: ast.FunctionDef) -> str:
    first = function.body[0]
    row = min(node.lineno for node in (first, *getattr(first, "decorator_list", ()))) - 1
    lines = text.split("\n")
    lines.insert(row, " " * first.col_offset + "raise RuntimeError('broken')")
    return "\n".join(lines)


def chosen(root: Path) -> set[str]:
    command = [*CODECAIRN, "diff", "--json", "--section", "test_files", "--limit", "100"]
    environment = {**os.environ, "CODECAIRN_HOME": str(root.with_name("home"))}
    output = subprocess.check_output(command, cwd=root, env=environment)
    return set(json.loads(output).get("test_files", ()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench selection", description=__doc__)
    parser.add_argument(
        "project",
        nargs="?",
        default="flask",
        help="flask, or a folder with src/ and tests/ that needs no more packages than flask does",
    )
    parser.add_argument("--count", type=int, default=20, help="of edits that fail some test")
    parser.add_argument("--seed", type=int, nargs="+", default=[0], help="one draw for each")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = committed_copy(corpus(args.project), Path(scratch, "project"))
        trial = Trial(root, suite_python())
        for seed in args.seed:
            candidates = functions(root)
            random.Random(seed).shuffle(candidates)
            outcomes = (trial.run(path, function) for path, function in candidates)
            rows = list(islice((o for o in outcomes if o.failing), args.count))
            found = sum(len(row.failing & row.chosen) for row in rows)
            failing = sum(len(row.failing) for row in rows)
            median = statistics.median(len(row.chosen) for row in rows)
            print(f"Seed {seed}: {found} of {failing} failing test files ({found / failing:.1%}).")
            print(f"The median edit selects {median} of {len(trial.every)}.\n", flush=True)


if __name__ == "__main__":
    main()
