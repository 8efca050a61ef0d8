"""An answer does not depend on which files happen to be unpacked."""

import pytest

from support.graphs import keep_nothing_unpacked
from support.projects import write_files
from support.questions import asked

PROJECT = {
    "app.py": """
        import os
        from flask import Flask
        from shop.carts import Cart

        app = Flask(__name__)
        LIMIT = os.environ["CART_LIMIT"]


        @app.route("/carts/total")
        def show_total():
            return Cart().total()
        """,
    "shop/carts.py": """
        class Cart:
            def total(self):
                return describe(self)


        def describe(cart):
            return cart.total()
        """,
    "shop/gifts.py": """
        from shop.carts import Cart


        class GiftCart(Cart):
            def total(self):
                return self.wrapping.total()
        """,
    "shop/apart.py": "def alone(): ...\n",
    **{
        f"tests/test_{name}.py": "from shop.carts import Cart\ndef test_it():\n    Cart().total()\n"
        for name in "cab"
    },
}
QUESTIONS = [
    ("code_search", {"query": "cart"}),
    ("code_search", {"query": "GiftCrat"}),
    ("code_search", {"query": "CART_LIMIT"}),
    ("code_search", {"query": "GET /carts/total"}),
    ("read_symbol", {"symbol_name": "Cart"}),
    ("code_impact", {"symbol_name": "Cart.total", "direction": "both"}),
    ("code_impact", {"symbol_name": "shop/carts.py"}),
    ("flow_trace", {"symbol_name": "show_total"}),
    ("task_context", {"task": "the total of a gift cart is wrong"}),
    ("project_map", {}),
]
EDITS = {
    "none": {},
    "renamed": {"shop/gifts.py": "from shop.carts import Cart\nclass GiftCard(Cart): ...\n"},
    "removed": {"tests/test_a.py": None, "shop/gifts.py": None},
    "added": {
        "shop/a.py": "from shop.carts import describe\nclass Cartload: ...\ndescribe(Cartload())\n"
    },
}


def answers(project):
    return [project.call(tool, **arguments) for tool, arguments in QUESTIONS]


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_restored_index_answers_as_a_fresh_one(root, monkeypatch, edit):
    with asked(root) as project:
        project.write(PROJECT).session.workspace().index.wait()
    with asked(root) as project:
        with monkeypatch.context() as for_a_while:
            keep_nothing_unpacked(for_a_while)
            project.search("alone")
            restored = answers(project.write(edit))
        project.session.workspace().index.rebuild()
        assert answers(project) == restored


def test_the_first_questions_leave_other_files_packed(root, monkeypatch):
    keep_nothing_unpacked(monkeypatch)
    write_files(root, PROJECT)
    with asked(root) as project:
        project.session.workspace().index.wait()
    with asked(root) as project, project.session.workspace().index.fresh() as view:
        project.search("describe")
        project.call("read_symbol", symbol_name="describe")
        project.impact("describe")
        assert view.graph.files["shop/apart.py"]._symbols is None


def test_a_much_used_symbol_is_answered_for_without_unpacking_its_users(root, monkeypatch):
    keep_nothing_unpacked(monkeypatch)
    user = "from base import run\ndef go():\n    run()\n    go()\n    run()\n"
    users = {f"user{number:02}.py": user for number in range(12)}
    write_files(root, {"base.py": "def run(): ...\n", **users})
    with asked(root) as project:
        project.session.workspace().index.wait()
    with asked(root) as project:
        index = project.session.workspace().index

        def callers():
            with index.fresh() as view:
                graph = view.graph
                assert graph.is_common("go", 3)
                edges = graph.incoming(graph.named("run")[0])
                last = graph.files["user11.py"]
                return list(edges), last._symbols is None and last._resolution is None

        before, is_packed = callers()
        assert (len(before), is_packed) == (36, True)
        project.write({"user05.py": "from base import run\nrun()\n"})
        after, _ = callers()
        index.rebuild()
        assert (after, len(after)) == (callers()[0], 35)
