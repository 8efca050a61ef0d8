"""What `code_impact` lists beside its links, and text search over files that are not source."""

import os

import pytest

from codecairn.index import unparsed
from support.platforms import posix_only
from support.questions import size

STORY = "class Story:\n    def vote_total(self):\n        return 1\n"
LIB = "def charge(amount):\n    return amount * 2\n"
USE = "from lib import charge\ndef pay():\n    return charge(1)\n"


def places(rows):
    return [f"{row['file']}:{row['line']}" for row in rows]


def texts(project, query, **arguments):
    return project.call("code_search", query=query, search_type="text", **arguments)["matches"]


@pytest.mark.parametrize(
    "path",
    ["c/app.yaml", "en.json", "a.toml", "Dockerfile", "q.sql", "n.ipynb", "v.html.erb", "bin/run"],
)
def test_any_text_file_is_searched(project, path):
    project.write({"a.py": "", path: "\n  churn-timeout: 30\n"[1:], "b.png": b"\0churn-timeout"})
    (row,) = texts(project, "CHURN-time")
    assert (row["file"], row["line"], row["text"]) == (path, 1, "churn-timeout: 30")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_template_is_read_however_it_was_saved(project, encoding):
    page = "<p>Déjà vu, à côté de la forêt</p>\r\n{{ story.vote_total }}\r\n".encode(encoding)
    project.write({"story.py": STORY, "show.twig": page})
    assert places(project.impact("vote_total")["mentions"]) == ["show.twig:2"]


def test_a_message_is_found_in_a_locale_file_of_a_large_project(project):
    project.write({f"m{n}.py": "def f():\n    return closed, registration" for n in range(301)})
    project.write({"en.json": '{"error": "Closed for registration"}'})
    matches = project.call("code_search", query="Closed for registration")["matches"]
    assert places(matches)[0] == "en.json:1"


def test_text_follows_writes_and_buffers(project):
    project.write({"story.py": STORY, "a.yml": "", **{f"{n}.yml": "x: 1" for n in range(30)}})

    def mentions():
        return [(r["file"], "unsaved" in r) for r in project.impact("vote_total")["mentions"]]

    assert mentions() == []
    with project.session.workspace().index.fresh() as view:
        while view.graph.catch_up():
            pass
    project.write({"a.yml": "sort: vote_total"})
    assert mentions() == [("a.yml", False)]
    project.type("a.yml", "sort: vote_total # typed")
    project.type("new.erb", "<%= s.vote_total %>")
    assert sorted(mentions()) == [("a.yml", True), ("new.erb", True)]
    assert texts(project, "# typed")[0]["unsaved"]
    project.session.workspace().index.drop_editor("editor")
    project.write({"a.yml": None})
    assert mentions() == texts(project, "sort:") == []


def test_a_write_wins_over_a_buffer_that_is_merely_open(project):
    project.write({"a.yml": "old: 1"}).type("a.yml", "old: 1")
    assert texts(project, "old")
    project.write({"a.yml": "new: 1"})
    assert places(texts(project, "new")) == ["a.yml:1"]


@pytest.mark.parametrize(
    "padding", ["LOGO = '" + "A" * 20000 + "'\n", "# pad\n" * 20000], ids=["minified", "large"]
)
def test_source_that_is_not_parsed_is_still_read(project, padding):
    settings = "max_file_bytes = 50000"
    project.write({"lib.py": LIB, "use.py": USE + padding, ".codecairn.toml": settings})
    impact = project.impact("charge")
    assert places(impact["mentions"]) == ["use.py:3", "use.py:1"]
    assert impact["risk"] == "medium"
    assert places(texts(project, "def pay")) == ["use.py:2"]


def test_what_was_not_searched_is_named(project, monkeypatch):
    monkeypatch.setattr(unparsed, "LARGE_FILES_BYTES", 200)
    settings = "max_file_bytes = 100"
    project.write({"lib.py": LIB, "dump.csv": "a,b\n" * 100, ".codecairn.toml": settings})
    for answer in project.impact("charge"), project.call("code_search", query="zebra.stripe"):
        assert any(note.startswith("Not searched: dump.csv") for note in answer["notes"])


@posix_only
def test_a_link_is_named_only_if_it_may_hide_a_use(project, tmp_path_factory):
    project.write({"lib.py": LIB})
    os.symlink("lib.py", project.root / "twin.py")
    os.symlink("nowhere", project.root / "dangling")
    os.symlink(tmp_path_factory.mktemp("outside"), project.root / "app")
    (note,) = [note for note in project.impact("charge")["notes"] if "searched" in note]
    assert note == "Not searched: app (it is a link out of the project)."


SECRETS = {
    ".env": 'export VOTE_KEY="one\nHUSH=two"\n# OLD=hush\nhush\nB=vote_total hush # hush\n',
    "deploy/.env.production": "VOTE_KEY = 'hush'\nC=a\\\nhush=1\naGVsbG8hush==\nAB+hush=\n",
    "prod.env": "VOTE_KEY=hush\r\nPEM=-----BEGIN X-----\r\nHUSH7Q==\r\n",
    "config/secrets.yml": "live:\n  VOTE_KEY: |\n    hush: 1\n\n    hush\n  list:\n  - hush\n",
    "credentials.json": '{\n  "VOTE_KEY": "hush", "b": "hush",\n  "c": [\n    "hush"\n  ]\n}',
    "k8s/db.yaml": "kind: Secret\ndata:\n  VOTE_KEY: hush\n",
    "prod.tfvars": "VOTE_KEY = <<EOT\nhush = 1\nEOT\n",
    ".env.production.erb": "VOTE_KEY=hush\nB=<%= 1 %>hush\n",
    ".npmrc": "//host/:_authToken=hush\nVOTE_KEY=hush\n",
}


@pytest.mark.parametrize("path", SECRETS)
def test_a_file_of_secrets_gives_keys_and_no_values(project, path):
    project.write({"a.py": "VOTE_KEY = 1\n" + STORY, path: SECRETS[path]})
    line = next(n for n, text in enumerate(SECRETS[path].split("\n"), 1) if "VOTE_KEY" in text)
    assert f"{path}:{line}" in places(texts(project, "VOTE_KEY"))
    mentions = project.impact("VOTE_KEY")["mentions"]
    assert places(mentions) == [f"{path}:{line}"]
    assert "hush" not in str(mentions)
    assert texts(project, "hush") == project.impact("vote_total")["mentions"] == []
    project.type(path, SECRETS[path] + "\n")
    assert texts(project, "hush") == []


def test_only_what_is_secret_is_hidden(project):
    files = ["templates/reset_password.txt", "locales/en/credentials.json", "k8s.yaml"]
    project.write(dict.fromkeys(files, "kind: Secret\na: hush\n---\nb: shown"))
    assert sorted(row["file"] for row in texts(project, "shown")) == sorted(files)
    assert texts(project, "hush") == []


@pytest.mark.parametrize("opening", ["<!--", "{# ", " /*", "<%#", '"\\', "'''"])
def test_what_is_never_closed_is_read_once(project, opening):
    text = opening * 200_000 + "\nvote_total"
    project.write({"story.py": STORY, "a.twig": text, "b.groovy": text})
    assert project.impact("vote_total", section="mentions")["total_mentions"] == 2


def test_keys_are_never_shown(project):
    key = "-----BEGIN PRIVATE KEY-----\n" + "hush" * 16 + "\n-----END PRIVATE KEY-----\n"
    files = {"a.pem": key, "config/master.key": "hush", "secrets/db": "hush", ".netrc": "hush"}
    project.write({**files, "notes.yml": key + "after: 1"})
    assert texts(project, "hush") == []
    assert places(texts(project, "after")) == ["notes.yml:4"]


def test_mentions_come_in_order_and_raise_the_risk(project):
    project.write(
        {
            "story.py": STORY,
            "README.md": "Call vote_total.",
            "a/migrations/0001_start.py": "x = 'vote_total'",
            "b.py": '# vote_total\ndef f():\n    """See vote_total."""\n    return "#vote_total"',
            "c.yml": "order: vote_total\nnot: vote_totals my_vote_total vote_totalé",
            "show.html": "{# vote_total #}\n{{ story.vote_total }} {{ story.vote_total }}",
        }
    )
    impact = project.impact("vote_total", section="mentions")
    assert [(row["file"], row["line"], row.get("kind")) for row in impact["mentions"]] == [
        ("show.html", 2, "template"),
        ("b.py", 4, None),
        ("c.yml", 1, "config"),
        ("b.py", 1, "comment"),
        ("b.py", 3, "comment"),
        ("show.html", 1, "comment"),
        ("README.md", 1, "docs"),
        ("a/migrations/0001_start.py", 1, "migration"),
    ]
    assert (impact["total_mentions"], impact["risk"]) == (8, "medium")
    paged = project.impact("vote_total", section="mentions", limit=3, offset=3)
    assert (paged["mentions"], paged["next_offset"]) == (impact["mentions"][3:6], 6)


def test_comments_and_docs_leave_the_risk_low(project):
    project.write({"story.py": STORY + "# vote_total\n", "README.md": "vote_total"})
    impact = project.impact("vote_total")
    assert (impact["total_mentions"], impact["risk"]) == (2, "low")


def test_an_unresolved_call_of_a_distinctive_name_raises_the_risk(project):
    project.write({"story.py": STORY, "b.py": "def f(x):\n    x.vote_total()"})
    impact = project.impact("vote_total")
    assert (impact["unresolved"], impact["total_mentions"], impact["risk"]) == (1, 0, "medium")


OTHER_MEANINGS = {
    "another definition": "class B:\n    def load_all(self): ...\nB().load_all()",
    "a parameter": "def f(load_all):\n    return load_all",
    "a local": "def f():\n    load_all = 1\n    return f'{load_all}', load_all",
    "set from it": "import lib\ndef f():\n    load_all = lib.load_all()\n    return load_all",
    "a loop's variable": "def f(xs):\n    for load_all in xs:\n        print(load_all)",
    "a library's function": "import yaml\nyaml.load_all('')",
    "a library's import": "from yaml import load_all\nload_all('')",
}


@pytest.mark.parametrize("case", OTHER_MEANINGS)
def test_what_means_something_else_is_left_out(project, case):
    project.write({"lib.py": "def load_all(): ...", "b.py": OTHER_MEANINGS[case]})
    impact = project.impact("lib.py:load_all")
    assert (impact["mentions"], impact["total_mentions"], impact["risk"]) == ([], 0, "low")


def test_a_setting_in_a_module_of_any_name_has_its_readers(project):
    use = "from django.conf import settings\nprint(settings.PAGE_SIZE)"
    project.write({"conf/base.py": "PAGE_SIZE = 1", "b.py": use})
    impact = project.impact("PAGE_SIZE")
    assert places(impact["callers"] + impact["mentions"]) == ["b.py:2"]


def test_an_import_is_a_reference(project):
    project.write({"lib.py": LIB, "use.py": USE})
    impact = project.impact("charge")
    assert [(row["line"], row["use"]) for row in impact["references"]] == [(1, "import")]
    assert (impact["total_callers"], impact["total_mentions"]) == (1, 0)


def test_a_closing_mark_is_part_of_a_ruby_name(project):
    ruby = "class Story\n  def editable?; end\n  def editable; end\n  def title=(v); end\nend"
    view = "<%= story.editable? %>\n<%= story.editable %>\n<% story.title = story.title %>"
    project.write({"story.rb": ruby, "a.haml": view})
    for line, name in enumerate(["editable?", "editable", "title="], 1):
        assert places(project.impact(f"Story.{name}")["mentions"]) == [f"a.haml:{line}"]


def test_a_common_name_gives_a_count_and_a_few(project):
    pages = {f"t{n}.txt": "get it\n" * 20 for n in range(20)}
    project.write({"a.py": "class Cart:\n    def get(self): ...", "z.yml": "a: cart.get", **pages})
    impact = project.impact("Cart.get")
    assert (impact["total_mentions"], len(impact["mentions"])) == (401, 3)
    assert places(impact["mentions"])[0] == "z.yml:1"
    assert size(impact) < 1500


def test_a_quick_count_says_so_and_the_section_counts_all(project):
    pages = {f"t{n}.txt": f"get {os.urandom(100_000).hex()}" for n in range(8)}
    project.write({"a.py": "def get(): ...", **pages})
    impact = project.impact("get")
    assert impact["total_mentions"] < 8
    assert any('section="mentions"' in note for note in impact["notes"])
    assert project.impact("get", section="mentions")["total_mentions"] == 8


def test_a_setter_has_the_uses_of_its_property(project):
    source = """
        class A:
            @property
            def size(self): ...
            @size.setter
            def size(self, value): ...
        def grow(a: A):
            a.size = 2
        """
    assert "grow" in [
        r["name"] for r in project.write({"a.py": source}).impact("a.py:5")["callers"]
    ]


def test_a_handler_has_its_routes(project):
    source = "from flask import Flask\napp = Flask('a')\n@app.post('/pay')\ndef pay(): ..."
    impact = project.write({"a.py": source}).impact("pay")
    assert [row["name"] for row in impact["routes"]] == ["POST /pay"]
    assert "notes" not in impact
