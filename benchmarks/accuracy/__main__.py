"""Scores `codecairn export calls` against the compilers' answer keys."""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy.score import Key, score
from benchmarks.corpora import CODECAIRN, KEYS, corpus, keyed_corpora


def exported_calls(source: Path) -> list[dict[str, object]]:
    with tempfile.TemporaryDirectory() as scratch:
        # A copy, so that no ignore rule of a folder above the corpus applies.
        root = shutil.copytree(source, Path(scratch, "project"))
        environment = {**os.environ, "CODECAIRN_HOME": str(Path(scratch, "home"))}
        command = [*CODECAIRN, "export", "calls", "--root", str(root)]
        output = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
    return [json.loads(line) for line in output.splitlines()]


def main() -> None:
    keyed = keyed_corpora()
    parser = argparse.ArgumentParser(prog="scripts/bench accuracy", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CORPUS", help=f"of {', '.join(keyed)}")
    parser.add_argument("--explain", type=int, default=0, metavar="N", help="list N of each error")
    parser.add_argument(
        "--at-least",
        type=float,
        nargs=2,
        default=(0, 0),
        metavar=("PRECISION", "RECALL"),
        help="exit with 1 if a corpus scores lower",
    )
    args = parser.parse_args()
    if unknown := set(args.names) - set(keyed):
        parser.error(f"no key for {', '.join(sorted(unknown))}")
    print("| Corpus | True edges | Precision | Recall | Precision of `exact` | Unjudged |")
    print("| --- | --: | --: | --: | --: | --: |")
    too_low = []
    for name in args.names or keyed:
        key = Key(json.loads(gzip.decompress((KEYS / f"{name}.json.gz").read_bytes())))
        report = score(key, exported_calls(corpus(name)), args.explain)
        headline, exact = report["headline"], report["exact"]
        print(
            f"| {name} | {report['true_edges']:,} | {headline['precision']:.3f} "
            f"| {headline['recall']:.3f} | {exact['precision']:.3f} | {headline['unjudged']} |"
        )
        for label, lines in report.get("explain", {}).items():
            for line in lines:
                print(f"    {label:6} {line}")
        if headline["precision"] < args.at_least[0] or headline["recall"] < args.at_least[1]:
            too_low.append(name)
    if too_low:
        sys.exit(f"Below the bar: {', '.join(too_low)}. Run again with --explain 20.")


main()
