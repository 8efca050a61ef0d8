"""Measures the parsing floor, codecairn and, on request, codegraph, in one run. Linux only."""

import argparse
import contextlib
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks.contenders import Call, Codecairn, Codegraph, Contender
from benchmarks.corpora import CHECKOUT, CODECAIRN, corpus
from benchmarks.processes import Client, end_all, memory_mb, supervising

Figures = dict[str, float]
Sample = list[tuple[str, str]]  # names and their files

SAMPLED_SYMBOLS = 400
FLOOR = "The floor, s"
LAUNCHES = 3
MANY_EDITS = 1000
CHANGED_FILES = 10
PATIENCE_SECONDS = 30
#: For the background work that follows a start or a burst of edits.
SETTLING_SECONDS = 8
PROBES = {
    ".py": "def {0}():\n    return 1\n",
    ".ts": "export function {0}() {{ return 1; }}\n",
    ".js": "function {0}() {{ return 1; }}\n",
    ".go": "func {0}() int {{ return 1 }}\n",
    ".rs": "pub fn {0}() -> i32 {{ 1 }}\n",
    ".c": "int {0}(void) {{ return 1; }}\n",
    ".java": "class {0} {{ }}\n",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench speed", description=__doc__)
    parser.add_argument("corpus", nargs="?", default="django", help="a pinned one, or a path")
    parser.add_argument("--codegraph", action="store_true", help="install and measure it too")
    parser.add_argument("--runs", type=int, default=3, help="rounds; the median counts")
    args = parser.parse_args()
    source = corpus(args.corpus)
    floor = [sys.executable, "-m", "benchmarks.floor", str(source)]
    lines = int(subprocess.check_output(floor, cwd=CHECKOUT))
    print(f"{source.name}: {lines:,} lines, {os.cpu_count()} cores\n", flush=True)
    table, sample = Table(), Sample()
    with tempfile.TemporaryDirectory(prefix="bench") as scratch, supervising():
        kinds = (Codecairn, Codegraph)[: 1 + args.codegraph]
        contenders = [make(source, Path(scratch, make.__name__)) for make in kinds]
        # They take turns, as a shared machine's speed drifts from minute to minute.
        for contender in contenders * args.runs:
            table.add(contender, cold := indexing(contender, floor))
            sample = sample or sample_symbols(contender)
            for figures in serving(contender, sample, cold[FLOOR]):
                table.add(contender, figures)
        own = contenders[0]
        table.add(own, diffs(own, sample))
        table.add(own, endurance(own, sample))
        table.add(own, status_while_indexing(own))
    table.show()


class Table:
    """Figures go to standard error as they come, and their medians to standard output at last."""

    def __init__(self) -> None:
        self._columns: dict[str, dict[str, list[float]]] = {}

    def add(self, contender: Contender, figures: Figures) -> None:
        column = self._columns.setdefault(contender.name, {})
        for label, value in figures.items():
            column.setdefault(label, []).append(value)
            print(f"{contender.name}: {label}: {shown(value)}", file=sys.stderr, flush=True)

    def show(self) -> None:
        columns = self._columns.values()
        print(f"| | {' | '.join(self._columns)} |\n| --- |{' --: |' * len(columns)}")
        for label in dict.fromkeys(label for column in columns for label in column):
            cells = (shown(statistics.median(c[label])) if label in c else "" for c in columns)
            print(f"| {label} | {' | '.join(cells)} |")


def indexing(contender: Contender, floor: list[str]) -> Figures:
    parsing = timed(lambda: subprocess.check_output(floor, cwd=CHECKOUT))
    shutil.rmtree(contender.store(), ignore_errors=True)
    start, peak = time.monotonic(), 0.0
    process = contender.start(contender.index())
    while process.poll() is None:
        peak = max(peak, memory_mb())
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    seconds = time.monotonic() - start
    end_all()
    if process.returncode:
        sys.exit(f"{contender.name} failed to index, with status {process.returncode}")
    size = sum(file.stat().st_size for file in contender.store().rglob("*") if file.is_file())
    return {
        FLOOR: parsing,
        "Cold index, s": seconds,
        "Cold index, times the floor": seconds / parsing,
        "Peak memory while indexing, MB": peak,
        "Index on disk, MB": size / 1e6,
    }


def sample_symbols(contender: Contender) -> Sample:
    """Called symbols whose name has one definition, spread from few callers to the most."""

    def exported(what: str) -> list[dict[str, str]]:
        output = contender.start([*CODECAIRN, "export", what], subprocess.PIPE).communicate()[0]
        return [json.loads(line) for line in output.splitlines()]

    defined = Counter(row["name"] for row in exported("symbols"))
    called = Counter((row["target_name"], row["target_file"]) for row in exported("calls"))
    ranked = [
        (name, file)
        for name, file in sorted(called, key=lambda target: (-called[target], target))
        if defined[name] == 1 and len(name) > 5 and Path(file).suffix in PROBES
    ]
    return ranked[:: max(1, len(ranked) // SAMPLED_SYMBOLS)][:SAMPLED_SYMBOLS]


def serving(contender: Contender, sample: Sample, floor: float) -> Iterator[Figures]:
    def first_answer() -> None:
        name = sample[0][0]
        assert contender.is_hit(contender.connect().call(*contender.search(name)), name)

    def from_saved_index() -> float:
        end_all()
        return timed(first_answer)

    launch = median(from_saved_index)
    yield {
        "Launch to first answer from a saved index, s": launch,
        "Launch, times the floor": launch / floor,
    }
    end_all()
    client = contender.connect()
    client.call(*contender.search(sample[0][0]))
    first = timed(client.call, *contender.callers(*sample[len(sample) // 2]))
    yield {"The first list of callers after a launch, s": first}
    time.sleep(SETTLING_SECONDS)
    for label, calls in (
        ("Search", [contender.search(name) for name, _ in sample]),
        ("Callers", [contender.callers(name, file) for name, file in sample]),
    ):
        times = latencies(client, calls)
        yield {f"{label}, median, ms": statistics.median(times), f"{label}, p95, ms": p95(times)}
    yield {"Memory while serving, MB": memory_mb()}
    yield from writes(contender, client, sample)
    yield {"Launch to first answer with the server running, s": median(lambda: timed(first_answer))}
    end_all()


def writes(contender: Contender, client: Client, sample: Sample) -> Iterator[Figures]:
    for kind, files in edited_files(contender, sample).items():
        label, delays = f"Write {kind}, then a right answer, ms", []
        for file in files:
            time.sleep(contender.edit_pause)
            delays.append(write_and_find(contender, client, file) * 1000)
            # A program that has stopped seeing writes would cost a long wait for each further one.
            if delays[-1] == math.inf:
                yield {label: math.inf}
                return
        lengths = ((contender.root / file).read_bytes().count(b"\n") for file in files)
        yield {label: statistics.median(delays), f"Lines in {kind}": statistics.median(lengths)}


def edited_files(contender: Contender, sample: Sample) -> dict[str, list[str]]:
    """Drawn evenly by size from the main language's files over 1 kB, and from the sample's."""
    suffixes = Counter(Path(file).suffix for _, file in sample)
    paths = contender.root.rglob("*" + suffixes.most_common(1)[0][0])
    sizes = {p.relative_to(contender.root).as_posix(): p.stat().st_size for p in paths}
    by_size = sorted((path for path in sizes if sizes[path] > 1000), key=lambda p: (sizes[p], p))

    def spread(files: list[str]) -> list[str]:
        step = max(1, len(files) // contender.edits)
        return files[step // 2 :: step][: contender.edits]

    homes = [file for _, file in sample]
    largest = sorted(sizes.keys() & homes, key=lambda path: (-sizes[path], path))
    return {
        "a typical file": spread(by_size),
        "a called symbol's file": spread(homes),
        "a large, called file": largest[: contender.edits],
    }


def diffs(contender: Contender, sample: Sample) -> Figures:
    """Renames one definition in each of some files, in that file alone, and leaves its callers."""
    contender.start(["git", "checkout", "-q", "."]).wait()
    client = contender.connect()
    client.call(*contender.search(sample[0][0]))
    time.sleep(SETTLING_SECONDS)
    names = list({file: name for name, file in sample}.items())
    step = max(1, len(names) // CHANGED_FILES)
    for file, name in names[step // 2 :: step][:CHANGED_FILES]:
        path = contender.root / file
        path.write_bytes(path.read_bytes().replace(name.encode(), f"{name}_2".encode()))
    written = timed(client.call, *contender.search(sample[0][0]))
    first, *later = latencies(client, [("diff_impact", {})] * 4)
    end_all()
    contender.start(["git", "checkout", "-q", "."]).wait()
    return {
        f"Rename in {CHANGED_FILES} files, then a right answer, ms": written * 1000,
        "`diff_impact` of those, ms": first,
        "`diff_impact` of those again, ms": statistics.median(later),
    }


def endurance(contender: Contender, sample: Sample) -> Figures:
    client = contender.connect()
    latencies(client, [contender.search(name) for name, _ in sample])
    latencies(client, [contender.callers(name, file) for name, file in sample])
    time.sleep(SETTLING_SECONDS)
    before = memory_mb()
    for step in range(MANY_EDITS):
        path = contender.root / sample[step % len(sample)][1]
        original = path.read_bytes()
        write_and_find(contender, client, sample[step % len(sample)][1])
        path.write_bytes(original)
    time.sleep(SETTLING_SECONDS)
    after = memory_mb()
    end_all()
    return {
        f"Memory after {MANY_EDITS:,} edits, MB": after,
        f"Growth over {MANY_EDITS:,} edits, %": 100 * (after / before - 1),
    }


def status_while_indexing(contender: Contender) -> Figures:
    shutil.rmtree(contender.store())
    client = contender.connect()
    times = []
    state = "running"
    while state == "running":
        start = time.monotonic()
        state = json.loads(client.call("index_status", {}))["index_status"]["status"]
        times.append((time.monotonic() - start) * 1000)
        time.sleep(0.05)
    return {"`index_status` during a cold index, p95, ms": p95(times)}


def write_and_find(contender: Contender, client: Client, file: str) -> float:
    name = "zq" + os.urandom(5).hex()
    start = time.monotonic()
    with open(contender.root / file, "a") as stream:
        stream.write("\n\n" + PROBES[Path(file).suffix].format(name))
    while not contender.is_hit(client.call(*contender.search(name)), name):
        if time.monotonic() - start > PATIENCE_SECONDS:
            print(f"{contender.name} did not see a write to {file}", file=sys.stderr)
            return math.inf
        time.sleep(0.02)
    return time.monotonic() - start


def latencies(client: Client, calls: Sequence[Call]) -> list[float]:
    return [timed(client.call, *call) * 1000 for call in calls]


def timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.monotonic()
    work(*arguments)
    return time.monotonic() - start


def median(measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(LAUNCHES))


def p95(times: Sequence[float]) -> float:
    return sorted(times)[min(len(times) - 1, int(len(times) * 0.95))]


def shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 3 else f"{value:.2f}"


if __name__ == "__main__":
    main()
