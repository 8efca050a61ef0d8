"""How often the knowledge base answers another team's question: `scripts/bench answers`.

Builds each application's knowledge file, then asks the questions of `answers.toml` from outside
it. A question is answered if one of the first five facts has all that it expects.
"""

import argparse
import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.corpora import CACHE, CODECAIRN
from benchmarks.serving import serving

FIRST = 5


def main() -> int:
    applications = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(applications))
    parser.add_argument("--clones", type=Path, default=CACHE, help="a folder of clones, by name")
    parser.add_argument("--misses", action="store_true", help="show what they gave instead")
    parser.add_argument("--sample", type=int, metavar="N", help="also print N random facts")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    args = parser.parse_args()
    if unknown := set(args.names) - applications.keys():
        parser.error(f"no questions are about {', '.join(sorted(unknown))}")
    chosen = {name: applications[name] for name in args.names or applications}
    with tempfile.TemporaryDirectory(prefix="codecairn-bench-") as scratch:
        files, empty, home = (Path(scratch, name) for name in ("files", "empty", "home"))
        files.mkdir()
        empty.mkdir()
        for name, application in chosen.items():
            build = ["kb", "build", "--repo-name", name, "--out", files / f"{name}.db"]
            subprocess.run(
                [*CODECAIRN, *build, "--root", _clone(args.clones / name, application)],
                env={**os.environ, "CODECAIRN_HOME": str(home)},
                check=True,
                stdout=sys.stderr,
            )
        if args.sample:
            _print_sample(files, args.sample, args.seed)
        os.environ["CODECAIRN_DB_PATH"] = str(files)
        asked, answered, first = Counter[str](), Counter[str](), Counter[str]()
        with serving(empty, home) as server:
            for name, application in chosen.items():
                for question, *patterns in application["questions"]:
                    found = server.call(
                        "search_codebase", query=question, repo_name=name, limit=FIRST
                    )
                    hits = [_has_all(fact, patterns) for fact in found["facts"]]
                    for row in (name, application["set"]):
                        asked[row] += 1
                        answered[row] += any(hits)
                        first[row] += any(hits[:1])
                    if args.misses and not any(hits):
                        summaries = (fact["summary"] for fact in found["facts"])
                        print(f"{name}: {question}", *summaries, sep="\n    ")
    for row in sorted(asked, key=lambda row: row not in chosen):
        print(f"{row:<18}{answered[row]:>3} of {asked[row]} answered, {first[row]} by the first")
    return 0


def _clone(folder: Path, application: dict[str, Any]) -> Path:
    if not folder.is_dir():
        subprocess.run(["git", "clone", "-qn", application["url"], folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "-q", application["commit"]], check=True)
    return folder


def _has_all(fact: dict[str, Any], patterns: list[str]) -> bool:
    return all(re.search(pattern, f"{fact['summary']} {fact['detail']}") for pattern in patterns)


def _print_sample(files: Path, count: int, seed: int) -> None:
    facts = []
    for path in sorted(files.iterdir()):
        with closing(sqlite3.connect(path)) as db:
            rows = db.execute("SELECT summary, detail, source_files FROM facts")
            facts += sorted((path.stem, *row) for row in rows)
    for number, fact in enumerate(random.Random(seed).sample(facts, count), 1):
        print(number, *fact, sep="\t")


if __name__ == "__main__":
    sys.exit(main())
