"""How often `code_search` answers a plain-words question in its first five matches.

    scripts/bench questions [SET ...] [--explain]

Projects are fetched on first use: those of the accuracy benchmark, and of questions/projects.json.
"""

import json
import os
import tempfile
import tomllib
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import MANIFEST, corpus

from codecairn.tools.calling import call_tool
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session

SETS = Path(__file__).with_suffix("")
PROJECTS = SETS / "projects.json"
FIRST = 5
LOOKED_AT = 50


class Outcome(NamedTuple):
    question: str
    #: Of the first right answer, from 1; 0 if there is none among those looked at.
    rank: int
    names: list[str]

    @property
    def is_answered(self) -> bool:
        return 0 < self.rank <= FIRST


def main() -> None:
    parser = ArgumentParser(prog="scripts/bench questions", description=__doc__.split("\n")[0])
    parser.add_argument("sets", nargs="*", default=sorted(p.stem for p in SETS.glob("*.toml")))
    parser.add_argument("--explain", action="store_true", help="list the questions that it missed")
    args = parser.parse_args()
    own_projects = json.loads(PROJECTS.read_text("utf-8"))
    with tempfile.TemporaryDirectory() as home, closing(Host()) as host:
        os.environ.setdefault("CODECAIRN_HOME", home)
        for name in args.sets:
            every: list[Outcome] = []
            tables = tomllib.loads((SETS / f"{name}.toml").read_text("utf-8"))
            for project, labels in tables.items():
                root = corpus(project, PROJECTS if project in own_projects else MANIFEST)
                outcomes = list(ask(host, root, labels))
                report(f"{name}: {project}", outcomes, args.explain)
                every += outcomes
            report(f"{name}: all", every, explain=False)


def ask(host: Host, root: Path, labels: dict[str, str]) -> Iterator[Outcome]:
    with closing(Session(host, root.resolve(), environment={})) as session:
        session.workspace().index.wait()
        for question, answers in labels.items():
            result = call_tool(
                session, "code_search", {"query": question, "limit": LOOKED_AT}, whole=True
            )
            names = [row.name for row in result.matches]
            right = [any(fnmatchcase(name, a) for a in answers.split()) for name in names]
            yield Outcome(question, right.index(True) + 1 if any(right) else 0, names)


def report(title: str, outcomes: list[Outcome], explain: bool) -> None:
    answered, count = sum(outcome.is_answered for outcome in outcomes), len(outcomes)
    reciprocal = sum(1 / outcome.rank for outcome in outcomes if outcome.rank) / count
    print(
        f"{title:24} first {FIRST}: {answered}/{count} ({answered / count:.0%})"
        f"  first: {sum(outcome.rank == 1 for outcome in outcomes)}"
        f"  mean reciprocal rank: {reciprocal:.2f}",
        flush=True,
    )
    for outcome in outcomes:
        if explain and not outcome.is_answered:
            found = ", ".join(outcome.names[:FIRST])
            print(f"    {outcome.question!r} at {outcome.rank or 'none'}, after {found}")


if __name__ == "__main__":
    main()
