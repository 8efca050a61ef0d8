from pathlib import Path

import pytest

from codecairn.base.errors import InvalidFile
from codecairn.files.settings import Settings, load_settings
from support.projects import write_files


def test_no_file_means_the_defaults(root: Path) -> None:
    assert load_settings(root) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_settings_read_the_same_however_they_were_saved(root: Path, encoding: str) -> None:
    lines = [
        "version = 1",
        'Exclude = "生成"',
        "max-files = 9",
        "[extensions]",
        '"*.PYX" = "Python"',
    ]
    write_files(root, {".codecairn.toml": "\r\n".join(lines).encode(encoding)})
    assert load_settings(root) == Settings(
        exclude=("生成",), max_files=9, extensions={".pyx": "python"}
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nexclude = [1,\nx", "line 2"),
        ("exlude = []", "`exlude` is not a setting; they are version, include"),
        ("max_files = 0", "max_files"),
        ("include = [1]", r"include\[0\]"),
        ("version = 2\nnew = 1", "Upgrade codecairn"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("max_files = " + "9" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_cause(root: Path, text: str, cause: str) -> None:
    write_files(root, {".codecairn.toml": text})
    with pytest.raises(InvalidFile, match=rf"\.codecairn\.toml.*{cause}"):
        load_settings(root)
