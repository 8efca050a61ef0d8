"""A file that cannot be indexed costs that file only, and is reported."""

import os
import signal
import threading

import pytest

from codecairn.index.pool import shared_pool
from codecairn.index.worker import SECONDS_VARIABLE
from codecairn.model.errors import IndexBuilding
from support.graphs import calls, names, opened
from support.projects import write_files

SOUND = {"a.py": "def before(): ...\n", "z.py": "def after(): ...\n"}
DEEP = 10_000


@pytest.fixture
def new_workers():
    shared_pool().release()
    yield
    shared_pool().release()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"def f(): ...\0\1\2\xff", "binary"),
        (b"x=1;" * 50_000, "minified"),
        (None, "max_file_bytes"),
    ],
    ids=["binary", "minified", "100 MB"],
)
def test_an_unfit_file_is_skipped_with_its_reason(root, content, reason):
    write_files(root, {**SOUND, "m.py": content or b"#"})
    if content is None:
        os.truncate(root / "m.py", 100 * 1024**2)
    with opened(root) as index:
        assert names(index) == {"before", "after"}
        assert reason in index.report().skipped["m.py"]
        assert reason in index.explain("m.py")


def test_raising_the_size_limit_takes_a_file_in(root):
    write_files(root, {**SOUND, ".codecairn.toml": "max_file_bytes = 17\n"})
    with opened(root) as index:
        assert names(index) == {"after"}
        write_files(root, {".codecairn.toml": "max_file_bytes = 1000\n"})
        assert names(index) == {"before", "after"}


@pytest.mark.parametrize(
    "deep",
    [
        "x = " + "(\n" * DEEP + "1" + ")\n" * DEEP,
        "x = (f()" + "\n.f()" * DEEP + ")",
        "x = (1" + "\n+ f()" * DEEP + ")",
        "def g(x):\n" + "    x = x.f()\n" * DEEP + "    return x\ng(1).f()",
        "".join(f"v{n} = v{n + 1}\n" for n in range(DEEP)) + "v0.f()",
        "".join(f"class C{n}(C{n + 1}): ...\n" for n in range(2000)) + "C0().f()",
    ],
    ids=["brackets", "calls", "operators", "locals", "variables", "bases"],
)
def test_deep_code_keeps_the_rest_of_its_file(root, deep):
    write_files(root, {"m.py": f"def f(): ...\n{deep}\ndef later():\n    f()\n".encode()})
    with opened(root) as index:
        assert ("later", "f") in calls(index)


def test_a_parse_that_takes_too_long_costs_one_file(root, monkeypatch, new_workers):
    monkeypatch.setenv(SECONDS_VARIABLE, "0.01")
    write_files(root, {"m.py": b"call(a.b, [c])\n" * 200_000})
    with opened(root) as index:
        assert names(index) == set()
        assert index.report().skipped == {"m.py": "parsing it took too long"}
        monkeypatch.delenv(SECONDS_VARIABLE)
        write_files(root, SOUND)
        assert names(index) == {"before", "after"}


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_a_worker_that_crashes_costs_one_file(root, monkeypatch, new_workers):
    from codecairn.index import pool

    receive, answers = pool.receive, []

    def crash_on_the_second_file(stream):
        answers.append(stream)
        if len(answers) == 2:
            os.kill(workers[0].process.pid, signal.SIGSEGV)
        return receive(stream)

    shared_pool().warm()
    workers = list(shared_pool()._idle)
    monkeypatch.setattr(pool, "receive", crash_on_the_second_file)
    files = [("a.py", b"def before(): ...\n"), ("m.py", b"f(x)\n" * 500_000), ("z.py", b"z = 1\n")]
    results = shared_pool().parse([pool.Request("python", source) for _, source in files])
    assert [isinstance(result, str) for result in results] == [False, True, False]
    assert "crashed" in results[1]


def test_an_unfinished_index_never_looks_whole(root):
    write_files(
        root,
        {f"{folder}/m{n}.py": f"def {folder}{n}(): ...\n" for folder in "abc" for n in range(300)},
    )
    reached, go_on = threading.Event(), threading.Event()
    with opened(root) as index:

        def pause_part_way():
            if index.state.phase == "parsing" and index.state.processed and not go_on.is_set():
                reached.set()
                go_on.wait()

        index.subscribe(pause_part_way)
        index.set_buffer("editor", "c/m299.py", "def c299(): ...\n")
        index.start()
        reached.wait()
        try:
            with index.fresh(patience=0.01) as view:
                assert not view.complete
                assert "unfinished" in view.notes[-1]
                assert {path[0] for path in view.graph.files} == {"c"}
        finally:
            go_on.set()
        assert len(names(index)) == 900


def test_a_closed_index_says_so(root):
    with opened(write_files(root, SOUND)) as index:
        pass
    with pytest.raises(IndexBuilding), index.fresh():
        pass
