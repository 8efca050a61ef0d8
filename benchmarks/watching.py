"""What each way of noticing changes costs a question when nothing has changed."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.serving import serving

_A_FOLDER = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=50_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        for number in range(args.files):
            folder = root / f"part{number // _A_FOLDER**2}" / f"module{number // _A_FOLDER}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"file{number}.txt").write_text(f"Line {number}\n")
        (root / "main.py").write_text("def wanted():\n    pass\n")
        subprocess.run(["git", "init", "-q", root], check=True)
        for method in ("auto", "portable", "poll"):
            os.environ["CODECAIRN_WATCH"] = method
            with serving(root, Path(scratch, "home")) as server:
                used = server.call("index_status", wait=True)["watching"]
                times = []
                for _ in range(40):
                    started = time.perf_counter()
                    server.call("read_symbol", symbol_name="wanted")
                    times.append(1000 * (time.perf_counter() - started))
            print(f"{statistics.median(times):7.1f} ms  {used}", flush=True)


if __name__ == "__main__":
    main()
