"""Only parses a folder's source files, on every core: what no tree-sitter indexer can beat."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from codecairn.languages.parsing import parse
from codecairn.languages.registry import language_for, packs


def source_files(root: Path) -> list[tuple[str, Path]]:
    """Each file whose calls codecairn resolves, with its grammar."""
    found = ((language_for(path.name), path) for path in sorted(root.rglob("*")))
    return [
        (packs()[language].grammar or language, path)
        for language, path in found
        if language and packs()[language].level < 4 and path.is_file()
    ]


def count_lines(job: tuple[str, Path]) -> int:
    return parse(job[0], job[1].read_bytes()).root_node.end_point[0]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        print(sum(pool.map(count_lines, source_files(Path(sys.argv[1])), chunksize=32)))
