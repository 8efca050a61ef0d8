"""How the knowledge base scales: `scripts/bench knowledge`.

Writes generated repos of 2,500 facts each, serves 20 and then 200 of them from a real
`codecairn --mcp-only`, and times the handshake, the merge, searches and a restart. Words are
drawn from a Zipf distribution. A selective search is for a word that about 10 facts have at
either size; a common one is for a word that a fixed share of the facts have.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, count, product
from pathlib import Path
from typing import Any

from codecairn.knowledge.store.writing import write_contents
from codecairn.knowledge.values import Contents, Dependency, Entry, Part, Summary, timestamp

MODULES, FACTS_IN_MODULE = 100, 25
SELECTIVE_WORDS, FACTS_WITH_WORD = 50, 10
ALLOWED_RATIO = 5

_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtv", "aiou")]
_WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)][::5]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repos", type=int, default=200, help="of the larger set (default: 200)")
    repos = parser.parse_args().repos
    with tempfile.TemporaryDirectory(prefix="codecairn-bench-") as scratch:
        folder = Path(scratch, "kb")
        results = []
        for first, last in ((0, repos // 10), (repos // 10, repos)):
            for number in range(first, last):
                write_contents(folder / f"repo{number}.db", _repo(number, repos // 10))
            results.append(_measure(folder, Path(scratch, f"home{last}"), last))
    small, large = results
    for name in small:
        print(f"{name:<44}{small[name]:>12,.1f}{large[name]:>12,.1f}")
    ratio = large["selective search, ms"] / small["selective search, ms"]
    waits = large["first start: handshake, s"] > large["first start: merge complete, s"] / 2
    print(f"A selective search costs {ratio:.2f} times as much (allowed: {ALLOWED_RATIO}).")
    print(f"A start {'waits' if waits else 'does not wait'} for the merge.")
    return int(ratio > ALLOWED_RATIO or waits)


def _repo(number: int, marked_repos: int) -> Contents:
    chance = random.Random(number)
    repo, now = f"repo{number}", timestamp()
    # The first repos are in both sets, and hold all of the selective words.
    each = -(-FACTS_WITH_WORD // marked_repos) if number < marked_repos else 0
    marks = [_selective(word) for word in range(SELECTIVE_WORDS) for _ in range(each)]
    if marked_repos > FACTS_WITH_WORD and number % (marked_repos // FACTS_WITH_WORD):
        marks = []

    def words(how_many: int) -> list[str]:
        return chance.choices(_WORDS, cum_weights=_WEIGHTS, k=how_many)

    def fact(files: tuple[str, ...]) -> Entry:
        summary = " ".join([*words(8), *([marks.pop()] if marks else [])])
        symbol = "".join(map(str.title, words(2))) + "." + "_".join(words(2))
        return Entry("behavior", summary, " ".join(words(20)), 0.9, "scan", files[:1], (symbol,))

    parts = []
    for index in range(MODULES):
        files = tuple(f"src/part{index}/{name}.py" for name in words(5))
        links = (Dependency(Path(f).stem, ".".join(words(2)), "imports") for f in files * 2)
        parts.append(
            Part(
                repo=repo,
                module_id=f"SCAN:src/part{index}",
                timestamp=now,
                files=files,
                entries=tuple(fact(files) for _ in range(FACTS_IN_MODULE)),
                dependencies=tuple(links),
            )
        )
    return Contents(parts=parts, summaries=[Summary(repo, " ".join(words(20)), now)])


def _selective(number: int) -> str:
    return f"zy{_WORDS[number]}x"


def _measure(folder: Path, home: Path, repos: int) -> dict[str, float]:
    figures: dict[str, float] = {"repos": repos}
    began = time.perf_counter()
    with _server(folder, home) as client:
        figures["first start: handshake, s"] = time.perf_counter() - began
        figures["index_status during the merge, ms"] = client.median("index_status", [{}] * 5)
        while "Still merging" in str(client.call("get_recent_changes", {}).get("notes")):
            pass
        figures["first start: merge complete, s"] = time.perf_counter() - began
        pages = (
            client.call("list_modules", {"limit": 20, "offset": n}) for n in range(0, repos, 20)
        )
        figures["facts"] = sum(repo["facts"] for page in pages for repo in page["repos"])
        selective = [{"query": _selective(word)} for word in range(SELECTIVE_WORDS)]
        figures["facts that a selective search finds"] = client.call(
            "search_codebase", selective[0]
        )["total"]
        figures["selective search, ms"] = client.median("search_codebase", selective * 4)
        common = [{"query": word} for word in _WORDS[100:110]]
        figures["facts that a common search finds"] = client.call("search_codebase", common[5])[
            "total"
        ]
        figures["common search, ms"] = client.median("search_codebase", common)
        for tool, arguments in (
            ("get_module_facts", {"module_id": "SCAN:src/part7", "repo_name": "repo1"}),
            ("get_recent_changes", {}),
            ("get_component_impact", {"component_name": _WORDS[2000]}),
            ("list_modules", {}),
        ):
            figures[f"{tool}, ms"] = client.median(tool, [arguments] * 5)
    began = time.perf_counter()
    with _server(folder, home) as client:
        client.call("search_codebase", selective[0])
        figures["restart to first answer, s"] = time.perf_counter() - began
        (folder / "repo0.db").touch()
        figures["first search after one file changes, ms"] = client.median(
            "search_codebase", selective[:1]
        )
    figures["merged database, MB"] = sum(p.stat().st_size for p in home.rglob("*.sqlite")) / 1e6
    return figures


class _Client:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self._input, self._output, self._ids = process.stdin, process.stdout, count(1)

    def request(self, method: str, parameters: dict[str, Any]) -> Any:
        self.send({"id": (number := next(self._ids)), "method": method, "params": parameters})
        return next(m for m in map(json.loads, self._output) if m.get("id") == number)["result"]

    def send(self, message: dict[str, Any]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._input, flush=True)

    def call(self, tool: str, arguments: dict[str, Any]) -> Any:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return result["structuredContent"]

    def median(self, tool: str, calls: list[dict[str, Any]]) -> float:
        """In milliseconds."""
        times = []
        for arguments in calls:
            began = time.perf_counter()
            self.call(tool, arguments)
            times.append(time.perf_counter() - began)
        return 1000 * statistics.median(times)


@contextmanager
def _server(folder: Path, home: Path) -> Iterator[_Client]:
    (project := home / "project").mkdir(parents=True, exist_ok=True)
    ours = ("CODECAIRN_", "TESTIGO_RECALL_", "PR_IMPACT_", "MPM_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment |= {"CODECAIRN_HOME": str(home), "CODECAIRN_DB_PATH": str(folder)}
    with subprocess.Popen(
        [sys.executable, "-m", "codecairn", "--mcp-only", "--root", str(project)],
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        client = _Client(process)
        about = {"capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
        client.request("initialize", {"protocolVersion": "2025-11-25", **about})
        client.send({"method": "notifications/initialized"})
        yield client


if __name__ == "__main__":
    sys.exit(main())
