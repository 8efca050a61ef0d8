"""How recall, and the memos beside a code answer, scale from 10,000 memos to 100,000.

Run as `scripts/bench recall`. Exits with 1 if a selective query costs over 5 times as much.
The memos are synthetic: seeded English and Chinese words with Zipf frequencies, each anchored to
one of 2,000 functions. A selective query matches the same 20 memos at both sizes.
Cost is CPU time: on a busy machine, waiting to be scheduled would hide the growth.
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

from codecairn.memory.store.records import RECORD_FORMAT, Anchor, Record, stamp
from codecairn.tools.calling import call_tool
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session

SIZES = (10_000, 100_000)
LIMIT = 5.0
FILES, FUNCTIONS_A_FILE = 100, 20
RARE_MEMOS = 20
ROUNDS = 30
CATEGORIES = ("change", "开发", "decision", "重构", "pitfall")
#: The Chinese word's characters also occur, apart, in ordinary memos.
SELECTIVE = {"one word": "idempotency", "Chinese word": "库存", "identifier": "drainOutboxQueue"}
COMMON_WORD = "order"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    as_json = parser.parse_args().json
    with tempfile.TemporaryDirectory() as folder, closing(_host(Path(folder))) as host:
        questions = [_questions(host, Path(folder).resolve() / str(n), n) for n in SIZES]
        figures = {name: _medians([each[name] for each in questions]) for name in questions[0]}
    worst = max(
        figures[f"selective: {name}"][1] / figures[f"selective: {name}"][0] for name in SELECTIVE
    )
    if as_json:
        print(
            json.dumps({"sizes": SIZES, "median_cpu_ms": figures, "worst_selective_ratio": worst})
        )
    else:
        print(f"{'median CPU ms':32}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
        for name, (small, large) in figures.items():
            print(f"{name:32}{small:10.2f}{large:10.2f}{large / small:8.1f}")
        print(f"Worst selective ratio: {worst:.1f} (limit {LIMIT:g})")
    return int(worst > LIMIT)


def _host(folder: Path) -> Host:
    os.environ["CODECAIRN_HOME"] = str(folder / "home")
    return Host()


def _questions(host: Host, root: Path, size: int) -> dict[str, Callable[[], object]]:
    root.mkdir()
    for file in range(FILES):
        functions = (
            f"def step_{file}_{n}(job):\n    return job.run({file}, {n})\n"
            for n in range(FUNCTIONS_A_FILE)
        )
        (root / f"part{file}.py").write_text("".join(functions))
    session = Session(host, root)
    index, memory = session.workspace().index, session.workspace().memory
    names = [f"step_{file}_{n}" for file in range(FILES) for n in range(FUNCTIONS_A_FILE)]
    call_tool(session, "memo", {"items": [{"entity": name, "content": "-"} for name in names]})
    store = memory.stores.writable()
    anchors = [record.anchors[0] for record in store.active("memo")]
    store.add(_memos(size - len(anchors), anchors))
    store.checkpoint()

    def recall(keywords: str) -> Callable[[], object]:
        return lambda: call_tool(session, "system_recall", {"keywords": keywords})

    def beside_code() -> object:
        with index.fresh() as view:
            started = time.process_time()
            assert memory.relevant_to(view, view.graph.named("step_7_7")).memos
            return time.process_time() - started

    for keywords in SELECTIVE.values():
        assert memory.recall(keywords).total == RARE_MEMOS, keywords
    return {
        **{f"selective: {name}": recall(keywords) for name, keywords in SELECTIVE.items()},
        "no match": recall("xylophonist"),
        "newest": recall(""),
        "the commonest word": recall(COMMON_WORD),
        "memos beside a code answer": beside_code,
    }


def _memos(count: int, anchors: list[Anchor]) -> Iterator[Record]:
    chance = random.Random(5)
    syllables = [consonant + vowel for consonant in "bcfgklmnprstvz" for vowel in "aeiou"]
    english = [COMMON_WORD, *("".join(chance.choices(syllables, k=3)) for _ in range(5000))]
    characters = [chr(0x6000 + n) for n in range(1500)]
    chinese = ["".join(chance.choices(characters, k=2)) for _ in range(5000)]
    chinese[100:102] = "仓库", "保存"
    weights = list(accumulate(1 / rank for rank in range(1, 5001)))
    now = datetime.now(UTC)
    for number in range(count):
        words, joiner = (chinese, "") if number % 2 else (english[:5000], " ")
        text = joiner.join(chance.choices(words, cum_weights=weights, k=20))
        if number % (count // RARE_MEMOS) == 0:
            text += " " + " ".join(SELECTIVE.values())
        anchor = chance.choice(anchors)
        yield Record(
            format=RECORD_FORMAT,
            id=f"m{chance.getrandbits(48):012x}",
            kind="memo",
            time=stamp(now - timedelta(minutes=10 * (count - number))),
            category=chance.choice(CATEGORIES),
            entity=anchor.look.name,
            path=anchor.look.path,
            content=text,
            anchors=(anchor,),
        )


def _medians(questions: list[Callable[[], object]]) -> list[float]:
    """The sizes take turns, so that a busy moment affects both. A question may time itself."""
    times: list[list[float]] = [[] for _ in questions]
    for _ in range(ROUNDS):
        for taken, question in zip(times, questions, strict=True):
            started = time.process_time()
            own = question()
            taken.append(own if isinstance(own, float) else time.process_time() - started)
    return [1000 * statistics.median(taken) for taken in times]


if __name__ == "__main__":
    sys.exit(main())
