"""Memos follow their code, and never land on other code."""

import shutil
from textwrap import indent

import pytest

from codecairn.base.errors import IndexBuilding
from codecairn.memory.values import NewKnowledge
from support.memories import Project
from support.projects import commit, git, make_repository

RESERVE = """\
def reserve(order, stock):
    rows = sorted(order.items, key=lambda item: item.sku)
    for row in rows:
        if stock.available(row.sku) < row.count:
            raise OutOfStock(row.sku, "too few")
        stock.lock(row.sku, row.count)
    return len(rows)
"""
REFORMATTED = '''\
def reserve(
    order,
    stock,
):
    """Lock every row."""
    rows = sorted(order.items, key = lambda item: item.sku)  # a fixed order

    for row in rows:
        if (stock.available(row.sku) < row.count):
            raise OutOfStock(row.sku, 'too few')
        stock.lock(row.sku, row.count)
    return len(rows)
'''
EDITED = RESERVE.replace("< row.count", "<= row.count").replace("len(rows)", "rows")
OTHER = "def ship(parcel):\n    return parcel.carrier.collect(parcel.address)\n"


def named(source, name="hold"):
    return source.replace("reserve", name)


@pytest.fixture(params=["running", "stopped"])
def edit(request, project):
    def write(files):
        if request.param == "stopped":
            project.stop()
        project.write(files)

    return write


@pytest.fixture
def memo(project):
    project.write({"stock.py": RESERVE + OTHER})
    return project.memo("Lock rows in SKU order", entity="reserve", path="stock.py")


@pytest.mark.parametrize(
    ("source", "state"),
    [
        ("import os\n\n\n" + OTHER + RESERVE, "current"),
        (REFORMATTED, "current"),
        (RESERVE.replace("\n", "\r\n"), "current"),
        (EDITED, "changed"),
        (RESERVE.replace("        stock.lock", "    stock.lock"), "changed"),
        ("@retry\n" + RESERVE, "changed"),
        (OTHER, "gone"),
    ],
    ids=["shifted", "reformatted", "crlf", "logic", "dedented", "decorated", "deleted"],
)
def test_state_follows_the_logic(project, memo, source, state):
    project.write({"stock.py": source})
    assert project.standing(memo) == (state, "stock.py", "reserve")
    project.write({"stock.py": RESERVE})
    assert project.standing(memo)[0] == "current"


@pytest.mark.parametrize(
    ("source", "state"),
    [(RESERVE, "current"), (REFORMATTED, "current"), (EDITED, "changed")],
    ids=["same", "reformatted", "edited"],
)
def test_rename_and_move(project, memo, edit, source, state):
    edit({"stock.py": OTHER, "shop/holds.py": named(source)})
    (shown,) = project.relevant("hold").memos
    assert (shown.id, shown.state, shown.file) == (memo, state, "shop/holds.py")
    project.stop()
    assert [row["symbol"] for row in project.recall("hold")] == ["hold"]


def test_rename_and_move_with_the_index_deleted(project, memo, home):
    project.stop()
    shutil.rmtree(home / ".codecairn")
    project.write({"stock.py": None, "holds.py": named(EDITED)})
    assert project.standing(memo) == ("changed", "holds.py", "hold")


def test_a_rewrite_then_a_move(project, memo, edit):
    rewritten = "def reserve(cart):\n    return ledger.transact(cart.lines, timeout=DEADLINE)\n"
    edit({"stock.py": rewritten})
    project.relevant("ship")
    edit({"stock.py": None, "holds.py": named(rewritten)})
    assert project.standing(memo) == ("changed", "holds.py", "hold")


@pytest.mark.parametrize("first", ["cut", "paste"])
def test_a_move_in_two_saves(project, memo, first):
    steps = [{"stock.py": OTHER}, {"holds.py": named(RESERVE)}]
    for step in steps if first == "cut" else steps[::-1]:
        project.write(step)
        project.standing(memo)
    assert project.standing(memo) == ("current", "holds.py", "hold")


def test_a_function_becomes_a_method(project, memo, edit):
    method = indent(RESERVE.replace("(order, stock)", "(self, order, stock)"), "    ")
    edit({"stock.py": OTHER, "store.py": f"class Store:\n{method}"})
    assert project.standing(memo) == ("changed", "store.py", "Store.reserve")


def test_a_short_function_is_followed(project, edit):
    project.write({"tax.py": "def rate():\n    return 0.2\n"})
    memo = project.memo(entity="rate")
    edit({"tax.py": None, "vat.py": "def vat_rate():\n    return 0.2\n"})
    assert project.standing(memo) == ("current", "vat.py", "vat_rate")


def test_callers_vouch_for_a_short_edited_function(project, edit):
    main = "from {0} import {1}\ndef total(net):\n    return net + {1}(net)\n"
    project.write(
        {"a.py": "def vat(net):\n    return net * 0.2\n", "m.py": main.format("a", "vat")}
    )
    memo = project.memo(entity="vat")
    moved = "def tax(net):\n    return net * 0.25\n"
    edit({"a.py": None, "b.py": moved, "m.py": main.format("b", "tax")})
    assert project.standing(memo) == ("changed", "b.py", "tax")


def test_an_empty_method_moves_with_its_class(project, edit):
    body = "    def open(self): pass\n    def close(self): pass\n    def flush(self): pass\n"
    project.write({"a.py": f"class Sink:\n{body}"})
    memo = project.memo(entity="Sink.close")
    edit({"a.py": None, "b.py": f"class Drain:\n{body}"})
    assert project.standing(memo) == ("current", "b.py", "Drain.close")


@pytest.mark.parametrize("body", ["pass", "return None", "raise NotImplementedError"])
def test_no_jump_to_a_new_trivial_twin(project, edit, body):
    project.write({"a.py": f"def start(job):\n    {body}\n"})
    memo = project.memo(entity="start")
    edit({"a.py": None, "b.py": f"def cancel(job):\n    {body}\n"})
    assert project.standing(memo) == ("gone", "a.py", "start")


@pytest.mark.parametrize(
    "twin", ["def reserve():\n    return 42\n", RESERVE], ids=["trivial", "long"]
)
@pytest.mark.parametrize("name", ["hold", "reserve"])
def test_no_jump_to_a_twin_that_was_already_there(project, edit, twin, name):
    project.write({"a.py": twin, "b.py": named(twin, name)})
    memo = project.memo(entity="reserve", path="a.py")
    edit({"a.py": None})
    assert project.standing(memo)[0] == "gone"
    edit({"b.py": None, "lib/b.py": named(twin, name)})
    assert project.standing(memo)[0] == "gone"


@pytest.mark.parametrize("then", ["stays", "moves", "is renamed"])
def test_no_jump_to_a_near_copy(project, memo, edit, then):
    project.write({"b.py": named(EDITED, "release")})
    project.standing(memo)
    fate = {
        "stays": {},
        "moves": {"b.py": None, "c.py": named(EDITED, "release") + "    log()\n"},
        "is renamed": {"b.py": named(EDITED, "free")},
    }
    edit({"stock.py": OTHER, **fate[then]})
    assert project.standing(memo)[0] == "gone"


def test_no_choice_between_two_equal_copies(project, memo, edit):
    edit({"stock.py": OTHER, "a.py": named(RESERVE, "one"), "b.py": named(RESERVE, "two")})
    assert project.standing(memo)[0] == "gone"


def test_other_code_in_its_place_does_not_inherit(project, memo, edit):
    edit({"stock.py": "def audit(log):\n    return log.entries.count()\n" + OTHER})
    assert project.standing(memo)[0] == "gone"


def test_a_new_owner_of_the_old_name_does_not_take_it_back(project, memo):
    project.write({"stock.py": named(RESERVE)})
    project.standing(memo)
    project.write({"stock.py": OTHER.replace("ship", "reserve")})
    assert project.standing(memo) == ("gone", "stock.py", "hold")


def test_switching_branch_and_back(project, edit):
    make_repository(project.root, {"stock.py": RESERVE})
    memo = project.memo(entity="reserve")
    git(project.root, "switch", "-qc", "moved")
    commit(project.root, {"stock.py": None, "holds.py": named(EDITED)})
    assert project.standing(memo)[0] == "changed"
    git(project.root, "switch", "-qc", "without")
    commit(project.root, {"holds.py": None})
    for branch, standing in [
        ("without", ("gone", "holds.py", "hold")),
        ("main", ("current", "stock.py", "reserve")),
        ("moved", ("changed", "holds.py", "hold")),
    ]:
        edit({})
        git(project.root, "switch", "-q", branch)
        assert project.standing(memo) == standing


def test_a_file_memo_follows_its_file(project, edit):
    project.write({"stock.py": RESERVE, "deploy.yaml": "replicas: 2\n"})
    code, text = project.memo(path="stock.py"), project.memo(path="deploy.yaml")
    files = {"stock.py": None, "deploy.yaml": None, "ops/deploy.yaml": "replicas:  2\r\n"}
    edit({**files, "shop/holds.py": RESERVE})
    assert project.standing(code) == ("current", "shop/holds.py", "")
    assert project.standing(text) == ("current", "ops/deploy.yaml", "")
    assert [memo.id for memo in project.relevant("reserve").memos] == [code]
    edit({"deploy.yaml": "replicas: 3\n"})
    assert project.standing(text)[0] == "changed"


def test_the_result_says_what_each_item_attached_to(project):
    cart = "class Cart:\n    def total(self):\n        return 1\n"
    project.write({"a/cart.py": cart, "b/bill.py": "def total():\n    return 2\n"})
    cases = [
        ({"entity": "Cart::total()"}, "symbol", "Cart.total"),
        ({"entity": "total", "path": "a\\cart.py"}, "symbol", "Cart.total"),
        ({"entity": "total", "path": str(project.root / "b/bill.py")}, "symbol", "total"),
        ({"entity": "total", "path": "b"}, "symbol", "total"),
        ({"entity": "a/cart.py:3"}, "symbol", "Cart.total"),
        ({"entity": "b/bill.py:total"}, "symbol", "total"),
        ({"entity": "结算", "path": "a/cart.py"}, "file", None),
        ({"entity": "cart.py"}, "file", None),
        ({"entity": "total"}, "nothing", None),
        ({"entity": "Cart", "path": "../elsewhere.py"}, "nothing", None),
        ({"path": "missing.py"}, "nothing", None),
    ]
    result = project.call("memo", items=[{"content": "x", **item} for item, _, _ in cases])
    assert [(a["to"], a.get("symbol")) for a in result["anchors"]] == [c[1:] for c in cases]
    assert "a/cart.py:2, b/bill.py:1" in result["anchors"][8]["remark"]
    assert [memo["state"] for memo in project.recall()][:4] == [*["unanchored"] * 3, "current"]


def test_a_memo_on_unsaved_code_anchors_once_it_is_saved(project):
    project.write({"stock.py": OTHER})
    index = project.workspace.index
    index.set_buffer("editor", "stock.py", OTHER + RESERVE)
    memo = project.memo(entity="reserve")
    assert project.standing(memo) == ("unanchored", "stock.py", "reserve")
    project.write({"stock.py": OTHER + EDITED})
    index.close_buffer("editor", "stock.py")
    assert project.standing(memo)[0] == "current"
    project.stop()
    project.write({"stock.py": OTHER + RESERVE})
    assert project.standing(memo)[0] == "changed"


def test_a_rename_that_is_never_saved_leaves_no_trace(project, memo):
    index = project.workspace.index
    index.set_buffer("editor", "stock.py", named(RESERVE) + OTHER)
    assert project.standing(memo) == ("current", "stock.py", "hold")
    index.close_buffer("editor", "stock.py")
    assert project.standing(memo) == ("current", "stock.py", "reserve")
    assert project.recall("hold") == []


def test_pitfalls_and_decisions_come_first_and_the_cut_is_told(project):
    project.write({"cart.py": "class Cart:\n    def total(self):\n        return 1\n"})
    project.memo("on the class", entity="Cart", category="决策")
    project.memo("the trap", entity="total", category="pitfall")
    for number in range(5):
        project.memo(f"change {number}", entity="total", category="change")
    found = project.relevant("total", limit=3)
    assert [memo.content for memo in found.memos] == ["the trap", "on the class", "change 4"]
    assert found.notes == ("This code has 4 more memos: see system_recall.",)
    with project.workspace.index.fresh() as view:
        listed = project.memory.in_file(view, "cart.py")
    assert [(row.line, row.content) for row in listed[:2]] == [(1, "on the class"), (2, "the trap")]


def test_a_question_creates_no_store_and_sees_another_process_write(project):
    project.write({"stock.py": RESERVE})
    assert project.relevant("reserve").memos == ()
    assert project.recall() == []
    assert [path.name for path in project.root.iterdir()] == ["stock.py"]
    with Project(project.root) as other:
        first = other.memo("one", entity="reserve")
        assert [memo.id for memo in project.relevant("reserve").memos] == [first]
        other.call("revise_memo", memo_id=first, action="retract")
    assert project.relevant("reserve").memos == ()


def test_recorded_facts_are_flagged_when_their_code_changes(project):
    project.write({"stock.py": RESERVE + OTHER, "README.md": "Shop\n"})
    files = ("stock.py", "README.md")
    fact = NewKnowledge(
        category="design", summary="Rows lock in order", files=files, symbols=("reserve",)
    )
    ids = project.memory.record_knowledge([fact])
    assert [(f.id, f.summary, f.files) for f in project.memory.knowledge_entries()] == [
        (*ids, fact.summary, files)
    ]
    assert project.recall() == []
    project.write({"stock.py": RESERVE})
    assert project.memory.knowledge_states(ids) == {ids[0]: "current"}
    project.write({"stock.py": EDITED})
    assert project.memory.knowledge_states(ids) == {ids[0]: "changed"}
    assert project.memory.record_knowledge([fact]) == ids
    assert project.memory.knowledge_states(ids) == {ids[0]: "current"}
    project.call("revise_memo", memo_id=ids[0], action="retract")
    assert (project.memory.knowledge_entries(), project.memory.withdrawn_ids()) == ([], set(ids))


def test_a_memo_written_before_the_index_is_ready_anchors_later(project, monkeypatch):
    def building(*_):
        raise IndexBuilding("The index is being built", "Try again.")

    project.write({"stock.py": RESERVE, "notes.txt": "Hello"})
    with monkeypatch.context() as patch:
        patch.setattr(project.workspace.index, "fresh", building)
        code, text = project.memo(entity="reserve"), project.memo(path="notes.txt")
        assert "not ready" in project.call("system_recall", keywords="")["notes"][0]
    assert project.standing(code) == ("current", "stock.py", "reserve")
    assert project.standing(text) == ("current", "notes.txt", "")
    project.write({"stock.py": EDITED})
    assert project.standing(code)[0] == "changed"


def test_no_jump_to_the_same_method_of_a_neighbouring_class(project, edit):
    method = "    def size(self, unit):\n        return convert(self.value, unit, DIGITS)\n"
    shapes = "class Area:\n    kind = 1\n{}class Length:\n    kind = 2\n{}"
    project.write({"a.py": shapes.format(method, "")})
    memo = project.memo(entity="Area.size")
    edit({"a.py": shapes.format("", method)})
    assert project.standing(memo)[0] == "gone"


def test_a_method_is_followed_into_its_base_class(project, edit):
    method = "    def size(self, unit):\n        return convert(self.value, unit, DIGITS)\n"
    shapes = "class Shape:\n    kind = 1\n{}class Area(Shape):\n    kind = 2\n{}"
    project.write({"a.py": shapes.format("", method)})
    memo = project.memo(entity="Area.size")
    edit({"a.py": shapes.format(method, "")})
    assert project.standing(memo) == ("current", "a.py", "Shape.size")
