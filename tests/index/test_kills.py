"""A process that is killed at any moment leaves an index that the next one can trust."""

import random
import shutil
import subprocess
import sys
import time

import pytest

from support.graphs import opened, snapshot
from support.projects import write_files

MODULES = 60
KILLS_A_SEED = 10

# Builds, then edits and saves for ever. It prints a line at each turn of its work.
VICTIM = """
import random, sys
from pathlib import Path
from codecairn.index.live import Index

root, rng = Path(sys.argv[1]), random.Random(sys.argv[2])
index = Index(root)
index.subscribe(lambda: print(flush=True))
if rng.random() < 0.4:
    index.rebuild()
while True:
    index.wait()
    print(flush=True)
    for path in rng.sample(sorted(root.glob("*.py")), rng.choice([1, 3, 30])):
        old, new = rng.sample(["step", "walk"], 2)
        path.write_text(path.read_text().replace("def " + old, "def " + new))
"""


def module(number):
    return (
        f"from m{number // 2} import C{number // 2} as Above\n"
        f"class C{number}(Above):\n"
        "    def step(self):\n"
        "        return Above().step().walk()\n"
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_next_start_equals_a_fresh_build(root, tmp_path, seed):
    rng = random.Random(seed)
    write_files(root, {f"m{number}.py": module(number) for number in range(MODULES)})
    for kill in range(KILLS_A_SEED):
        command = [sys.executable, "-P", "-c", VICTIM, str(root), str(rng.random())]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as victim:
            for _ in range(rng.randint(1, 14)):
                assert victim.stdout.readline(), "the victim ended by itself"
            time.sleep(rng.random() / 100)  # only spreads the moment of the kill
            victim.kill()
        if kill % 3 == 0:
            continue  # the next victim starts from what this one left
        copy = shutil.copytree(root, tmp_path / f"copy{kill}")
        with opened(root) as index, opened(copy) as other, index.on_disk() as view:
            assert view.complete
            with other.on_disk() as fresh:
                assert snapshot(view.graph) == snapshot(fresh.graph), f"kill {kill}"
