"""Launching a server costs seconds, so these tests share one and each has a project of its own."""

import shutil
import tempfile
from collections.abc import Iterator

import pytest

from support.clients import stop_any_server


@pytest.fixture(scope="package")
def server_home() -> Iterator[str]:
    folder = tempfile.mkdtemp(prefix="cairn")
    yield folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODECAIRN_HOME", folder)
        stop_any_server()
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(autouse=True)
def shared_server(home: object, server_home: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CODECAIRN_HOME", server_home)
