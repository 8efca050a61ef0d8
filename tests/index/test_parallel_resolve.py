"""Workers resolve part of a large batch. If they fail, the index is still right, only slower."""

from contextlib import closing

from codecairn.facts.files import File
from codecairn.index.table import Table
from codecairn.index.workers import parallel_resolve
from codecairn.index.workers.pool import shared_pool
from codecairn.index.workers.worker import request_for

SOURCES = {
    "models.py": (
        "from django.db import models\n"
        "class Story(models.Model):\n"
        "    def publish(self): ...\n"
        "    def mark_as_read(self): ...\n"
    ),
    # The first link is made by the variable's name, which only the file's text has.
    "views.py": "def show(story): story.publish()\ndef read(it): it.mark_as_read()\n",
}


def test_a_worker_resolves_files_as_this_process_does(monkeypatch):
    monkeypatch.setattr(parallel_resolve, "_FEWEST_FILES", 1)
    monkeypatch.setattr(shared_pool(), "size", 2)
    table = Table()
    requests = [request_for(path, "python", text) for path, text in SOURCES.items()]
    for path, packed in zip(SOURCES, shared_pool().parse(requests), strict=True):
        table.put(path, File(path, packed))

    with closing(parallel_resolve.SharedWork(table.graph.tables, list(SOURCES))) as work:
        for thread in work._threads:
            thread.join()
        answers = {path: resolution.edges for path, resolution in work.answers()}

    table.settle()
    assert answers == {path: file.resolution.edges for path, file in table.graph.files.items()}
    assert len(answers["views.py"]) == 2
