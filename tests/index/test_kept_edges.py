"""An edited file keeps the edges of the sites that the edit left alone."""

import random

import pytest

from codecairn.frameworks import conventions_for
from codecairn.resolve.linker import Batch, _Linker
from support.cases import read_cases
from support.graphs import calls, opened
from support.projects import write_files

SHOP = """\
class Pump:
    def start(self): ...
    def stop(self): ...


def first():
    Pump().start()


def second():
    Pump().stop()
"""
#: What `left` and `right` hold depends on which of them is asked about first.
TANGLED = """\
class A:
    def go(self): ...
    def other(self): return B()
class B:
    def go(self): ...
    def other(self): return C()
class C:
    def go(self): ...
    def other(self): return A()
def left(n):
    return right(n).other() if n else A()
def right(n):
    return left(n).other() if n else B()
"""


def assert_as_if_resolved_anew(index, path):
    with index.fresh() as view:
        file = view.graph.files[path]
        anew = Batch(view.graph.tables, conventions_for).resolve(file)
        assert file.resolution.edges == anew.edges
        assert file.resolution.unresolved == anew.unresolved


def test_only_the_changed_lines_are_evaluated(root, monkeypatch):
    write_files(root, {"shop.py": SHOP})
    with opened(root) as index:
        index.wait()
        lines, evaluate = set(), _Linker._site
        monkeypatch.setattr(
            _Linker, "_site", lambda self, n, site: (lines.add(site.line), evaluate(self, n, site))
        )
        write_files(root, {"shop.py": SHOP.replace("start()\n", "start()\n    second()\n")})
        assert ("first", "second") in calls(index)
        assert lines == {8}
        assert_as_if_resolved_anew(index, "shop.py")


@pytest.mark.parametrize("gone", ["def test_stop(pump):\n    Pump().stop()\n", "LIMIT = 3\n"])
def test_removing_what_nothing_names_evaluates_no_site(root, monkeypatch, gone):
    write_files(root, {"shop.py": gone + SHOP})
    with opened(root) as index:
        index.wait()
        with monkeypatch.context() as patch:
            evaluated = []
            patch.setattr(_Linker, "_site", lambda self, number, site: evaluated.append(site))
            write_files(root, {"shop.py": SHOP})
            assert ("second", "Pump.stop") in calls(index)
        assert not evaluated
        assert_as_if_resolved_anew(index, "shop.py")


def test_a_site_follows_the_cycles_that_were_entered_before_it(root):
    use = "from tangled import *\ndef use():\n{}    right(1).go()\n    left(1).go()\n"
    write_files(root, {"tangled.py": TANGLED, "use.py": use.format("")})
    with opened(root) as index:
        index.wait()
        for line in ("    left(2).other()\n", "", "    print()\n"):
            write_files(root, {"use.py": use.format(line)})
            assert_as_if_resolved_anew(index, "use.py")


def test_a_rule_that_reads_a_signature_follows_its_text(root):
    box = "import attrs\n@attrs.define\nclass Box:\n    _size: int = attrs.field({}='n')\n"
    write_files(root, {"box.py": box.format("repr"), "use.py": "from box import *\nBox(size=1)\n"})
    with opened(root) as index:
        for keyword, is_linked in (("repr", True), ("alias", False), ("repr", True)):
            write_files(root, {"box.py": box.format(keyword)})
            with index.fresh() as view:
                (field,) = view.graph.named("_size")
                assert bool(view.graph.incoming(field)) == is_linked


def test_a_change_to_a_cycle_of_locals_reaches_whoever_reads_any_of_them(root):
    library = """class A { go() {} }
class B { go() {} }
export function make() {
  function first() { return a }
  function second() { return b }
  let a = b || new A();
  let b = a;
  return {first, second}
}
"""
    use = 'import {make} from "./lib";\nmake().second().go()\n'
    write_files(root, {"lib.js": library, "use.js": use})
    with opened(root) as index:
        assert ("use.js", "A.go") in calls(index)
        write_files(root, {"lib.js": library.replace("new A", "new B")})
        assert ("use.js", "B.go") in calls(index)


def test_a_column_follows_the_order_in_which_a_migration_adds_and_drops_it(root):
    path, add, drop = "database/migrations/1.php", "string('title')", "dropColumn('title')"
    migration = """<?php
return new class extends Migration { function up() {
    Schema::table('posts', function (Blueprint $table) { $table->%s; $table->%s; });
} };
"""
    model = """<?php
use Illuminate\\Database\\Eloquent\\Model;
class Post extends Model { function heading() { return $this->title; } }
"""
    write_files(root, {"Post.php": model})
    with opened(root) as index:
        for order, is_linked in (((drop, add), True), ((add, drop), False), ((drop, add), True)):
            write_files(root, {path: migration % order})
            with index.fresh() as view:
                assert any(map(view.graph.incoming, view.graph.named("title"))) == is_linked


@pytest.mark.parametrize("seed", range(4))
def test_moving_and_dropping_lines_in_any_case(root, seed):
    rng = random.Random(seed)
    with opened(root) as index:
        for case in rng.sample(list(read_cases()), 12):
            write_files(root, case.files)
            with index.fresh() as view:
                # A script with no extension is source only while its first line stays.
                paths = sorted(path for path in view.graph.files if "." in path)
            for path in rng.choices(paths, k=4):
                lines = case.files[path].split("\n")
                line = lines.pop(rng.randrange(len(lines)))
                lines.insert(rng.randint(0, len(lines)), rng.choice((line, "")))
                write_files(root, {path: "\n".join(lines)})
                assert_as_if_resolved_anew(index, path)
            write_files(root, dict.fromkeys(case.files))
