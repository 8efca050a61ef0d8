import os
import random
from pathlib import Path

import pytest

from codecairn.base.errors import InvalidFile
from codecairn.files.text import (
    decode,
    is_binary,
    parse_document,
    read_document,
    source_text,
    write_document,
)
from support.platforms import posix_only

SAMPLES = {
    "gbk": [
        "中",
        "中文",
        "第n个",
        "用户ID",
        "计算税率",
        "返回 用户 列表",
        "你好，世界",
        "模块",
        "说明",
    ],
    "cp1252": ["é", "café", "Größe", "ação", "AÇÃO", "“quoted”", "5 €", "naïve — déjà vu", "créé"],
    "cp932": ["テスト", "これは関数です", "設定ファイルを読む"],
    "euc_jp": ["これは関数です"],
    "big5": ["繁體中文測試", "計算稅率的函式"],
    "cp949": ["사용자 목록을 반환합니다"],
    "cp1250": ["Zażółć gęślą jaźń", "Oblicz wartość zamówienia", "Příliš žluťoučký kůň"],
    "iso8859-2": ["Oblicz wartość zamówienia"],
    "cp1253": ["Υπολογισμός του φόρου", "Καλημέρα"],
    "cp1254": ["Sipariş toplamını hesapla"],
    "cp1251": ["Привет", "возвращает список файлов"],
}
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize(
    ("encoding", "comment"), [(name, text) for name, texts in SAMPLES.items() for text in texts]
)
def test_one_comment_is_enough_to_tell_a_legacy_encoding(encoding: str, comment: str) -> None:
    text = f"def f():  # {comment}\n    pass\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_forms_read_alike(encoding: str) -> None:
    data = "a = '中文😀'\r\nb\rc\x0c\u2028\n".encode(encoding)
    assert source_text(data) == "a = '中文😀'\nb\nc\x0c\u2028\n"
    assert not is_binary(data)


def test_a_declaration_is_believed_unless_it_cannot_be_right() -> None:
    text = "#!/usr/bin/python\n# -*- coding: koi8-r -*-\n# да\n"
    assert decode(text.encode("koi8-r")) == text
    for name in ("ascii", "nonsense", "utf-16", "unicode_escape", "rot13", "hex", "cp037"):
        text = f"# coding: {name}\n'\\ud800 é'\n"
        assert decode(text.encode()) == text


def test_a_stray_byte_leaves_the_code_around_it_whole() -> None:
    lines = decode("a = 1\n# 中文说明".encode() + b"\xff\nb = 2").split("\n")
    assert (lines[0], lines[2]) == ("a = 1", "b = 2")


def test_escape_bytes_and_late_accents_are_text() -> None:
    for text in ("red = '\x1b[31mé'\n", "x = 'a+AGEAYgBj-'\n", "# a\n" * 100_000 + "# é\n"):
        assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-16-le", "utf-32-be"])
def test_a_document_keeps_its_byte_order(encoding: str) -> None:
    document = parse_document("\ufeffone\n".encode(encoding))
    assert document.encode(document.text + "é\n") == "\ufeffone\né\n".encode(encoding)


def test_any_bytes_become_text_that_can_be_sent() -> None:
    chance = random.Random(1)
    for _ in range(500):
        start = chance.choice([b"", b"\xff\xfe", b"\xff\xfe\0\0", b"\xed\xa0\x80", b"a\0\0\xd8"])
        text = decode(start + chance.randbytes(chance.randrange(40)))
        assert text.encode().decode() == text


def test_binary_files_are_told_from_text() -> None:
    assert is_binary(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    assert is_binary(b"\1\0\2\0\3\0\0\0")
    assert is_binary(b"user.name\nTest Author\0")
    assert not is_binary(b"")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", [*UNICODE, "gbk"])
def test_a_document_is_written_as_it_was_saved(root: Path, encoding: str, newline: str) -> None:
    path = root / "notes.md"
    path.write_bytes(f"# 说明{newline}".encode(encoding))
    document = read_document(path)
    assert document is not None
    write_document(path, document.text + "更多\n", document)
    assert path.read_bytes() == f"# 说明{newline}更多{newline}".encode(encoding)


def test_untouched_lines_keep_mixed_line_ends_and_stray_bytes() -> None:
    data = "一二三\r\nb\nc\r\n".encode() + b"\xff end"
    document = parse_document(data)
    assert document.encode("new\n" + document.text) == b"new\r\n" + data


def test_text_that_the_encoding_cannot_hold_makes_the_file_utf8() -> None:
    document = parse_document("café\r\n".encode("cp1252"))
    assert document.encode(document.text + "中\n") == "café\r\n中\r\n".encode()


@posix_only
def test_writing_keeps_links_and_modes_and_reading_refuses_pipes(root: Path) -> None:
    (root / "real").write_text("old")
    (root / "real").chmod(0o640)
    (root / "link").symlink_to("real")
    write_document(root / "link", "new")
    assert (root / "real").read_text() == "new"
    assert (root / "real").stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir(root)) == ["link", "real"]
    assert read_document(root / "absent") is None
    os.mkfifo(root / "pipe")
    with pytest.raises(InvalidFile, match="not a regular file"):
        read_document(root / "pipe")
