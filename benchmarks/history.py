"""How long `code_history` takes in a repository with a long history, at first and again."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.serving import serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clone with its history; it is not changed")
    parser.add_argument("--functions", type=int, default=30)
    args = parser.parse_args()
    first, again, stopped = [], [], 0
    with tempfile.TemporaryDirectory() as home, serving(args.repository, Path(home)) as server:
        server.call("index_status", wait=True)
        for name in functions(args.repository, home, args.functions):
            for times in (first, again):
                started = time.perf_counter()
                answer = server.call("code_history", symbol_name=name)
                times.append(1000 * (time.perf_counter() - started))
            stopped += any("stopped" in note for note in answer.get("notes", ()))
            print(f"{first[-1]:6.0f} ms {len(answer['commits']):3} commits  {name}", flush=True)
    for title, times in (("First", first), ("Again", again)):
        print(f"{title}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"{stopped} of {len(first)} searches stopped early")


def functions(root: Path, home: str, count: int) -> list[str]:
    command = [sys.executable, "-m", "codecairn", "export", "symbols", "--root", str(root)]
    output = subprocess.check_output(command, env=os.environ | {"CODECAIRN_HOME": home})
    rows = [row for row in map(json.loads, output.splitlines()) if row["kind"] == "function"]
    return [f"{row['file']}:{row['line']}" for row in random.Random(0).sample(rows, count)]


if __name__ == "__main__":
    main()
