"""Breaks functions of flask one at a time, and compares the tests chosen with those that fail."""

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
from pathlib import Path

from benchmarks.corpora import CACHE, CODECAIRN, corpus

NEEDED = (
    "pytest==8.4.2 werkzeug==3.1.3 jinja2==3.1.4 itsdangerous==2.2.0 click==8.1.7 blinker==1.9.0"
)
OPTIONAL = "asgiref==3.8.1 python-dotenv==1.0.1"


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
    """The tests that fail, or None if the suite cannot even be loaded."""
    environment = {**os.environ, "PYTHONPATH": str(root / "src"), "PYTHONDONTWRITEBYTECODE": "1"}
    options = ["-q", "--tb=no", "-p", "no:cacheprovider", "--continue-on-collection-errors"]
    command = [python, "-m", "pytest", *options]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    found = set(re.findall(r"^(?:FAILED|ERROR) (\S+)", done.stdout, re.MULTILINE))
    return found if done.returncode in (0, 1) else None


def functions(root: Path) -> list[tuple[Path, ast.FunctionDef]]:
    return [
        (path, node)
        for path in sorted(root.glob("src/**/*.py"))
        for node in ast.walk(ast.parse(path.read_text()))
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
    parser.add_argument("--count", type=int, default=20, help="of edits that fail some test")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    python = suite_python()
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(corpus("flask"), Path(scratch, "flask"))
        git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
        for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "corpus"]):
            subprocess.run([*git, *step], cwd=root, check=True)
        every = {path.relative_to(root).as_posix() for path in root.glob("tests/test_*.py")}
        already = failures(root, python) or set()
        candidates = functions(root)
        random.Random(args.seed).shuffle(candidates)
        rows: list[tuple[set[str], set[str]]] = []
        while len(rows) < args.count:
            path, function = candidates.pop()
            text = path.read_text()
            path.write_text(broken(text, function))
            failed, selected = failures(root, python), chosen(root) & every
            path.write_text(text)
            files = every if failed is None else {t.partition("::")[0] for t in failed - already}
            if files:
                rows.append((files, selected))
                counts = f"{len(files):2} fail, {len(files & selected):2} of them among"
                print(f"{counts} {len(selected):2} chosen  {path.name}:{function.name}")
    found, failing = sum(len(f & s) for f, s in rows), sum(len(f) for f, _ in rows)
    print(f"\nChosen: {found} of the {failing} failing test files ({found / failing:.1%}).")
    print(f"The median edit selects {statistics.median(len(s) for _, s in rows)} of {len(every)}.")


if __name__ == "__main__":
    main()
