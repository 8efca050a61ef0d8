"""After any run of changes and restarts, the graph equals one built from nothing."""

import random
import re
import shutil
from types import SimpleNamespace

import pytest

from codecairn.ecosystems.registry import is_indexed
from codecairn.frameworks import conventions_for
from codecairn.index.live import Index
from codecairn.index.readers import Readers
from codecairn.languages.registry import language_for, packs
from codecairn.resolve.keys import pack_keys, unpack_keys
from codecairn.resolve.linker import Batch
from support.cases import read_cases
from support.graphs import keep_nothing_unpacked, opened, snapshot
from support.projects import write_files

STEPS = 14
WORD = re.compile(r"[A-Za-z_]\w+")
CASES = [case for case in read_cases() if len(case.files) > 1]
LANGUAGES = sorted(name for name, pack in packs().items() if pack.level <= 2)


def cases_in(language):
    return [c for c in CASES if any(language_for(path) == language for path in c.files)]


def mutate(rng, text, others):
    lines = text.split("\n")
    at = rng.randrange(len(lines))
    words = WORD.findall(text) or ["x"]
    match rng.randrange(6):
        case 0:
            del lines[at]
        case 1:
            lines.insert(at, rng.choice(rng.choice(others).split("\n")))
        case 2:
            lines.insert(0, "")
        case 3:
            return re.sub(rf"\b{rng.choice(words)}\b", rng.choice(words) + "2", text)
        case 4:
            return text.replace(rng.choice(words), rng.choice(words), 1)
        case _:
            return text[: rng.randrange(len(text) + 1)]
    return "\n".join(lines)


def change(rng, root, index, sources, present):
    """One random step. `present` holds what the disk has."""
    path = rng.choice(sorted(present) or sorted(sources))
    manifests = [p for p in sources if is_indexed(p)]
    if manifests and rng.random() < 0.2:
        path = rng.choice(manifests)
    text = present.get(path, sources.get(path, ""))
    files = {}
    match rng.randrange(10):
        case 0 if path in present:
            files = {path: None}
        case 1 if path in present:
            other = rng.choice(sorted(sources))
            folder, name = other.rpartition("/")[0], path.rpartition("/")[2]
            files = {path: None, f"{folder}/{name}".lstrip("/"): text}
        case 2 | 3:
            files = dict(rng.sample(sorted(sources.items()), min(3, len(sources))))
        case 4:
            index.set_buffer("editor", path, mutate(rng, text, list(sources.values())))
        case 5:
            index.drop_editor("editor")
        case _:
            files = {path: mutate(rng, text, list(sources.values()))}
    write_files(root, {p: None if t is None else t.encode() for p, t in files.items()})
    present.update(files)
    for gone in [p for p, t in files.items() if t is None]:
        del present[gone]


def fresh_build(root, copy):
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(root, copy)
    with opened(copy) as index:
        index.rebuild()
        with index.on_disk() as view:
            return snapshot(view.graph)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("language", LANGUAGES)
def test_any_history_gives_the_graph_of_a_fresh_build(language, seed, root, tmp_path, monkeypatch):
    if is_cramped := seed == 2:
        keep_nothing_unpacked(monkeypatch)
    rng = random.Random(f"{language} {seed}")
    cases = cases_in(language)
    assert cases, "the language needs cases with several files"
    with_manifests = [case for case in cases if any(map(is_indexed, case.files))]
    chosen = [*rng.sample(cases, min(3, len(cases))), rng.choice(with_manifests or cases)]
    sources = {path: text for case in chosen for path, text in case.files.items()}
    check_history(rng, sources, root, tmp_path, is_cramped)


@pytest.mark.parametrize(
    "case",
    [case for case in CASES if case.name.startswith(("flows.md", "layouts.md"))],
    ids=lambda case: case.name,
)
def test_flowing_types_and_layouts_follow_any_history(case, root, tmp_path):
    check_history(random.Random(case.name), case.files, root, tmp_path)


def check_history(rng, sources, root, tmp_path, is_cramped=False):
    present = dict(sources)
    write_files(root, {path: text.encode() for path, text in sources.items()})
    index = Index(root)
    try:
        for step in range(STEPS):
            for _ in range(rng.randint(1, 3)):
                change(rng, root, index, sources, present)
            if rng.random() < 0.25:
                index.close()
                index = Index(root)
                change(rng, root, index, sources, present)
            with index.on_disk() as view:
                assert snapshot(view.graph) == fresh_build(root, tmp_path / "copy"), f"step {step}"
            if is_cramped:
                index.wait()
                with index.fresh():
                    pass
    finally:
        index.close()


LIBRARY = """\
class Pump:
    def start(self):
        print("on")


def make():
    return Pump()
"""
PROJECT = {
    "pumps.py": LIBRARY,
    "uses_result.py": "from pumps import make\nmake().start()\n",
    "only_calls.py": "from pumps import make\nmake()\n",
    "apart.py": "def alone(): ...\nalone()\n",
}


@pytest.mark.parametrize(
    ("old", "new", "resolved"),
    [
        ('print("on")', 'print("off")\n        print(2)', 1),
        ("class Pump", "# Moved down.\n\nclass Pump", 1),
        ("return Pump()", "return None", 2),
        ("def make()", "def make(size)", 1),
        ("def make()", "def make() -> Pump", 3),
    ],
    ids=["inside a body", "lines only", "an inferred result", "a parameter", "a result type"],
)
def test_an_edit_resolves_only_the_files_that_it_can_affect(root, old, new, resolved):
    write_files(root, PROJECT)
    with opened(root) as index:
        index.wait()
        parses, resolutions = index.work
        write_files(root, {"pumps.py": LIBRARY.replace(old, new)})
        index.wait()
        assert index.work == (parses + 1, resolutions + resolved)


def test_a_mixin_follows_its_hosts_as_they_come_and_go(root):
    host = "class Page\n  include Shown\n  def title; end\nend\n"
    write_files(root, {"shown.rb": "module Shown\n  def show = title\nend\n"})
    with opened(root) as index:
        for text, targets in (
            (host, ["Page.title"]),
            (host.replace("include Shown", ""), []),
            (host.replace("Page", "Card"), ["Card.title"]),
            (host.replace("include", "extend"), []),
            (host, ["Page.title"]),
            (None, []),
        ):
            index.wait()
            write_files(root, {"page.rb": text})
            with index.on_disk() as view:
                edges = view.graph.files["shown.rb"].resolution.edges
                assert [view.graph.symbol(edge.target).qualified for edge in edges] == targets


def test_a_parameter_follows_what_other_files_pass(root):
    kinds = "class Pump:\n    def start(self): ...\nclass Fan:\n    def start(self): ...\n"
    holder = "class Room:\n    def __init__(self, unit):\n        self.unit = unit\n"
    holder += "    def wake(self):\n        self.unit.start()\n"
    relay = "from room import Room\ndef build(part):\n    return Room(part)\n"
    user = "from kinds import *\nfrom relay import build\nbuild(Pump())\n"
    write_files(root, {"kinds.py": kinds, "room.py": holder, "relay.py": relay})
    with opened(root) as index:
        for files, targets in (
            ({"a.py": user}, ["Pump.start"]),
            ({"a.py": user.replace("Pump", "Fan")}, ["Fan.start"]),
            ({"b.py": user}, ["Fan.start", "Pump.start"]),
            ({"relay.py": relay.replace("Room(part)", "Room(None)")}, []),
            ({"relay.py": relay, "a.py": None}, ["Pump.start"]),
            ({"b.py": None}, []),
        ):
            index.wait()
            write_files(root, files)
            with index.on_disk() as view:
                edges = view.graph.files["room.py"].resolution.edges
                reached = (view.graph.symbol(edge.target) for edge in edges)
                assert sorted(s.qualified for s in reached if s.name == "start") == targets


def test_workers_that_share_a_large_batch_give_the_same_edges(root):
    module = "from m{1} import C{1}\nclass C{0}(C{1}):\n    def f{0}(self): return self.f{1}()\n"
    write_files(root, {f"m{n}.py": module.format(n, n // 3) * 4 for n in range(1500)})
    with opened(root) as index, index.on_disk() as view:
        alone = Batch(view.graph.tables, conventions_for)
        for file in view.graph.files.values():
            assert file.resolution.edges == alone.resolve(file).edges


def test_readers_are_found_as_a_scan_of_every_file_finds_them():
    chance = random.Random(8)
    files = {}
    readers = Readers(files)
    for step in range(3000):
        path = f"m{chance.randrange(600)}.py"
        if chance.random() < 0.2:
            files.pop(path, None)
        else:
            reads = pack_keys(set(chance.sample(range(5000), chance.randrange(40))))
            files[path] = SimpleNamespace(reads=reads)
        readers.note(path)
        if step > 500 and chance.random() < 0.05:
            keys = set(chance.sample(range(5000), chance.choice([1, 3, 200])))
            scanned = [p for p, f in files.items() if keys & {*unpack_keys(f.reads)}]
            assert readers.of(keys) == sorted(scanned)
