"""A file that cannot be indexed costs that file only, and is reported."""

import itertools
import os
import signal
import threading

import pytest

from codecairn.base.errors import CodecairnError, IndexBuilding
from codecairn.index.workers import pool
from codecairn.index.workers.pool import SECONDS_VARIABLE, shared_pool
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


def test_a_manifest_that_does_not_parse_is_reported_until_it_is_mended(root):
    write_files(root, {**SOUND, "package.json": '{"name" "a"}'})
    for _ in ("first", "saved"):
        with opened(root) as index:
            index.wait()
            assert "line 1" in index.report().partial["package.json"]
            assert "line 1" in index.explain("package.json")
    with opened(write_files(root, {"package.json": '{"name": "a"}'})) as index:
        index.wait()
        assert index.report().partial == {}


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


def test_a_file_that_ran_out_of_time_is_tried_again_at_the_next_start(root, monkeypatch):
    write_files(root, {"m.py": b"def slow(): ...\n" + b"call(a.b, [c])\n" * 10_000})
    os.utime(root / "m.py", (1, 1))
    with monkeypatch.context() as patch, opened(root) as index:
        patch.setenv(SECONDS_VARIABLE, "0.01")
        assert names(index) == set()
    with opened(root) as index:
        assert names(index) == {"slow"}


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize(("fatal", "costs_the_file"), [({2, 3}, True), ({2}, False)])
def test_a_worker_that_crashes_costs_at_most_one_file(
    monkeypatch, new_workers, fatal, costs_the_file
):
    receive, count = pool.Worker.receive, itertools.count(1)

    def crash_on_the_second_file(worker):
        if next(count) in fatal:
            os.kill(worker.process.pid, signal.SIGSEGV)
        return receive(worker)

    monkeypatch.setattr(pool.Worker, "receive", crash_on_the_second_file)
    sources = [b"def before(): ...\n", b"f(x)\n" * 100_000, b"z = 1\n"]
    results = shared_pool().parse([pool.Request("python", source) for source in sources])
    crashed = [isinstance(result, str) and "crashed" in result for result in results]
    assert crashed == [False, costs_the_file, False]


def test_a_worker_that_cannot_start_blames_no_file(root, monkeypatch, new_workers):
    with opened(write_files(root, SOUND)) as index:
        with monkeypatch.context() as patch:
            patch.setattr(pool, "_MODULE", "codecairn.absent")
            with pytest.raises(CodecairnError, match="worker could not start"):
                names(index)
        assert names(index) == {"before", "after"}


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


def test_an_error_in_c_may_be_the_grammars(root):
    write_files(root, {"m.c": "int f(void) { return timercmp(a, b, >); }\n"})
    with opened(root) as index:
        assert names(index) == {"f"}
        assert "syntax the grammar lacks" in index.report().partial["m.c"]
