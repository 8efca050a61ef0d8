"""After an edit of a large file, little is read again, and the facts are as if all had been."""

import random
from functools import partial

import pytest

from codecairn.facts.files import pack, unpack
from codecairn.frameworks import key_readers
from codecairn.index.workers.pool import Pool
from codecairn.languages import extract as extraction
from codecairn.languages.extract import Earlier, extract
from codecairn.languages.mending import mend
from codecairn.languages.reuse import unchanged
from codecairn.languages.walk.builder import Builder
from support.graphs import calls, opened
from support.projects import write_files

HEADER = """\
import os
from django.conf import settings
from .base import Base, Store, cached

TOTAL = 0
"""
PART = '''

def plain#(a, b: Store = None, *rest, **named) -> list[Store]:
    """Says what it does."""
    found = [x.name for x in a.items() if isinstance(x, Store)]
    return sorted(found, key=lambda item: later.rank(item, "shop.models.Order"))


@cached(timeout=3)
async def nesting#(path):
    from os.path import join

    class Local(Base):
        size = 1

        def grow(self):
            self.size = helper(join(path, "a"))

    def helper(name):
        return late.open(name)

    late = Local()
    with late.lock() as held:
        held.save()
        # "not.a.Path"
    return late


def counts#():
    global TOTAL
    TOTAL = Store()


class View#(Base):
    """A class."""

    template_name = "shop/view#.html"
    # What it holds.
    store = Store()

    def __init__(self, store):
        super().__init__()
        self.store = store
        self.count = 0

    def short(self): return self.store.get(name="a", order=["-created"])

    def get_context_data(self):
        row = self.store.filter(Q(owner__email="x")).first()
        return {"row": row, "debug": settings.DEBUG}

    def run(self):
        if self.count:
            return super().run()
        raise ValueError(f"{self.store.name} é")

    @property
    def count(self):
        return os.environ["COUNT#"]

    @overload
    def twin(self, a: int) -> int: ...

    def twin(self, a):
        return type(self).run(self)

    class Meta:
        def inner(self):
            return self.twin(1)


if os.name:
    def branch#(a):
        b = a or Store()
        return b
'''
LINES = [
    "self.extra = Store()",
    "other.call(self.store, 1)",
    "return super().twin(a)",
    "def added(self): return self.run()",
    "class Split(Base):",
    "class Generic[T]:",
    "if TOTAL:",
    "@cached",
    "global TOTAL",
    "from django.conf import settings",
    "# a comment",
    '"""',
    "call(",
    "",
]


def module(parts):
    numbered = (PART.replace("# ", "% ").replace("#", str(n)) for n in range(parts))
    return (HEADER + "".join(numbered).replace("% ", "# ")).encode()


def read(source, before=None):
    earlier = Earlier(*unpack(before)) if before else None
    return pack("python", source, extract("python", source, key_readers("python", ""), "", earlier))


def edited(source, chance):
    lines = source.split(b"\n")
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, other = chance.randrange(len(lines)), chance.randrange(len(lines))
        indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
        match chance.randrange(7):
            case 0:
                del lines[at : at + chance.choice([1, 1, 9])]
            case 1:
                lines[at:at] = lines[other : other + chance.choice([1, 9])]
            case 2:
                lines[at] = lines[at].replace(b"e", b"ee", 1)
            case 3:
                lines.insert(at, b"    " * chance.randrange(3) + chance.choice(LINES).encode())
            case _:
                lines.insert(at + chance.randrange(2), indent + chance.choice(LINES).encode())
    return b"\n".join(lines)


@pytest.mark.parametrize("seed", range(3))
def test_the_facts_are_those_of_a_fresh_reading(seed, monkeypatch):
    monkeypatch.setattr(extraction, "LARGE_BYTES", 0)
    chance, source = random.Random(seed), module(2)
    before = read(source)
    for _ in range(40):
        text = edited(source, chance)
        after = read(text, before)
        assert after == read(text), text.decode()
        if not unpack(after)[1].head.errors:
            source, before = text, after


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("class View1(Base):", "class Renamed(Base):"),
        ("class View1(Base):", "class View1[Store](Base):"),
        ("class View1(Base):", "def view(self):"),
        (
            "    def run(self):",
            "class Split(Base):\n    def a(self): ...\n\n    def run(self):",
        ),
        ("TOTAL = 0\n", ""),
        ("from django.conf import settings\n", ""),
        ("super().run()", "super().twin()"),
        ("TOTAL = 0\n", "class Options(BaseSettings):\n    port: int\n"),
        ("TOTAL = 0\n", 'TOTAL = 0\n\n"""\n'),
        ("    return late\n", "    return late\n# between\n    late.more()\n"),
    ],
)
def test_an_edit_that_bears_on_other_functions(old, new):
    source = module(15)
    text = source.replace(old.encode(), new.encode(), 1)
    assert text != source
    assert read(text, read(source)) == read(text)
    assert read(source, read(text)) == read(source)


def test_mended_facts_are_not_copied():
    good = module(15)
    broken = good.replace(b"TOTAL = 0", b"TOTAL = call(\n[", 1)
    mended = pack("python", broken, mend("python", good, broken, partial(extract, "python")))
    assert read(good, mended) == read(good)


def test_a_write_and_unsaved_text_are_read_with_the_version_before(root, monkeypatch):
    source = module(15).decode()
    write_files(root, {"shop.py": source})
    with opened(root) as index:
        index.wait()
        sent, parse = [], Pool.parse
        monkeypatch.setattr(Pool, "parse", lambda pool, r: sent.extend(r) or parse(pool, r))
        write_files(root, {"shop.py": source + "def written(): plain3(1)\n"})
        assert ("written", "plain3") in calls(index)
        index.set_buffer("editor", "shop.py", source + "def typed(): plain4(1)\n")
        assert ("typed", "plain4") in calls(index)
    assert [request.earlier is not None for request in sent if request.source] == [True, True]


def test_only_the_changed_functions_are_parsed_and_walked(monkeypatch):
    method = "    def m%d(self, a):\n        b = self.store.get(a)\n        return b.total()\n\n"
    source = ("class Many:\n" + "".join(method % n for n in range(300)) + "END = 1\n").encode()
    text = source.replace(b"m40(self, a):\n", b"m40(self, a):\n        a.check()\n")
    before, expected = read(source), read(text)
    walked, parsed = [], []
    inside, parse = Builder.inside, unchanged.parse
    monkeypatch.setattr(Builder, "inside", lambda w, s: walked.append(s.name) or inside(w, s))
    monkeypatch.setattr(unchanged, "parse", lambda *given: parsed.extend(given[2]) or parse(*given))
    assert read(text, before) == expected
    assert walked == ["Many", "m40"]
    assert sum(part.end_byte - part.start_byte for part in parsed) < 300
