"""Paths on their way through a URI."""

import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pygls.uris
import pytest

from codecairn.base.uris import file_of, path_in, sqlite_uri

WINDOWS_PATHS = [
    r"\\server\share",
    r"\\server\share\my shop\a#1.py",
    r"\\wsl$\Ubuntu\home\é.py",
    r"\\wsl.localhost\Ubuntu\a.py",
    r"\\localhost\c$\a.py",
    r"C:\100%\a.py",
]


@pytest.mark.parametrize("path", [PureWindowsPath(path) for path in WINDOWS_PATHS])
def test_a_windows_path_comes_back(path, monkeypatch):
    monkeypatch.setattr(pygls.uris, "IS_WIN", True)
    for uri in (path.as_uri(), pygls.uris.from_fs_path(str(path)), sqlite_uri(path)):
        assert PureWindowsPath(path_in(uri, windows=True)) == path
    assert sqlite_uri(path).startswith("file:///")


def test_other_spellings():
    assert path_in("file:///c%3A/a.py", windows=True) == "c:/a.py"
    assert path_in("file://localhost/C:/a.py", windows=True) == "C:/a.py"
    assert path_in("file://localhost/srv/a.py", windows=False) == "/srv/a.py"
    for uri in ("untitled:a.py", "file:a.py", "file:///a%00", "file://[", None):
        assert file_of(uri) is None


def test_sqlite_opens_a_name_that_needs_quoting(tmp_path):
    with closing(sqlite3.connect(sqlite_uri(tmp_path / "a #1%.db"), uri=True)) as database:
        database.execute("CREATE TABLE t (a)")
    assert (tmp_path / "a #1%.db").exists()
