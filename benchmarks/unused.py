"""Does an application pass its checks once all that `find_unused` is sure of has been deleted?

It works on a copy, and also deletes the imports that the deletions leave without a purpose.
`--draw` prints random rows of the `unused` list instead, to be read and labelled.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.serving import Row, serving

_NAMED_IMPORT = re.compile(
    r"^(from \S+ import \(?)((?<=\()[^)]*|.*)(\)?)|^(import (?:type )?(?:\w+, )?\{)([^}]*)(\})",
    re.MULTILINE,
)
_GO_IMPORT = re.compile(r'^(\S+\.go):(\d+):\d+: "[^"]+" imported (?:as \w+ )?and not used', re.M)


def delete(root: Path, rows: list[Row]) -> int:
    """Returns the number of lines deleted."""
    by_file: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_file[row["file"]].append(row)
    for path, own in by_file.items():
        lines = (root / path).read_text(encoding="utf-8").split("\n")
        for first, last in sorted((row["lines"] for row in own), reverse=True):
            indent = lines[first - 1].removesuffix(lines[first - 1].lstrip())
            lines[first - 1 : last] = [f"{indent}pass"] * bool(indent and path.endswith(".py"))
        (root / path).write_text("\n".join(lines), encoding="utf-8")
    for path in by_file:
        drop_imports(root / path, {row["name"] for row in rows})
    return sum(last - first + 1 for first, last in (row["lines"] for row in rows))


def drop_imports(file: Path, gone: set[str]) -> None:
    """Of the deleted names, where the file no longer uses them."""
    text = file.read_text(encoding="utf-8")
    idle = {name for name in gone if len(re.findall(rf"\b{re.escape(name)}\b", text)) == 1}

    def without(found: re.Match[str]) -> str:
        opening, names, closing = found.groups()[:3] if found[1] else found.groups()[3:]
        kept = [name for name in names.split(",") if name.strip().removeprefix("type ") not in idle]
        is_empty = found[1] and not "".join(kept).strip()
        return "" if is_empty else opening + ",".join(kept) + closing

    file.write_text(_NAMED_IMPORT.sub(without, text), encoding="utf-8")


def drop_go_imports(root: Path) -> None:
    """Go refuses an import that is not used, and says which."""
    while True:
        command = ["go", "build", "-gcflags=-e", "./..."]
        built = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
        if not (idle := _GO_IMPORT.findall(built.stderr)):
            return
        for path, line in idle:
            lines = (root / path).read_text(encoding="utf-8").split("\n")
            lines[int(line) - 1] = ""
            (root / path).write_text("\n".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+", help="clones; they are not changed")
    parser.add_argument("--check", default="", help="a shell command that builds and tests")
    parser.add_argument("--draw", type=int, default=0, help="how many rows to print")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    pool, failed = [], False
    for project in args.projects:
        with tempfile.TemporaryDirectory() as folder:
            with serving(project, Path(folder) / "home") as server:
                rows = list(server.rows("find_unused", "unused"))
            pool += [(project.name, row) for row in rows]
            sure = [row for row in rows if row["sure"]]
            print(f"{project.name}: {len(rows)} unused, {len(sure)} sure", flush=True)
            if args.check:
                failed |= not passes_without(project, Path(folder) / "copy", sure, args.check)
    for name, row in random.Random(args.seed).sample(pool, min(args.draw, len(pool))):
        print(name, f"{row['file']}:{row['line']}", row["name"], row.get("doubt", "sure"))
    sys.exit(failed)


def passes_without(project: Path, copy: Path, rows: list[Row], check: str) -> bool:
    shutil.copytree(project, copy, symlinks=True, ignore=shutil.ignore_patterns("node_modules"))
    if (project / "node_modules").is_dir():
        (copy / "node_modules").symlink_to((project / "node_modules").resolve())
    print(f"Deleted {delete(copy, rows)} lines", flush=True)
    if (copy / "go.mod").exists():
        drop_go_imports(copy)
    passed = subprocess.run(check, shell=True, cwd=copy, check=False).returncode == 0
    print("The checks pass" if passed else "The checks FAIL")
    return passed


if __name__ == "__main__":
    main()
