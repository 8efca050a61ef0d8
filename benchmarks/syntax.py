"""Counts the files that do not parse, by language. It builds no index."""

import argparse
from collections import Counter

from benchmarks.corpora import corpus

from codecairn.files.text import source_text
from codecairn.index.reading import unfit
from codecairn.languages.extract import parse_as, syntax_errors
from codecairn.languages.registry import dialect_of, language_for, packs


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench syntax", description=__doc__)
    parser.add_argument("projects", nargs="+", metavar="PROJECT", help="a corpus or a folder")
    parser.add_argument("--explain", action="store_true", help="show each file's first error")
    args = parser.parse_args()
    print("| Project | Language | Files | With errors |\n| --- | --- | --: | --: |")
    for root in map(corpus, args.projects):
        files, failed = Counter[str](), Counter[str]()
        for path in sorted(root.rglob("*")):
            name = path.relative_to(root).as_posix()
            language = language_for(name)
            if not language or packs()[language].level > 3 or not path.is_file():
                continue
            if unfit(source := source_text(path.read_bytes()).encode()):
                continue
            language = dialect_of(language, source)
            pack = packs()[language]
            errors = syntax_errors(pack, *parse_as(pack, source)[1:])
            files[language] += 1
            failed[language] += bool(errors)
            if errors and args.explain:
                row = errors[0].start_point[0]
                print(f"    {name}:{row + 1}", source.split(b"\n")[row].strip()[:120].decode())
        for language, count in files.most_common():
            print(f"| {root.name} | {language} | {count:,} | {failed[language]} |")


main()
