"""Where the benchmarks keep what they download."""

import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("CODECAIRN_BENCH_CACHE") or CHECKOUT / ".bench")
CODECAIRN = [sys.executable, "-P", "-m", "codecairn"]
KEYS = Path(__file__).with_name("accuracy") / "keys"
MANIFEST = KEYS.with_name("corpora.json")


def keyed_corpora() -> list[str]:
    """The names of the corpora that have an answer key."""
    return sorted(path.name.partition(".")[0] for path in KEYS.iterdir())


def corpus(name: str, manifest: Path = MANIFEST, folder: Path | None = None) -> Path:
    """A folder as it is, or a pinned corpus by its name, fetched on first use."""
    if os.sep in name:
        return Path(name).resolve()
    folder = folder or CACHE / name
    if not folder.is_dir():
        # A uv environment has no pip, which fetching needs.
        python = getattr(sys, "_base_executable", sys.executable)
        script = Path(__file__).with_name("accuracy") / "corpus.py"
        command = [python, script, name, folder, "--manifest", manifest]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return folder
