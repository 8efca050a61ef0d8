"""Uses of a name that a diff removes, where no link shows them."""

import subprocess
import sys

import pytest

from support.projects import make_repository, write_files

STORY = "class Story{}:\n    def {}(self):\n        return {}\n"
OLD = STORY.format("", "vote_total", 1)
NEW = STORY.format("", "score", 1)
VIEW = "{{ story.vote_total }}"
LIB = "def charge(amount):\n    return amount * 2\n"
BUNDLE = "from lib import charge\ncharge(1)\nLOGO = '" + "A" * 20000 + "'\n"

#: The files before, the files that change, and the leftovers that break something.
CASES = {
    "a template": ({"a.html": VIEW}, {}, ["a.html:1"]),
    "a setting": ({"a.yml": "a: 1\nsort: vote_total"}, {}, ["a.yml:2"]),
    "a string": ({"b.py": "order = ['vote_total']"}, {}, ["b.py:1"]),
    "an unknown receiver": ({"b.py": "def f(x):\n    x.vote_total()"}, {}, ["b.py:2"]),
    "a deleted file": ({"a.html": VIEW}, {"story.py": None}, ["a.html:1"]),
    "a complete rename": ({"a.html": VIEW}, {"a.html": "{{ story.score }}"}, []),
    "a move": ({"a.html": VIEW}, {"story.py": None, "models.py": OLD}, []),
    "a move to a base": (
        {"a.html": VIEW},
        {"story.py": OLD.replace("Story", "Base") + "class Story(Base): ..."},
        [],
    ),
    "half-typed": ({"a.html": VIEW}, {"story.py": "class Story:\n    def ("}, []),
    "a local": ({"b.py": "def f(vote_total):\n    return vote_total"}, {}, []),
    "another type has the name": (
        {"c.py": OLD.replace("Story", "Poll"), "a.html": "{{ poll.vote_total }}\n" + VIEW},
        {},
        ["a.html:2"],
    ),
    "an override of a library's": (
        {"story.py": STORY.format("(far.B)", "vote_total", "super().vote_total()"), "a.html": VIEW},
        {},
        [],
    ),
    "a common name": (
        {"story.py": STORY.format("", "title", 1), "a.html": "{{ page.title }}\n{{ story.title }}"},
        {},
        ["a.html:2"],
    ),
    "source that is not parsed": (
        {"lib.py": LIB, "use.py": BUNDLE},
        {"lib.py": ""},
        ["use.py:2"],
    ),
    "a library's type": (
        {
            "a.go": "package m\ntype SessionData struct{}\n",
            "b.go": 'package m\nimport "far.example/auth"\nvar d *auth.SessionData\n',
        },
        {"a.go": "package m\n"},
        [],
    ),
    "ruby": (
        {"s.rb": "class Story\n  def editable?(u) = true\nend", "a.erb": "<% @s.editable?(u) %>"},
        {"s.rb": "class Story\n  def can_edit?(u) = true\nend"},
        ["a.erb:1"],
    ),
}


def places(rows):
    return [f"{row['file']}:{row['line']}" for row in rows]


@pytest.mark.parametrize("case", CASES)
def test_what_is_left_over(diff, case):
    before, after, expected = CASES[case]
    result = diff({"story.py": OLD, **before}, {"story.py": NEW, **after})
    assert places(result["leftovers"]) == expected
    assert result.get("breaking_leftovers", 0) == len(expected)
    assert (result["risk"] == "high") == bool(expected)


def test_comments_docs_and_migrations_are_listed_and_break_nothing(diff):
    others = {"b.py": "# vote_total", "a.md": "vote_total", "migrations/01_a.py": "'vote_total'"}
    result = diff({"story.py": OLD, **others}, {"story.py": NEW})
    assert [row["kind"] for row in result["leftovers"]] == ["comment", "docs", "migration"]
    assert {row["of"] for row in result["leftovers"]} == {"Story.vote_total"}
    assert (result["risk"], result.get("breaking_leftovers")) == ("low", None)


RUBY = "class Story\n  def vote_total; end\nend"
DOUBTFUL = {
    "an address": {"b.py": "URL = '/stories/vote_total/'"},
    "a local's name": {"b.py": "def f(vote_total):\n    return 1\nKEY = 'vote_total'"},
    "an assigned field": {
        "b.py": "class B:\n    def f(self):\n        self.vote_total = 1",
        "a.html": "{{ b.vote_total }}",
    },
    "another type's member": {"c.py": OLD.replace("Story", "Poll"), "a.html": "{{ x.vote_total }}"},
    "an environment variable": {"b.py": "os.getenv('vote_total')", "a.yml": "vote_total: 1"},
    "a sentence": {"b.py": "HELP = 'Sorts them. See vote_total.'"},
    "a column": {"story.py": "", "s.rb": RUBY, "db/schema.rb": "t.integer 'vote_total'"},
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_a_use_with_another_likely_reading_fails_no_check(diff, case):
    result = diff({"story.py": OLD, **DOUBTFUL[case]}, {"story.py": NEW, "s.rb": ""})
    assert {row.get("doubtful") for row in result["leftovers"]} == {True}
    assert (result["risk"], result.get("breaking_leftovers")) == ("medium", None)


@pytest.mark.parametrize(
    ("after", "breaks"),
    [("", None), (NEW.replace("Story", "Tale") + "    def title(self): ...\n", 1)],
)
def test_a_member_that_went_with_its_type_needs_the_types_name(diff, after, breaks):
    before = {"story.py": OLD + "    def title(self): ...\n", "a.html": "{{ x.vote_total }}"}
    result = diff(before, {"story.py": after})
    assert (places(result["leftovers"]), result.get("breaking_leftovers")) == (["a.html:1"], breaks)


def test_a_broken_call_is_not_listed_twice(diff):
    use = "from story import Story\nStory().vote_total()"
    result = diff({"story.py": OLD, "b.py": use}, {"story.py": NEW})
    assert (places(result["broken"]), list(result["leftovers"])) == (["b.py:2"], [])


def test_a_secret_is_no_leftover(diff):
    before = {"story.py": OLD, ".env": "A=vote_total\nvote_total=hush"}
    (row,) = diff(before, {"story.py": NEW})["leftovers"]
    assert (row["line"], row["text"]) == (2, "vote_total=[hidden]")


def test_only_saved_text_counts_when_asked(diff, session):
    assert diff({"story.py": OLD, "a.html.j2": VIEW}, {"story.py": NEW})["leftovers"]
    session.workspace().index.set_buffer("editor", "a.html.j2", "{{ story.score }}")
    assert not diff()["leftovers"]
    assert places(diff(saved_only=True)["leftovers"]) == ["a.html.j2:1"]
    assert not diff()["leftovers"]


def test_a_new_signature_names_the_uses_that_were_not_checked(diff):
    result = diff({"lib.py": LIB, "use.py": BUNDLE}, {"lib.py": LIB.replace("t)", "t, unit)")})
    assert any("`charge` at use.py:2" in note for note in result["notes"])


def test_the_command_fails_on_a_leftover(root):
    write_files(make_repository(root, {"story.py": OLD, "a.html": VIEW}), {"story.py": NEW})
    command = [sys.executable, "-m", "codecairn", "diff", "--fail-on", "broken"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 1
    assert "a.html:1  `Story.vote_total` is gone [template]" in done.stdout
