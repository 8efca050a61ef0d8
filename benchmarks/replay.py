"""Does `diff --fail-on broken` cry wolf? It judges each of a repository's last commits.

Committed work seldom breaks anything, so each failure is printed, to be read.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.serving import Row, serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clone with its history; it is not changed")
    parser.add_argument("--until", default="HEAD", help="the last commit")
    parser.add_argument("--commits", type=int, default=200)
    args = parser.parse_args()
    count = f"--max-count={args.commits}"
    options = ("--first-parent", "--min-parents=1", "--reverse", count)
    commits = git(args.repository, "rev-list", *options, args.until).split()
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "app")
        git(args.repository, "clone", "-q", "--shared", "--no-checkout", ".", str(root))
        git(root, "checkout", "-q", commits[0])
        with serving(root, Path(scratch, "home")) as server:
            for commit in commits:
                git(root, "checkout", "-q", "--force", commit)
                answer = server.call("diff_impact", base="HEAD~", saved_only=True, limit=8)
                if causes := list(failures(answer)):
                    failed += 1
                    print(git(root, "log", "-1", "--format=%h %s"), *causes, sep="\n  ", flush=True)
    print(f"{failed} of {len(commits)} commits fail, up to {commits[-1][:12]}")


def failures(answer: Row) -> Iterator[str]:
    for row in answer["broken"]:
        yield f"{row['file']}:{row['line']} {row['problem']}: {row.get('text', '')}"
    for row in answer["leftovers"][: answer.get("breaking_leftovers", 0)]:
        yield f"{row['file']}:{row['line']} leftover of {row['of']}: {row['text']}"
    for cause in answer.get("unjudged", ()):
        yield f"not judged: {cause}"


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True).strip()


if __name__ == "__main__":
    main()
