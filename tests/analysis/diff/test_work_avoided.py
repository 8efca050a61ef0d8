"""A diff resolves, parses and walks only what its answer needs."""

import pytest

from codecairn.analysis.diff import assessment, report, tests
from codecairn.analysis.entrypoints import catalogue
from codecairn.languages.comparison import reading
from codecairn.resolve import linker
from support.graphs import keep_nothing_unpacked
from support.projects import make_repository


def spy(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or real(*a, **k))
    return calls


def places(rows):
    return [(row["file"], row["line"]) for row in rows]


def test_only_the_files_that_asked_for_a_lost_name_are_resolved_again(
    diff, session, root, monkeypatch
):
    library = "def kept(x): ...\ndef rate(): ...\n"
    users = {"use.py": "import lib\nlib.rate()\n", "other.py": "import lib\nlib.kept(1)\n"}
    make_repository(root, {"lib.py": library, **users})
    (root / "lib.py").write_text(library.replace("rate", "tax"))
    session.workspace().index.wait()
    settled = spy(monkeypatch, linker._Linker, "_settle")
    assert places(diff()["broken"]) == [("use.py", 2)]
    assert {site.name for _, site in settled} == {"lib", "rate"}


def test_past_a_size_only_spelt_uses_are_sought_and_a_note_says_so(diff, monkeypatch):
    monkeypatch.setattr(assessment, "_MOST_LINES", 0)
    files = {"lib.py": "def rate(): ...\n", "use.py": "import lib\nlib.rate()\n"}
    result = diff(files, {"lib.py": "def tax(): ...\n"})
    assert places(result["broken"]) == [("use.py", 2)]
    assert any("only the uses that spell its name" in note for note in result["notes"])


def test_nothing_breaks_is_never_said_after_a_partial_search(diff, monkeypatch):
    monkeypatch.setattr(assessment, "_MOST_LINES", 0)
    fixture = "import pytest\n@pytest.fixture\ndef basket(): ...\n"
    files = {"conftest.py": fixture, "test_a.py": "def test_it(basket): ...\n"}
    result = diff(files, {"conftest.py": fixture.replace("basket", "cart")})
    assert places(result["broken"]) == [("test_a.py", 1)]


@pytest.mark.parametrize(
    ("files", "broken"),
    [
        ({"a.py": "from lib import rate as vat\nvat()\n"}, [("a.py", 1), ("a.py", 2)]),
        (
            {"z.py": "from lib import rate as vat\n", "a.py": "from z import vat as due\ndue()\n"},
            [("a.py", 1), ("a.py", 2), ("z.py", 1)],
        ),
        (
            {"a.py": "import lib\ndef f():\n    held = lib.rate\n    held()\n"},
            [("a.py", 3), ("a.py", 4)],
        ),
    ],
)
def test_a_lost_name_is_followed_through_its_aliases(diff, files, broken):
    result = diff({"lib.py": "def rate(): ...\n", **files}, {"lib.py": "def tax(): ...\n"})
    assert places(result["broken"]) == broken


def test_a_lost_import_is_followed_through_its_aliases(diff):
    files = {"lib.py": "def rate(): ...\n", "a.py": "from shop import rate as vat\nvat()\n"}
    result = diff(files | {"shop.py": "from lib import rate\n"}, {"shop.py": "\n"})
    assert places(result["broken"]) == [("a.py", 1), ("a.py", 2)]


def test_a_lost_name_is_found_behind_a_forward_reference(diff):
    main = "module Main where\nimport qualified Tea as T\none x = T.fill x\n"
    files = {"Tea.hs": "module Tea where\nfill x = x\n", "Main.hs": main}
    result = diff(files, {"Main.hs": main.replace("import qualified Tea as T", "")})
    assert places(result["broken"]) == [("Main.hs", 3)]


_FILTER = """<?php
class Blog {
    function getFilters() { return [new TwigFilter('md', [$this, 'toHtml'])]; }
    function toHtml($text) {}
}
"""
_GLOBAL = 'def toHtml(): ...\napp.jinja_env.globals["md"] = toHtml\n'


@pytest.mark.parametrize(
    ("path", "code", "template", "use"),
    [
        ("Blog.php", _FILTER, "templates/a.html.twig", "{{ title|md }}\n"),
        ("app.py", _GLOBAL, "templates/a.html", "{{ md() }}\n"),
    ],
)
def test_a_lost_name_is_followed_through_the_key_that_it_is_registered_under(
    diff, path, code, template, use
):
    result = diff({path: code, template: use}, {path: code.replace(" toHtml(", " render(")})
    assert (template, 1) in places(result["broken"])


def test_a_lost_base_breaks_the_call_of_its_constructor(diff):
    heir = 'import { Base } from "./base";\nclass A extends Base {\n constructor() { super() }\n}'
    files = {"base.ts": "export class Base {}\n", "a.ts": heir}
    result = diff(files, {"base.ts": "export class Root {}\n"})
    assert places(result["broken"]) == [("a.ts", 1), ("a.ts", 2), ("a.ts", 3)]


def test_a_lost_class_breaks_its_call_through_a_parameter(diff):
    user = "from lib import Cart\ndef make(kind: type[Cart]):\n    return kind()\n"
    result = diff({"lib.py": "class Cart: ...\n", "a.py": user}, {"lib.py": "class Bag: ...\n"})
    assert ("a.py", 3) in places(result["broken"])


def test_a_method_s_former_users_are_found_though_they_left_out_its_prefix(diff):
    model = """<?php
namespace App;
use Illuminate\\Database\\Eloquent\\Model;
class Post extends Model {
    public function scopePublished($query) { return $query; }
}
"""
    case = "<?php\nclass PostTest { function testIt() { \\App\\Post::published(); } }\n"
    files = {"Post.php": model, "tests/PostTest.php": case}
    result = diff(files, {"Post.php": model.replace("scopePublished", "scopeLive")})
    assert [(test["name"], test["depth"]) for test in result["tests"]] == [("PostTest.testIt", 0)]


def test_definitions_that_are_the_same_are_not_parsed(diff, monkeypatch):
    code = "class A:\n" + "".join(f"    def m{n}(self):\n        return {n}\n" for n in range(9))
    parsed = spy(monkeypatch, reading, "parse_as")
    result = diff({"a.py": code}, {"a.py": code.replace("return 4", "return -4")})
    assert [(row["name"], row["change"]) for row in result["changed"]] == [("A.m4", "body")]
    assert [source.count(b"def ") for _, source in parsed] == [1, 1]


def test_the_search_for_tests_stops_early_and_says_so(diff, monkeypatch):
    monkeypatch.setattr(tests, "_ENOUGH_FILES", 12)
    case = "from lib import rate\ndef test_it():\n    rate()\n"
    files = {"lib.py": "def rate(): return 1\n"} | {f"test_{n}.py": case for n in range(20)}
    first = diff(files, {"lib.py": "def rate(): return 2\n"}, limit=20)
    assert first["has_more_tests"] and first["total_test_files"] == 12
    assert any("lower bounds" in note for note in first["notes"])
    whole = diff(section="test_files", limit=20)
    assert "has_more_tests" not in whole and whole["total_test_files"] == 20
    assert whole["test_files"][:12] == first["test_files"]


def test_the_search_does_not_cross_a_large_project_unasked(diff, monkeypatch):
    monkeypatch.setattr(tests, "_WIDEST", 2)
    files = {f"m{n + 1}.py": f"import m{n}\ndef run():\n    m{n}.run()\n" for n in range(3)}
    files |= {"m0.py": "def run(): return 1\n", "test_a.py": "import m3\ndef test_it(): m3.run()\n"}
    first = diff(files, {"m0.py": "def run(): return 2\n"})
    assert first["has_more_tests"] and not first["tests"] and not first.get("untested")
    assert list(diff(section="test_files")["test_files"]) == ["test_a.py"]


def test_a_much_tested_change_leaves_room_for_the_tests_of_another(diff, monkeypatch):
    monkeypatch.setattr(tests, "_ENOUGH_FILES", 12)
    library = "def common(): return 1\ndef rare(): return 1\n"
    case = "import lib\ndef test_it():\n    lib.{}()\n"
    files = {f"test_{n}.py": case.format("common") for n in range(20)}
    files |= {"lib.py": library, "test_rare.py": case.format("rare")}
    result = diff(files, {"lib.py": library.replace("1", "2")}, limit=20)
    assert result["has_more_tests"] and "test_rare.py" in result["test_files"]


def test_a_second_page_is_not_assessed_again_but_an_edit_is(diff, monkeypatch):
    assessed = spy(monkeypatch, assessment, "_assess")
    files = {"lib.py": "def find_rate(): ...\n", "notes.md": "none\n"}
    assert not diff(files, {"lib.py": "def find_tax(): ...\n", "notes.md": "no\n"})["leftovers"]
    diff(section="tests")
    assert len(assessed) == 1
    assert places(diff(after={"notes.md": "Call find_rate.\n"})["leftovers"]) == [("notes.md", 1)]


def test_a_second_page_walks_to_no_test_though_every_file_was_let_go(diff, monkeypatch):
    keep_nothing_unpacked(monkeypatch)
    assessed = spy(monkeypatch, assessment, "_assess")
    walked = spy(monkeypatch, report, "_reaches_no_test")
    first = diff({"lib.py": "def rate(): return 1\n"}, {"lib.py": "def rate(): return 2\n"})
    assert places(first["untested"]) == places(diff(section="untested")["untested"]) != []
    assert (len(assessed), len(walked)) == (2, 1)
    case = "import lib\ndef test_it():\n    lib.rate()\n"
    assert "untested" not in diff(after={"test_lib.py": case})


def test_the_routes_as_they_were_seen_before_an_edit_are_not_read_again(diff, monkeypatch):
    app = 'from flask import Flask\napp = Flask(__name__)\n@app.get("/orders")\ndef orders(): ...\n'
    diff({"app.py": app, "test_app.py": 'def test_it(client):\n    client.get("/orders")\n'})
    read = spy(monkeypatch, catalogue, "_read")
    result = diff(after={"app.py": app.replace('"/orders"', '"/sales"')})
    assert places(result["broken"]) == [("test_app.py", 2)]
    assert len(read) == 1
