import pytest

from support.clients import mcp_client, run_cli
from support.projects import write_files
from support.questions import Project, names, size

SHOP = {
    "shop/orders.py": """
        import os
        import subprocess
        from shop.log import log_event
        from shop.store import Store

        def main():
            place(Store())

        def place(store: Store):
            log_event("placing")
            total = price(tidy(1))
            store.save(total)
            later(notify)

        def price(count):
            rate = os.environ["RATE"]
            return tidy(count) * rate

        def notify():
            subprocess.run(["mail"])
            return tidy(2)

        def later(action):
            return tidy(action())

        def tidy(value):
            return value

        def unreached(plugin):
            plugin.price(1)
        """,
    "shop/log.py": "def log_event(text):\n    print(text)\n",
    "shop/store.py": """
        import sqlite3
        import requests

        class Store:
            def save(self, total):
                raise NotImplementedError

        class Disk(Store):
            def save(self, total):
                with open("orders") as out:
                    self._copy(out)

            def _copy(self, out):
                sqlite3.connect("orders.db").execute("insert")
                requests.post("http://127.0.0.1/orders")
        """,
    "tests/test_orders.py": """
        from shop.orders import place
        from shop.store import Store

        class Fake(Store):
            def save(self, total): ...

        def test_place():
            place(Fake())
        """,
}
CHAIN = """
    def guarded(inner):
        def wrapper(request):
            return inner(request)
        return wrapper

    class Handler:
        def load(self):
            self.chain = guarded(self.answer)

        def __call__(self, request):
            return self.respond(request)

        def respond(self, request):
            return self.chain(request)

        def answer(self, request):
            return request
    """


def tree(rows: list[dict]) -> list[str]:
    return ["  " * row["depth"] + row["name"] for row in rows]


def flow(project: Project, name: str, **arguments: object) -> dict:
    return project.call("flow_trace", symbol_name=name, **arguments)


def test_steps_come_in_reading_order_without_logging_helpers_or_tests(project: Project) -> None:
    answer = flow(project.write(SHOP), "place")
    assert tree(answer["steps"]) == [
        "place",
        "  price",
        "    tidy",
        "  Store.save",
        "  Disk.save",
        "    Disk._copy",
        "  notify",
        "  later",
    ]
    rows = {row["name"]: row for row in answer["steps"]}
    assert (rows["place"]["folded"], rows["price"]["call_line"]) == (1, 11)
    assert (rows["Disk.save"]["confidence"], rows["Disk.save"]["via"]) == ("possible", "override")
    assert rows["notify"]["use"] == "callback"
    assert names(answer["callers"]) == names(answer["entry_points"]) == ["main"]
    assert "side_effects" not in answer


def test_standard_mode_shows_each_side_effect_with_its_call(project: Project) -> None:
    effects = flow(project.write(SHOP), "place", mode="standard")["side_effects"]
    assert [(row["effect"], row["name"], row["line"]) for row in effects] == [
        ("environment", "price", 16),
        ("filesystem", "Disk.save", 10),
        ("database", "Disk._copy", 14),
        ("network", "Disk._copy", 15),
        ("process", "notify", 20),
    ]
    assert effects[-1]["text"] == 'subprocess.run(["mail"])'


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.ts",
            "import fs from 'node:fs'; import { exec } from 'child_process';\n"
            "function f(m: Map<string, string>) {\nfs.readFileSync('a');\nexec('a');\n"
            "process.env.A;\nfetch('a');\nm.get('a');\n}",
        ),
        (
            "a.go",
            'package a\nimport ("os"; "os/exec"; "net/http")\nfunc f(h http.Header) {\n'
            'os.ReadFile("a")\nexec.Command("a")\nos.Getenv("A")\nhttp.Get("a")\nh.Get("a")\n}',
        ),
        (
            "a.rs",
            'use std::process::Command;\nfn f() {\nstd::fs::read("a");\nCommand::new("a");\n'
            'std::env::var("A");\nreqwest::get("a");\n}',
        ),
        (
            "A.java",
            "import java.nio.file.Files; import java.net.Socket;\nclass A { void f() {\n"
            'Files.readString(null);\nnew ProcessBuilder("a");\nSystem.getenv("A");\n'
            'new Socket("a", 1);\n} }',
        ),
    ],
    ids=lambda value: value[:6],
)
def test_side_effects_in_other_languages(project: Project, path: str, text: str) -> None:
    effects = flow(project.write({path: text}), "f", mode="deep")["side_effects"]
    assert [row["effect"] for row in effects] == ["filesystem", "process", "environment", "network"]


def test_backward_gives_the_chains_of_callers(project: Project) -> None:
    answer = flow(project.write(SHOP), "Disk._copy", direction="backward")
    assert tree(answer["steps"]) == ["Disk._copy", "  Disk.save", "    place", "      main"]
    assert "callers" not in flow(project, "place", direction="forward")


def test_a_class_or_a_file_starts_where_it_is_entered(project: Project) -> None:
    project.write(SHOP)
    assert tree(flow(project, "Disk")["steps"]) == ["Disk.save", "  Disk._copy"]
    roots = [row["name"] for row in flow(project, "shop/orders.py")["steps"] if not row["depth"]]
    assert roots == ["main", "unreached"]


def test_a_path_passes_a_callable_kept_in_an_attribute(project: Project) -> None:
    answer = flow(project.write({"h.py": CHAIN}), "Handler.__call__", to="Handler.answer")
    assert names(answer["steps"]) == ["Handler.__call__", "Handler.respond", "Handler.answer"]
    last = answer["steps"][-1]
    assert (last["confidence"], last["via"]) == ("likely", "stored")
    assert last["text"] == "return self.chain(request)"


def test_several_paths_share_their_beginning(project: Project) -> None:
    text = "def a(): b(); c()\ndef b(): z()\ndef c(): z()\ndef z(): z()\n"
    answer = flow(project.write({"a.py": text}), "a", to="z")
    assert (answer["paths"], tree(answer["steps"])) == (2, ["a", "  b", "    z", "  c", "    z"])


def test_without_a_path_it_says_where_the_trail_ends(project: Project) -> None:
    text = "class A:\n    def run(self): goal()\ndef goal(): ...\n"
    text += "def start(x): step(x)\ndef step(x): x.run()\n"
    answer = flow(project.write({"a.py": text}), "start", to="goal")
    [end] = answer["trail_ends"]
    assert (end["name"], end["line"], end["may_call"]) == ("step", 5, "A.run")
    assert names(answer["steps"]) == ["start", "step"]
    assert "paths" not in answer
    assert "the other way" in flow(project, "step", to="start")["notes"][1]


def test_a_wide_trace_keeps_its_main_line_within_the_limits(project: Project) -> None:
    body = "    x = 1\n" * 5
    text = "def top():\n" + "".join(f"    side_{n}()\n" for n in range(150)) + "    line_0()\n"
    text += "".join(f"def side_{n}():\n{body}" for n in range(150))
    text += "".join(f"def line_{n}():\n{body * 4}    line_{n + 1}()\n" for n in range(3))
    project.write({"a.py": text})
    answer = flow(project, "top")
    assert size(answer) <= 4000
    assert names(answer["steps"])[-3:] == ["line_0", "line_1", "line_2"]
    assert names(flow(project, "top", max_nodes=3)["steps"]) == ["top", "line_0", "line_1"]
    assert len(flow(project, "top", max_nodes=120)["steps"]) > len(answer["steps"])


def test_scope_picks_among_names(project: Project) -> None:
    project.write({"a/x.py": "def run(): ...\n", "b/x.py": "def run(): ...\n"})
    assert project.error("flow_trace", symbol_name="run").startswith("ambiguous_symbol")
    assert flow(project, "run", scope="b")["symbol"]["file"] == "b/x.py"


def test_through_a_client_and_the_shell(root) -> None:
    odd = '%%{x}%% "a"<b>`c`.py'
    write_files(root, SHOP | {odd: "from shop.orders import price\ndef odd(): price(1)\n"})
    printed = run_cli("flow", "Disk.save", "--mode", "standard", cwd=root).stdout
    assert "Disk.save  shop/store.py:9\n└─ Disk._copy  shop/store.py:13\n" in printed
    assert 'with open("orders") as out:' in printed
    chart = run_cli("flow", "odd", "--mermaid", cwd=root).stdout.splitlines()
    assert chart[0] == "flowchart TD"
    assert "  n0 --> n1" in chart
    label = chart[1].removeprefix('  n0["odd<br/>').removesuffix('"]')
    assert not set(label) & set('"<>`%{}')
    with mcp_client("--mcp-only", cwd=root) as agent:
        assert agent.call("flow_trace", symbol_name="main", to="Disk")["paths"] >= 1
