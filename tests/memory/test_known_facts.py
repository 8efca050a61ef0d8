"""known-facts.md, as people and tools edit it."""

import pytest

from codecairn.base.errors import InvalidArgument, OutsideProject
from support.platforms import posix_only
from support.projects import commit, git, make_repository

TABLE = """\
# Known Facts

Kept by the payments team.

| 状态 | 类型 | 内容 | scope |
|---|---|---|---|
| candidate | observation | 导出应该流式写出 | project |
| active    | 经验 | Amounts are whole cents | path:app |
| active | 铁律 | 锁定库存时按编号排序 | symbol:Stock.lock |
| rejected | observation | 回调只会到达一次 | project |

Ask before deleting a row.
"""
RECALLED = [
    ("active", "铁律", "锁定库存时按编号排序", "symbol:Stock.lock"),
    ("active", "经验", "Amounts are whole cents", "path:app"),
    ("candidate", "observation", "导出应该流式写出", "project"),
]


def facts(project, keywords=""):
    found = project.call("system_recall", keywords=keywords)["known_facts"]
    return [(row["status"], row["type"], row["text"], row["scope"]) for row in found]


def saved(project):
    return (project.root / "known-facts.md").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_changed_cell_and_the_new_row_differ(project, encoding, newline):
    project.write({"known-facts.md": TABLE.replace("\n", newline).encode(encoding)})
    assert facts(project) == RECALLED
    assert project.call("set_known_fact", text="导出应该流式写出。")["outcome"] == "changed"
    project.call("set_known_fact", text="Use int | None\nhere", status="candidate", type="风格")
    expected = TABLE.replace("| candidate |", "| active |").replace(
        "一次 | project |\n",
        "一次 | project |\n| candidate | 风格 | Use int ∣ None here | project |\n",
    )
    assert saved(project) == expected.replace("\n", newline).encode(encoding)
    assert facts(project, "None") == [("candidate", "风格", "Use int | None here", "project")]


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace("active", "**Active**").replace("path:app", "`Path: .\\app\\`"),
        TABLE.replace("\n|", "\n\n  |"),
        TABLE.replace("\n| ", "\n").replace(" |\n", "\n"),
        TABLE.replace("|", "｜"),
        TABLE.replace("|\n", "| 1 |\n"),
        TABLE + "<!--\n| active | rule | An example | project |\n-->\n",
        "|Scope|Text|Type|Status|\n" + "".join(f"|{'|'.join(row[::-1])}|\n" for row in RECALLED),
    ],
    ids=["styled", "spaced", "no-edges", "wide-bars", "extra-column", "comment", "reordered"],
)
def test_a_table_reads_however_it_was_typed(project, text):
    project.write({"known-facts.md": text})
    assert facts(project) == RECALLED
    project.call("set_known_fact", text="Amounts are whole cents", status="rejected")
    project.call("set_known_fact", text="New", type="note", scope="path:app/x.py")
    assert facts(project) == [RECALLED[0], ("active", "note", "New", "path:app/x.py"), RECALLED[2]]


def test_a_bar_typed_in_the_text_stays_text(project):
    rows = "| active | rule | a | b | project |\n| active | rule | c \\| d | project |\n"
    project.write({"known-facts.md": rows})
    assert [row[2] for row in facts(project)] == ["a | b", "c | d"]


def test_a_misspelt_status_is_reported(project):
    project.write({"known-facts.md": TABLE.replace("candidate", "candidat")})
    result = project.call("system_recall", keywords="")
    assert len(result["known_facts"]) == 2
    assert "line 7" in result["notes"][0]


def test_observations_become_candidates_once(project):
    project.write({"known-facts.md": TABLE})
    observations = ["Retry twice.", "retry  twice", " ", "回调只会到达一次"]
    for content in ("one", "two"):
        project.call("memo", items=[{"content": content}], fact_observations=observations)
    assert saved(project).decode().lower().count("retry") == 1
    assert facts(project, "retry 回调") == [("candidate", "observation", "Retry twice.", "project")]


def test_prose_without_a_table_is_kept(project):
    project.write({"known-facts.md": "Our lessons"})
    project.call("set_known_fact", text="First")
    assert saved(project).decode().startswith("Our lessons\n\n| status |")
    assert project.call("set_known_fact", text="first")["outcome"] == "unchanged"


def test_active_facts_bear_on_the_code_in_their_scope(project):
    stock = "class Stock:\n    def lock(self): pass\n"
    project.write({"known-facts.md": TABLE, "app/a.py": stock, "apps.py": "def load_all(): pass\n"})
    assert [fact.type for fact in project.relevant("lock").known_facts] == ["铁律", "经验"]
    assert project.relevant("load_all").known_facts == ()
    project.call("set_known_fact", text="Never call load_all twice")
    assert [f.text for f in project.relevant("load_all").known_facts] == [
        "Never call load_all twice"
    ]


@pytest.mark.parametrize("scope", ["verify", "app.hooks.verify", "app/hooks.py:verify"])
@pytest.mark.parametrize("running", [True, False])
def test_a_symbol_scope_follows_a_rename_and_move(project, scope, running):
    code = "def {}(body, key):\n    return compare(sign(key, body.raw), body.signature)\n"
    project.write({"app/hooks.py": code.format("verify"), "other.py": "def other(): pass\n"})
    project.call("set_known_fact", text="Use the raw body", scope=f"symbol:{scope}")
    if not running:
        project.stop()
    project.write({"app/hooks.py": "", "app/auth.py": code.format("check")})
    assert [fact.text for fact in project.relevant("check").known_facts] == ["Use the raw body"]
    assert project.relevant("other").known_facts == ()
    assert project.recall() == []


@posix_only
def test_a_bad_scope_or_a_link_out_is_refused(project, tmp_path):
    with pytest.raises(InvalidArgument, match="path:"):
        project.call("set_known_fact", text="x", scope="app")
    with pytest.raises(OutsideProject):
        project.call("set_known_fact", text="x", scope="path:../other")
    (tmp_path / "outside.md").write_text(TABLE)
    (project.root / "known-facts.md").symlink_to(tmp_path / "outside.md")
    with pytest.raises(OutsideProject):
        project.call("set_known_fact", text="x")
    result = project.call("memo", items=[{"content": "kept"}], fact_observations=["x"])
    assert "not the observations" in result["notes"][0]
    assert (project.contents(), facts(project)) == (["kept"], [])


STOCK = {
    "app/stock/rows.py": "def lock(rows):\n    return sorted(rows, key=sku_of)\n",
    "app/stock/shelf.py": "def count(shelf):\n    return len(shelf.units)\n",
    "app/other.py": "def other(): pass\n",
}
ROW = "| status | type | text | scope |\n|-|-|-|-|\n| active | rule | In order | {} |\n"


def covered(project):
    names = ("lock", "count", "other")
    return [name for name in names if project.relevant(name).known_facts]


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [("app/stock/rows.py", "app/locks.py", ["lock"]), ("app/stock", "store", ["lock", "count"])],
)
@pytest.mark.parametrize("way", ["set, without git", "typed", "staged", "committed twice"])
def test_a_path_scope_follows_a_move(project, old, new, names, way):
    root = project.root
    if way == "set, without git":
        project.write(STOCK)
        project.call("set_known_fact", text="In order", scope=f"path:{old}")
    else:
        make_repository(root, {**STOCK, "known-facts.md": ROW.format(f"path:{old}")})
    if way in ("set, without git", "typed"):
        assert covered(project) == names
        project.stop()
        (root / old).rename(root / new)
    elif way == "staged":
        git(root, "mv", old, new)
    else:
        for step in ((old, "between"), ("between", new)):
            git(root, "mv", *step)
            commit(root)
    assert covered(project) == names
    assert "notes" not in project.call("system_recall")


def test_a_typed_symbol_scope_is_followed_from_the_first_question(project):
    make_repository(project.root, {**STOCK, "known-facts.md": ROW.format("symbol:lock")})
    project.relevant("other")
    project.write({"app/stock/rows.py": STOCK["app/stock/rows.py"].replace("lock", "hold")})
    assert [fact.text for fact in project.relevant("hold").known_facts] == ["In order"]


def test_a_lost_path_and_every_skipped_row_are_told(project):
    project.write({**STOCK, "known-facts.md": ROW.format("path:old") + "| x | y | z | - |\n" * 5})
    notes = project.call("system_recall")["notes"]
    assert notes[-1].endswith("mend them: path:old.")
    assert notes[-2].startswith("2 more lines")
    project.write({"known-facts.md": b"\0\1\2" * 9})
    assert "not a text file" in project.relevant("lock").notes[0]
