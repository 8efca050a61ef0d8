import shlex
import subprocess
import sys

import pytest

from codecairn.tools.calling import call_tool

LIBRARY = """\
def inner():
    return 1


def outer():
    return inner()


def lonely():
    return 2
"""
PYTHON = {
    "lib.py": LIBRARY,
    "tests/conftest.py": "import pytest, lib\n@pytest.fixture\ndef value(): return lib.outer()",
    "tests/test_far.py": "def test_far(value):\n    assert value\n",
    "tests/test_it's near.py": "import lib\nclass TestIt:\n def test_near(self): lib.inner()",
    "tests/test_other.py": "import lib\ndef test_other(): ...\n",
}


def test_tests_come_nearest_first_with_a_command_that_runs_them(diff, root):
    result = diff(PYTHON, {"lib.py": LIBRARY.replace("1", "3").replace("2", "4")})
    assert [(row["name"], row["depth"], row["reason"]) for row in result["tests"]] == [
        ("TestIt.test_near", 1, "uses inner"),
        ("test_far", 3, "uses value, which reaches inner"),
    ]
    assert [row["name"] for row in result["untested"]] == ["lonely"]
    (command,) = result["test_commands"]
    words = [sys.executable, *shlex.split(command)[1:], "-p", "no:cacheprovider"]
    assert "2 passed" in subprocess.run(words, cwd=root, capture_output=True, text=True).stdout


def test_the_users_of_a_removed_function_are_chosen(diff):
    result = diff(PYTHON, {"lib.py": LIBRARY.replace("def inner():\n    return 1", "")})
    assert set(result["test_files"]) == {"tests/test_it's near.py", "tests/test_far.py"}


def test_a_likely_way_chooses_every_file_and_a_doubtful_one_pads_nothing(diff):
    app = """\
def usual(): return 1
def rare(): return 1
def run(kind):
    usual()
    try:
        pass
    except OSError:
        if kind:
            rare()
"""
    files = {f"test_{n}.py": "import app\ndef test_it():\n    app.run(0)\n" for n in range(14)}
    files["test_rare.py"] = "import app\ndef test_it():\n    app.rare()\n"
    result = diff({"app.py": app} | files, {"app.py": app.replace("l(): return 1", "l(): ...")})
    assert result["total_test_files"] == 14
    result = diff(after={"app.py": app.replace("rare(): return 1", "rare(): ...")})
    assert result["test_files"] == ("test_rare.py",)
    assert any("unlikely ways are left out" in note for note in result["notes"])


@pytest.mark.parametrize("others", [0, 300], ids=["small project", "large project"])
def test_pages_of_tests_go_on_from_the_first_answer(diff, session, others):
    library = "def inner(): return 1\n" + "".join(
        f"def step{n}(): {f'step{n - 1}' if n else 'inner'}()\n" for n in range(5)
    )
    files = {"lib.py": library} | {f"other{n}.py": "" for n in range(others)}
    for n in range(5):
        cases = "".join(f"def test_{n}{m}(): lib.step{4 - n}()\n" for m in range(4))
        files[f"test_{n}.py"] = f"import lib\n{cases}"
    diff(files, {"lib.py": library.replace("return 1", "return 2")})
    for tool, about in (("code_impact", {"symbol_name": "inner"}), ("diff_impact", {})):
        rows = list(call_tool(session, tool, about).tests)
        page = about | {"section": "tests", "limit": 3}
        while more := call_tool(session, tool, page | {"offset": len(rows)}).tests:
            rows += more
        assert sorted(row.name for row in rows) == [
            f"test_{n}{m}" for n in range(5) for m in range(4)
        ]


@pytest.mark.parametrize(
    ("library", "test", "is_chosen"),
    [
        (
            "class V:\n def visit(self, k):\n  getattr(self, f'visit_{k}')()\n"
            " def visit_name(self): return 1\n",
            "def test_it(v: lib.V): v.visit('name')",
            True,
        ),
        ("def mark(f): return 1\n@mark\ndef unused(): ...\n", "def test_it(): ...", True),
        ("def f(): return 1\nTABLE = [f]\n", "def test_it(): ...", False),
        (
            "class C:\n @property\n def p(self): ...\n @p.setter\n def p(self, v): return 1\n",
            "def test_it(c: lib.C): assert c.p == 2",
            False,
        ),
        (
            "class C:\n @property\n def p(self): ...\n @p.setter\n def p(self, v): return 1\n",
            "def test_it(c: lib.C): c.p = 2",
            True,
        ),
        ("class C:\n def reply(self): return 1\n", "def test_it(reply): reply()", False),
    ],
    ids=["built name", "run on import", "only held", "getter", "setter", "a local's name"],
)
def test_ways_that_are_no_plain_call(diff, library, test, is_chosen):
    files = {"lib.py": library, "test_lib.py": f"import lib\n{test}\n"}
    result = diff(files, {"lib.py": library.replace("return 1", "return 2")})
    assert bool(result["tests"]) is is_chosen


def test_a_test_that_asks_for_a_url_reaches_its_handler(diff):
    views = "def show(request, pk): return 1\ndef other(request): ...\n"
    files = {
        "views.py": views,
        "urls.py": "from django.urls import path\nimport views\nurlpatterns = [\n"
        " path('orders/<int:pk>/', views.show, name='order'), path('orders/', views.other)]\n",
        "tests/test_web.py": "def test_path(client): client.get('/orders/7/?full=1')\n"
        "def test_filled(client, n): client.get(f'/orders/{n}/')\n"
        "def test_label(client): client.get(reverse('shop:order', args=[7]))\n"
        "def test_other(client): client.get('/orders/')\n",
    }
    result = diff(files, {"views.py": views.replace("return 1", "return 2")})
    assert [row["name"] for row in result["tests"]] == ["test_path", "test_filled", "test_label"]


def test_a_request_reaches_only_its_own_handler_of_those_written_in_place(diff):
    store = "export function all() { return 1; }\n"
    files = {
        "store.js": store,
        "app.js": "import { all } from './store';\nexport function mount(app) {\n"
        "  app.get('/orders', (q, r) => all());\n  app.get('/health', (q, r) => 0);\n}\n",
        "orders.test.js": "it('lists', () => client.get('/orders'));\n",
        "health.test.js": "it('lives', () => client.get('/health'));\n",
    }
    result = diff(files, {"store.js": store.replace("1", "2")})
    assert result["test_files"] == ("orders.test.js",)


def test_a_request_by_another_method_reaches_another_handler(diff):
    app = "@app.post('/orders')\ndef add(): return 1\n"
    tests = "def test_add(c): c.post('/orders')\ndef test_list(c): c.get('/orders')\n"
    result = diff({"app.py": app, "test_app.py": tests}, {"app.py": app.replace("1", "2")})
    assert [row["name"] for row in result["tests"]] == ["test_add"]


ITEMS = """\
from fastapi import APIRouter, FastAPI
from config import settings
router = APIRouter(prefix="/items")
@router.delete("/{id}")
def delete_item(id: int): return 1
app = FastAPI()
app.include_router(router, prefix=settings.API)
"""


@pytest.mark.parametrize(
    ("name", "request_line", "is_chosen"),
    [
        ("test_a.py", 'c.delete(f"{settings.API}/items/{item.id}")', True),
        ("test_a.py", 'c.delete(settings.API + "/items/" + str(item.id))', True),
        ("test_a.py", 'c.delete(f"{ALL}/{item.id}?hard=1")', True),
        ("test_a.py", "c.delete(FIRST)", True),
        ("test_a.py", 'url = f"{c.base}/items/3"; c.delete(url)', True),
        ("test_a.py", 'c.request("DELETE", "http://localhost/api/v1/items/%d" % 3)', True),
        ("test_a.py", 'c.get(f"{settings.API}/items/{item.id}")', False),
        ("test_a.py", 'c.delete(f"{settings.OLD}/items/{item.id}")', False),
        ("test_a.py", 'pass  # c.delete("/api/v1/items/3")', False),
        (
            "a.test.js",
            "const API = '/api/v1'; it('a', () => c.delete(`${API}/items/${id}`));",
            True,
        ),
    ],
)
def test_a_path_that_is_put_together(diff, name, request_line, is_chosen):
    config = (
        'class Settings:\n    API: str = "/api/v1"\n    OLD = "/api/v0"\nsettings = Settings()\n'
        'ALL = "/api/v1/items"\nFIRST = "/api/v1/items/1"\n'
    )
    python = "from config import *\ndef test_it(c, item):\n    " * name.endswith(".py")
    files = {"app.py": ITEMS, "config.py": config, name: python + request_line + "\n"}
    result = diff(files, {"app.py": ITEMS.replace("return 1", "return 2")})
    assert bool(result["tests"]) is is_chosen
