"""A question's work grows no faster than the code. Work is counted in calls, never in time."""

import cProfile

import pytest

from codecairn.analysis.affected_tests import requests
from codecairn.analysis.clients import code as clients_code
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session
from support.projects import make_repository, write_files

SIZE = 120


def repeated(size, line):
    return "".join(line.format(n=n, next=(n + 1) % size) for n in range(size))


def long_function(size):
    return "def old(x): return x\ndef f(x):\n" + repeated(size, "    if x:\n        x = old(x)\n")


def large_class(size):
    methods = repeated(size, "    def m{n}(self):\n        return self.m{next}()\n")
    return "class A:\n    def old(self):\n        return self.m0()\n" + methods.replace(
        "m1(", "old("
    )


def many_users(size):
    return "def old(): ...\n" + repeated(size, "def f{n}():\n    return old()\n")


@pytest.mark.parametrize("code", [long_function, large_class, many_users])
def test_four_times_the_code_is_about_four_times_the_work(tmp_path, code):
    def work(size):
        root = tmp_path.resolve() / str(size)
        root.mkdir()
        make_repository(root, {"a.py": code(size)})
        write_files(root, {"a.py": code(size).replace("def old", "def new")})
        host, profile = Host(), cProfile.Profile()
        session = Session(host, root, environment={})
        session.workspace().index.wait()
        assert profile.runcall(session.code.diff).total_broken
        host.close()
        return {entry.code: entry.callcount for entry in profile.getstats()}

    small, large = work(SIZE // 4), work(SIZE)
    hot = {code: calls for code, calls in large.items() if calls > SIZE * SIZE / 4}
    assert {code: calls for code, calls in hot.items() if calls > 8 * small.get(code, 0)} == {}


APP = """\
from flask import Flask
app = Flask(__name__)

@app.get("/orders/<int:id>")
def order(id):
    return 1
"""
LONG_TESTS = (
    repeated(400, 'def test_{n}(client):\n    client.get("/users/{n}")\n')
    + 'def test_order(client):\n    client.get("/orders/1")\n'
)


@pytest.mark.parametrize("has_room", [True, False])
def test_a_route_s_tests_are_found_without_reading_the_others(diff, monkeypatch, has_room):
    read, asked = [], clients_code._Reader.asked
    monkeypatch.setattr(clients_code._Reader, "asked", lambda *a: read.append(a) or asked(*a))
    if not has_room:
        monkeypatch.setattr(requests, "_MOST_READ", 0)
    files = {"app.py": APP, "tests/test_app.py": LONG_TESTS}
    (test,) = diff(files, {"app.py": APP.replace("return 1", "return 2")})["tests"]
    assert test["name"] == "test_order"
    assert test["reason"].endswith("(by name alone)") != has_room
    assert len(read) < 20
