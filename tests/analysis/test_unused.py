"""What nothing uses, and all that must not pass for it."""

import threading

import pytest

from codecairn.analysis.unused.report import unused_in
from codecairn.base.cancellation import Cancelled, cancellation
from codecairn.base.errors import IndexBuilding
from codecairn.workspace.code.unused import find_unused
from support.clients import run_cli
from support.questions import asked, names

MAIN = "import shop\n\ndef main():\n    shop.sell()\n"
SELL = "def sell():\n    pass\n\n"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    with asked(tmp_path / "project") as project:
        yield project


def verdicts(project, files):
    rows = project.write(files).call("find_unused", section="unused", limit=100)["unused"]
    return {row["name"]: row["sure"] for row in rows}


def test_it_lists_what_only_unused_code_reaches_and_sets_tests_apart(project):
    project.write(
        {
            "main.py": MAIN,
            "shop.py": "from tax import rate, shared\n\ndef sell():\n    shared()\n\n"
            "def refund():\n    return rate() + shared()\n\n"
            "def ping():\n    pong()\n\ndef pong():\n    ping()\n\ndef probe():\n    pass\n",
            "tax.py": "def rate():\n    return rate()\n\ndef shared():\n    pass\n",
            "tests/test_shop.py": "from shop import probe\n\ndef test_it():\n    probe()\n",
        }
    )
    result = project.call("find_unused")
    assert [(row["name"], row.get("only_used_by")) for row in result["unused"]] == [
        ("refund", None),
        ("rate", ["refund"]),
        ("ping", ["pong"]),
        ("pong", ["ping"]),
    ]
    assert result["total_sure"] == 4 and result["unused"][0]["lines"] == [6, 7]
    assert names(result["test_only"]) == ["probe"]
    assert names(project.call("find_unused", scope="tax.py")["unused"]) == ["rate"]
    assert project.call("find_unused", limit=3)["next_offset"] == 3
    printed = run_cli("unused", "--root", project.root).stdout
    assert "only used by refund" in printed and "Used only by tests" in printed


def test_a_folder_about_tests_of_another_sort_is_the_applications(project):
    files = {"lab_tests/panel.py": "def spare_part():\n    pass\n", "unit_tests/rig.py": SELL}
    files["main.py"] = "import lab_tests.panel\n"
    assert verdicts(project, files) == {"spare_part": True}


def test_a_namesake_is_told_apart_and_an_edit_is_seen(project):
    files = {"main.py": MAIN + "import old\n", "shop.py": SELL, "old.py": SELL}
    assert verdicts(project, files) == {"sell": True}
    assert verdicts(project, {"jobs.cron": "0 * * * * run old:sell\n"}) == {}


@pytest.mark.parametrize(
    "files",
    [
        {"shop.py": SELL + "import hooks\n\n@hooks.on('x')\ndef spare_part():\n    pass\n"},
        {"page.html": "{{ spare_part }}"},
        {"jobs.yaml": "run: spare-part\n"},
        {"run.py": "NAME = 'shop.spare_part'\nprint(NAME)\n"},
        {"broken.py": "def (:\n  spare_part(\n"},
        {"script.unknown": "call spare_part\n"},
        {"api.py": "from shop import spare_part\n"},
        {"pyproject.toml": "[project]\nname = 'shop'\nclassifiers = []\n"},
        {"shop.py": SELL + "import lib\n\nclass SparePart(lib.Model):\n    def hook(self): ...\n"},
    ],
)
def test_what_counts_as_used(project, files):
    spare = {"main.py": MAIN, "shop.py": SELL + "def spare_part():\n    pass\n"}
    assert verdicts(project, spare) == {"spare_part": True}
    assert verdicts(project, files) == {}


@pytest.mark.parametrize(
    "more",
    [
        "def main(kind):\n    getattr(load(), f'spare_{kind}')()\n",
        "def main(kind):\n    getattr(load(), 'spare_' + kind)()\n",
        "def main(kind):\n    getattr(shop, kind)()\n",
        "register(shop)\n",
        "# Operators call spare_part from a shell.\n",
    ],
)
def test_what_may_be_used_is_not_sure_and_neither_is_what_it_reaches(project, more):
    shop = "def spare_part():\n    _helper()\n\ndef _helper():\n    pass\n"
    files = {"main.py": "import shop\n" + more, "shop.py": shop}
    assert verdicts(project, files) == {"spare_part": False, "_helper": False}


def test_methods_that_a_library_may_call(project):
    shop = """
        from django.db import models
        from http.server import BaseHTTPRequestHandler
        class Order(models.Model):
            def clean_fields(self): ...
            def net_total(self): ...
            def old_total(self): ...
            def __str__(self): ...
        class Quiet:
            def log_message(self): ...
        class Handler(Quiet, BaseHTTPRequestHandler):
            def do_GET(self): ...
        class Converter:
            def to_python(self): ...
        def sell():
            print(Order().net_total(), Converter())
        """
    assert verdicts(project, {"main.py": MAIN, "shop.py": shop}) == {"Order.old_total": True}


def test_a_value_that_is_made_by_a_call_keeps_what_it_calls(project):
    shop = SELL + "def start():\n    pass\n\nSTARTED = start()\nLIMIT = 3\n"
    assert verdicts(project, {"main.py": MAIN, "shop.py": shop}) == {
        "LIMIT": True,
        "STARTED": False,
    }


def test_a_packages_api_is_what_its_front_exports(project):
    files = {
        "package.json": '{"name": "p", "main": "lib/index.js"}',
        "src/index.ts": "export * from './all';\nexport { one } from './some';\n",
        "src/all.ts": "export function whole() {}\nfunction hidden() {}\n",
        "src/some.ts": "export function one() {}\nexport function other() {}\n",
    }
    assert verdicts(project, files) == {"hidden": True, "other": True}


def test_go(project):
    code = """
        package main
        const (
            first = iota
            second
        )
        type store struct{}
        func (s store) Get() {}
        func (s store) Put() {}
        func (s store) old() {}
        func (s store) String() string { return "" }
        type spare struct{}
        func (s spare) Get() {}
        func init() {}
        func main() { store{}.Get(); store{}.String(); println(second) }
        """
    assert verdicts(project, {"go.mod": "module a.test/app\n", "main.go": code}) == {
        "spare": True,
        "spare.Get": True,
        "store.old": True,
        "store.Put": False,
    }


def test_routes_and_templates_are_less_sure(project):
    app = """
        from flask import Flask, render_template
        app = Flask(__name__)
        @app.get("/orders")
        def orders(kind):
            return render_template("orders.html") + render_template(f"mail/{kind}.html")
        @app.get("/legacy")
        def legacy(): ...
        """
    pages = {"orders.html": '<a href="/orders">x</a>', "old.html": "x", "mail/hi.html": "x"}
    project.write({"app.py": app} | {f"templates/{name}": text for name, text in pages.items()})
    result = project.call("find_unused")
    assert result["unused"] == []
    assert [(row["name"], row["sure"]) for row in (*result["routes"], *result["templates"])] == [
        ("GET /legacy", False),
        ("old.html", False),
    ]


def test_what_was_not_judged_is_named(project):
    project.write({"a.py": "def spare():\n    pass\ndef (:\n", "b.lua": "function f() end\n"})
    result = project.call("find_unused")
    assert result["unused"] == []
    assert "Not judged: 1 file with syntax errors, 1 file in lua." in result["notes"]


def test_an_unfinished_index_is_refused_and_a_question_can_be_cancelled(project):
    with project.write({"shop.py": SELL}).session.code.question() as question:
        question.view.complete = False
        with pytest.raises(IndexBuilding):
            find_unused(question, None, 20, 0)
        (stopped := threading.Event()).set()
        token = cancellation.set(stopped)
        with pytest.raises(Cancelled):
            unused_in(question.graph)
        cancellation.reset(token)


def test_it_says_that_excluded_files_were_not_read(project):
    project.write({".codecairn.toml": 'exclude = ["old"]\n', "shop.py": SELL})
    assert "excludes was not searched" in project.call("find_unused")["notes"][-1]


COMPILED = {
    "src/main.rs": """
        struct Bytes;
        impl std::ops::Deref for Bytes {
            type Target = u8;
            fn deref(&self) -> &u8 { &0 }
        }
        fn stale() {}
        extern "C" fn for_others() {}
        fn main() { let _ = Bytes; }
    """,
    "App.java": """
        public class App extends Thread {
            @Override public void run() {}
            @PostConstruct private void wire() {}
            private void stale() {}
            public static void main(String[] given) { new App().start(); }
        }
    """,
    "App.cs": """
        class App : System.Exception {
            public override string ToString() => "";
            [OnDeserialized] private void Wire() {}
            private void stale() {}
            static void Main() { new App(); }
        }
    """,
    "index.php": """
        <?php
        class App {
            public function __toString() { return ""; }
            private function stale() {}
        }
        echo new App();
    """,
}


@pytest.mark.parametrize("path", COMPILED)
def test_what_a_language_or_a_library_calls_is_used(project, path):
    found = verdicts(project, {path: COMPILED[path]})
    assert {name.rpartition(".")[2]: sure for name, sure in found.items()} == {"stale": True}
