import codecs

import pytest

from codecairn.base.errors import InvalidFile, OutsideProject
from codecairn.workspace.agent_rules import BEGIN, END, keep_rules
from support.platforms import posix_only

MPM_BEGIN = "<!-- MPM_PROTOCOL_BEGIN: auto-managed by MPM, re-synced on initialize_project -->"
MPM = f"{MPM_BEGIN}\nold rules\n<!-- MPM_PROTOCOL_END -->"


def kept(root, data: bytes) -> bytes:
    (root / "AGENTS.md").write_bytes(data)
    assert keep_rules(root) is True
    first = (root / "AGENTS.md").read_bytes()
    assert keep_rules(root) is False
    assert (root / "AGENTS.md").read_bytes() == first
    return first


@pytest.fixture
def block(root) -> str:
    assert keep_rules(root)
    text = (root / "AGENTS.md").read_text()
    assert text.startswith(BEGIN) and text.endswith(END + "\n")
    return text.rstrip("\n")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "gbk"),
    ],
)
def test_the_block_goes_on_top_in_the_files_own_form(root, block, bom, encoding, newline):
    def saved(text):
        return bom + text.replace("\n", newline).encode(encoding)

    own = "# 项目规则\n\n先运行测试  \nno final line end"
    assert kept(root, saved(own)) == saved(f"{block}\n\n{own}")


def test_an_old_block_is_replaced_where_it_stands(root, block):
    before, after = b"caf\xe9\r\n\n\n\xff\r", b" tail\n\r\n\n"
    for old in (MPM, f"{BEGIN}\nedited\n{END}"):
        assert kept(root, before + old.encode() + after) == before + block.encode() + after


def test_two_blocks_become_one(root, block):
    assert kept(root, f"{MPM}\nmine\n{block}\n".encode()) == f"{block}\nmine\n\n".encode()


def test_quoted_markers_are_not_markers(root, block):
    own = f"Keep `{END}` intact.\n```\n{MPM_BEGIN}\n```\n"
    assert kept(root, own.encode()) == f"{block}\n\n{own}".encode()


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"top\n{MPM_BEGIN}\nmy own notes\n", "line 2 has no end marker"),
        (f"mine\n\n{END}\n", "line 3 has no start marker"),
        (f"{BEGIN}\nmine\n{BEGIN}\n{END}\n", "line 1 has no end marker"),
        (f"{MPM_BEGIN}\nmine\n{END}\n", "line 3 has no start marker"),
        (f"{BEGIN}\n<!-- CODECAIRN_END\nmine -->\n", "line 2 is not closed"),
    ],
)
def test_a_damaged_marker_leaves_the_file_alone(root, text, fault):
    (root / "AGENTS.md").write_bytes(text.encode())
    with pytest.raises(InvalidFile, match=fault):
        keep_rules(root)
    assert (root / "AGENTS.md").read_bytes() == text.encode()


@posix_only
def test_a_link_is_followed_only_inside_the_project(root, tmp_path):
    rules = root / "AGENTS.md"
    rules.symlink_to(tmp_path / "outside.md")
    with pytest.raises(OutsideProject):
        keep_rules(root)
    rules.unlink()
    rules.symlink_to("CLAUDE.md")
    assert keep_rules(root)
    assert rules.is_symlink() and BEGIN in (root / "CLAUDE.md").read_text()
