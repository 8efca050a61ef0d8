"""Do random renames leave a real project building, passing its tests, and calling the same code?

Definitions outside tests are drawn in a seeded order. A rename is applied if it is not refused and
lists no mention in code, a template or configuration. The renames pile up, one commit each, and the
checks run once on them all. If they fail, bisection finds the first rename at fault, which counts
as a failure and is taken out. Then the call graph is compared with the first.
It needs `node`, `go` and `ruby` (with minitest) on PATH.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.corpora import CACHE, CODECAIRN, corpus
from benchmarks.serving import Row, Server, serving

from codecairn.facts.roles import is_test_path

MANIFEST = Path(__file__).with_suffix(".json")
PROJECTS: dict[str, dict[str, Any]] = json.loads(MANIFEST.read_text(encoding="utf-8"))
ENDINGS = {"python": ".py", "typescript": ".ts", "go": ".go", "ruby": ".rb"}
LIVE = ("code", "template", "config")


class Rename(NamedTuple):
    symbol: str
    name: str
    #: It lists mentions in comments, docs or data.
    has_prose: bool


class Trial:
    """A copy of a project, with a server on it."""

    def __init__(self, name: str, root: Path, home: Path, server: Server) -> None:
        self.spec, self.root, self.home, self.server = PROJECTS[name], root, home, server
        self.tools = tools_for(name)
        self.output = ""
        self.start = self.commit()

    def git(self, *arguments: str) -> str:
        command = ["git", "-c", "user.name=b", "-c", "user.email=b@example.invalid", *arguments]
        return subprocess.check_output(command, cwd=self.root, text=True).strip()

    def commit(self) -> str:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Rename")
        return self.git("rev-parse", "HEAD")

    def apply(self, rename: Rename) -> str:
        self.server.call(
            "rename_symbol", symbol_name=rename.symbol, new_name=rename.name, apply=True
        )
        return self.commit()

    def export(self, what: str) -> list[Row]:
        command = [*CODECAIRN, "export", what, "--root", str(self.root)]
        output = subprocess.check_output(
            command, env={**os.environ, "CODECAIRN_HOME": str(self.home)}
        )
        return [json.loads(line) for line in output.splitlines()]

    def calls(self) -> dict[tuple[str, int, str, int], str]:
        """Each with its `via`. No rename moves a line, so places stand for names."""
        rows = self.export("calls")
        return {(r["file"], r["line"], r["target_file"], r["target_line"]): r["via"] for r in rows}

    def passes(self) -> bool:
        folders = (self.tools / "bin", self.tools / "node_modules" / ".bin", os.environ["PATH"])
        environment = {**os.environ, "PATH": os.pathsep.join(map(str, folders))}
        environment |= {"PYTHONPATH": "src", "PYTHONDONTWRITEBYTECODE": "1", "GOPROXY": "off"}
        for command in self.spec["checks"]:
            done = subprocess.run(
                command, cwd=self.root, env=environment, capture_output=True, text=True, check=False
            )
            if done.returncode:
                self.output = (done.stdout + done.stderr)[-600:]
                return False
        return True


def tools_for(name: str) -> Path:
    """A folder with what the project's checks need from PyPI or npm."""
    spec, folder = PROJECTS[name], CACHE / f"rename-{name}-tools"
    if "pip" in spec and not folder.exists():
        subprocess.run(
            [getattr(sys, "_base_executable", sys.executable), "-m", "venv", folder], check=True
        )
        subprocess.run([folder / "bin" / "pip", "install", "-q", *spec["pip"]], check=True)
    if "npm" in spec and not folder.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, *spec["npm"]], check=True)
    return folder


def copy_of(name: str, root: Path) -> None:
    spec, source = PROJECTS[name], CACHE / f"rename-{name}"
    shutil.copytree(corpus(name, MANIFEST, source), root / spec.get("into", ""))
    for path, text in spec.get("files", {}).items():
        (root / path).write_text(text if isinstance(text, str) else json.dumps(text))
    subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
    (root / ".git" / "info" / "exclude").write_text("node_modules\n")
    if "npm" in spec:
        (root / "node_modules").symlink_to(tools_for(name) / "node_modules")


def new_name(old: str, taken: set[str]) -> str:
    """Another word of the same shape, so that rules which go by a name's shape see no change."""
    at = max(at for at, letter in enumerate(old) if letter.isalpha())
    letters = "QZJKVW" if old[at].isupper() else "qzjkvw"
    options = (old[:at] + letter + old[at + 1 :] for letter in letters)
    return next((name for name in options if name.strip("@$#?!=") not in taken), f"{old}_q")


def draw(
    trial: Trial, count: int, seed: int, tally: Counter[str], verbose: bool
) -> dict[Rename, str]:
    """Apply renames until there are `count`. Gives each with its commit."""
    ending = ENDINGS[trial.spec["language"]]
    texts = (
        path.read_text(errors="replace")
        for path in map(trial.root.joinpath, trial.git("ls-files").splitlines())
    )
    taken = {word for text in texts for word in re.findall(r"\w+", text)}
    symbols = [s for s in trial.export("symbols") if s["file"].endswith(ending)]
    symbols = [
        s for s in symbols if not is_test_path(s["file"]) and re.search("[A-Za-z]", s["name"])
    ]
    on_line = Counter((s["file"], s["line"]) for s in symbols)
    random.Random(seed).shuffle(symbols)
    applied: dict[Rename, str] = {}
    done: set[tuple[str, int, str]] = set()
    for symbol in symbols:
        if len(applied) == count:
            break
        if (symbol["file"], symbol["line"], symbol["name"]) in done:
            continue
        name, given = new_name(symbol["name"], taken), f"{symbol['file']}:{symbol['line']}"
        if on_line[symbol["file"], symbol["line"]] > 1:
            given = f"{symbol['file']}:{symbol['name']}"
        try:
            plan = trial.server.call("rename_symbol", symbol_name=given, new_name=name, limit=100)
        except RuntimeError as error:
            code = re.search(
                r"\b(rename_refused|invalid_argument|ambiguous_symbol): .*", str(error)
            )
            if code is None:
                raise
            tally["refused"] += code[1] != "ambiguous_symbol"
            if verbose:
                print(f"  {symbol['qualified']}: {code[0][:200]}")
            continue
        family = (plan["symbol"], *plan.get("renamed_with", ()))
        done |= {(s["file"], s["line"], s["name"].rpartition(".")[2]) for s in family}
        if live := [row for row in plan["mentions"] if row.get("kind", "code") in LIVE]:
            tally["mentions"] += 1
            if verbose:
                print(f"  {symbol['qualified']}: {len(live)} mentions, as {live[0]}")
            continue
        taken.add(name.strip("@$#?!="))
        rename = Rename(given, name, plan["total_mentions"] > 0)
        applied[rename] = trial.apply(rename)
        tally["lines"] += plan["total_edits"]
    return applied


def culprits(trial: Trial, applied: dict[Rename, str]) -> list[Rename]:
    """The renames that fail the checks. `applied` is left with the others."""

    def fails_at(commit: str) -> bool:
        trial.git("reset", "--quiet", "--hard", commit)
        return not trial.passes()

    found = []
    while applied and fails_at([*applied.values()][-1]):
        renames, commits = [*applied], [*applied.values()]
        at = bisect_left(commits, True, hi=len(commits) - 1, key=fails_at)
        found.append(renames[at])
        print(f"  FAILED {renames[at].symbol} to {renames[at].name}\n{trial.output}", flush=True)
        trial.git("reset", "--quiet", "--hard", commits[at - 1] if at else trial.start)
        del applied[renames[at]]
        applied |= {rename: trial.apply(rename) for rename in renames[at + 1 :]}
    return found


def measure(name: str, count: int, seed: int, verbose: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch, "project").resolve(), Path(scratch, "home")
        copy_of(name, root)
        with serving(root, home) as server:
            trial, tally = Trial(name, root, home, server), Counter[str]()
            if not trial.passes():
                sys.exit(f"{name} fails before any rename:\n{trial.output}")
            calls = trial.calls()
            applied = draw(trial, count, seed, tally, verbose)
            total, silent = len(applied), sum(not rename.has_prose for rename in applied)
            broken = culprits(trial, applied)
            now = trial.calls()
    for word, edges in (("lost", calls.keys() - now.keys()), ("gained", now.keys() - calls.keys())):
        for edge in sorted(edges):
            print(f"  {word} {edge}, via {(calls | now)[edge]}")
    print(
        f"{name}: {total} applied ({tally['lines']} lines; {silent} with no mention at all), "
        f"{len(broken)} broke the build or tests; "
        f"{len(calls.keys() ^ now.keys())} of {len(calls)} call edges differ; "
        f"passed over {tally['mentions']} with mentions and {tally['refused']} refused",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench rename", description=__doc__)
    parser.add_argument("projects", nargs="*", help=f"of {', '.join(PROJECTS)}; by default all")
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="say why each was passed over")
    args = parser.parse_args()
    if unknown := set(args.projects) - set(PROJECTS):
        parser.error(f"no project is called {min(unknown)}")
    for name in args.projects or PROJECTS:
        measure(name, args.count, args.seed, args.verbose)


if __name__ == "__main__":
    main()
