"""Shows how this checkout's calls, symbols, routes and knowledge differ from a commit's.

Each side indexes a copy of each corpus from nothing. The commit's side is kept, so that a second
comparison with it costs half. The exit status is 1 if anything differs.
"""

import argparse
import hashlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks.corpora import CACHE, CHECKOUT, CODECAIRN, corpus, keyed_corpora

Run = Callable[..., str]


def _routes(run: Run, scratch: Path) -> list[str]:
    rows: list[str] = []
    while True:
        window = ("--limit", "100", "--offset", str(len(rows)))
        page = json.loads(run("map", "--section", "entry_points", *window, "--json"))
        rows += (json.dumps(row, sort_keys=True) for row in page.get("entry_points", ()))
        if not page.get("next_offset"):
            return rows


def _knowledge(run: Run, scratch: Path) -> list[str]:
    run("kb", "build", "--out", str(scratch / "knowledge.db"))
    with closing(sqlite3.connect(scratch / "knowledge.db")) as database:
        rows = [
            *database.execute("SELECT source_files, category, summary, detail FROM facts"),
            *database.execute("SELECT from_component, relation, to_component FROM dependencies"),
            *database.execute("SELECT ecosystem, name FROM codecairn_packages"),
            *database.execute("SELECT ecosystem, name, manifest FROM codecairn_requirements"),
        ]
    return [" | ".join(row).replace("\n", " ") for row in rows]


OUTPUTS: dict[str, Callable[[Run, Path], list[str]]] = {
    "calls": lambda run, scratch: run("export", "calls").splitlines(),
    "symbols": lambda run, scratch: run("export", "symbols").splitlines(),
    "routes": _routes,
    "knowledge": _knowledge,
}


def outputs_of(program: list[str], source: Path, kinds: list[str]) -> dict[str, list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        # A copy, so that no ignore rule of a folder above the corpus applies.
        root = Path(scratch, "project")
        shutil.copytree(source, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        environment = {**os.environ, "CODECAIRN_HOME": str(Path(scratch, "home"))}

        def run(*arguments: str) -> str:
            command = [*program, *arguments, "--root", str(root)]
            return subprocess.check_output(command, env=environment, encoding="utf-8")

        return {kind: OUTPUTS[kind](run, Path(scratch)) for kind in kinds}


def outputs_at(commit: str, source: Path) -> dict[str, list[str]]:
    folder = CACHE / "compare" / commit
    kept = folder / f"{source.name}-{hashlib.sha256(bytes(source.resolve())).hexdigest()[:8]}.json"
    if not kept.exists():
        checkout = folder / "checkout"
        if not checkout.exists():
            subprocess.run(["git", "clone", "-qn", CHECKOUT, checkout], check=True)
            subprocess.run(["git", "-C", checkout, "checkout", "-q", commit], check=True)
        program = [sys.executable, str(checkout / "scripts" / "codecairn")]
        kept.write_text(json.dumps(outputs_of(program, source, list(OUTPUTS))))
    return json.loads(kept.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/compare", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="CORPUS", help="a pinned corpus or a path; default: all keyed"
    )
    parser.add_argument("--base", default="HEAD", metavar="COMMIT", help="default: HEAD")
    parser.add_argument("--only", choices=OUTPUTS, action="append", help="may be repeated")
    parser.add_argument("--show", type=int, default=20, metavar="N", help="rows of each kind")
    args = parser.parse_args()
    resolve = ["git", "-C", CHECKOUT, "rev-parse", "--verify", f"{args.base}^{{commit}}"]
    commit = subprocess.check_output(resolve, text=True).strip()
    differs = False
    for name in args.names or keyed_corpora():
        source = corpus(name)
        before = outputs_at(commit, source)
        for kind, rows in outputs_of(CODECAIRN, source, args.only or list(OUTPUTS)).items():
            old, new = Counter(before[kind]), Counter(rows)
            lost, gained = old - new, new - old
            print(f"{name} {kind}: {len(rows):,} rows, -{lost.total()} +{gained.total()}")
            changes = sorted([*((row, "-") for row in lost), *((row, "+") for row in gained)])
            for row, sign in changes[: args.show]:
                print(f"  {sign} {row}")
            differs |= bool(changes)
    sys.exit(differs)


if __name__ == "__main__":
    main()
