"""A long question stops when it is cancelled, and lets an editor's question go first."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest

from codecairn.analysis.affected_tests.reach import tests_for as selection_for
from codecairn.base.cancellation import Cancelled, cancellation, checkpoint
from support.graphs import opened, snapshot
from support.projects import write_files

PATIENCE = 60


@pytest.fixture
def index(root):
    write_files(root, {"a.py": "def old(): ...\n", "b.py": "from a import old\nold()\n"})
    with opened(root) as index:
        index.wait()
        yield index


def names(view):
    return {symbol.name for symbol in view.graph.visible()}


def hover(index):
    with index.fresh(is_urgent=True) as view:
        return names(view)


def beside_a_long_question(index, meanwhile):
    """What `meanwhile` gives, what the long question saw at each start, and its answer."""
    started, may_end, seen = threading.Event(), threading.Event(), []

    def long_question(view):
        seen.append(names(view))
        started.set()
        while not may_end.wait(0.001):
            checkpoint()
        return names(view)

    with ThreadPoolExecutor(2) as threads:
        answer = threads.submit(index.ask, long_question)
        try:
            assert started.wait(PATIENCE)
            urgent = threads.submit(meanwhile).result(PATIENCE)
        finally:
            may_end.set()
        return urgent, seen, answer.result(PATIENCE)


def test_the_background_work_outlives_the_cancelled_call_that_started_it(root):
    write_files(root, {"a.py": "def old(): ...\n"})
    abandoned, asked, call = threading.Event(), threading.Event(), copy_context()
    abandoned.set()
    call.run(cancellation.set, abandoned)
    with opened(root) as index:
        index.ask_when_quiet(lambda view: asked.set())
        call.run(index.start)
        assert asked.wait(PATIENCE)


def test_an_urgent_question_is_answered_while_a_long_one_is_paused(index):
    assert beside_a_long_question(index, lambda: hover(index)) == ({"old"}, [{"old"}], {"old"})


def test_an_edit_reaches_the_urgent_question_and_restarts_the_long_one(index):
    def type_and_hover():
        index.set_buffer("editor", "a.py", "def new(): ...\n")
        return hover(index)

    urgent, seen, answer = beside_a_long_question(index, type_and_hover)
    assert (urgent, seen, answer) == ({"new"}, [{"old"}, {"new"}], {"new"})


def test_a_supposed_graph_is_never_shown_to_an_urgent_question(index):
    hovers = []

    def suppose(view):
        if not hovers:
            with index.supposing({"a.py": None}):
                hovers.append(threads.submit(hover, index))
                while not index._urgent:
                    checkpoint()
                checkpoint()

    with ThreadPoolExecutor(1) as threads:
        index.ask(suppose)
        assert hovers[0].result(PATIENCE) == {"old"}


def test_a_supposition_is_undone_without_resolving(index):
    with index.fresh() as view:
        before, version = snapshot(view.graph), view.graph.version
        with index.supposing({"a.py": index.parse("a.py", "def new(): ...\n")}):
            assert snapshot(view.graph) != before
            work, supposed = index.work, view.graph.version
        assert (snapshot(view.graph), index.work) == (before, work)
        assert view.graph.changed_since(version) == set()
        assert view.graph.changed_since(supposed) == {"a.py", "b.py"}


def test_a_cancelled_question_stops_in_its_walk(index):
    def question(view):
        cancellation.set(cancelled := threading.Event())
        cancelled.set()
        selection_for(view.graph, view.graph.named("old"), 100)

    with pytest.raises(Cancelled):
        copy_context().run(index.ask, question)
    assert hover(index) == {"old"}
