import pytest

from codecairn.base.errors import GitFailed, InvalidArgument
from support.clients import run_cli
from support.projects import commit, git, make_repository, write_files

TAX = '''\
import math

LIMIT = 3


def rate(country, reduced=False):
    """The rate."""
    if reduced:
        country = country.lower()
    return math.floor(len(country) * 2)


class Till:
    def total(self, prices):
        return sum(prices) + 1
'''
USER = "from tax import Till, rate\n\n\ndef bill():\n    rate('fr')\n    Till().total([1])\n"
SHOP = {"tax.py": TAX, "bill.py": USER}


def edited(*pairs):
    text = TAX
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return {"tax.py": text}


def changed(result):
    return [(row["change"], row["name"]) for row in result["changed"]]


def broken(result):
    return [(row["file"], row["line"]) for row in result["broken"]]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (edited("    if reduced", "    # Why.\n    if reduced", "The rate", "A rate"), []),
        (edited("(country, reduced=False)", "(\n    country,\n    reduced=False,\n)"), []),
        ({"tax.py": TAX.replace("\n", "\r\n")}, []),
        (edited("* 2", "* 3"), [("body", "rate")]),
        (edited("    return math", "        return math"), [("body", "rate")]),
        (edited("+ 1", "+ 2"), [("body", "Till.total")]),
        (edited("= 3", "= 4"), [("body", "LIMIT")]),
        (edited("=False", "=True"), [("signature", "rate")]),
        (edited("import math", "import cmath as math"), [("body", "tax.py")]),
        (edited("def rate", "def vat"), [("renamed", "vat")]),
        (edited("class Till", "class Desk"), [("renamed", "Desk")]),
        ({"new.py": "class Bag:\n    def fill(self): ...\n"}, [("added", "Bag")]),
        ({"bill.py": None}, [("removed", "bill")]),
        ({"bill.py": None, "pay/bill.py": USER}, [("renamed", "bill")]),
    ],
)
def test_changes_are_told_by_definition(diff, after, expected):
    assert changed(diff(SHOP, after)) == expected


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (edited("(country,", "(country, year,"), [("bill.py", 5)]),
        (edited("(self, prices)", "(self)"), [("bill.py", 6)]),
        (edited("(country,", "(*, country,"), [("bill.py", 5)]),
        (edited("=False)", "=False, year=0)"), []),
        (edited("def rate(country,", "@wrap\ndef rate(extra, country,"), []),
        (edited("def rate", "def vat"), [("bill.py", 1), ("bill.py", 5)]),
        (edited("def total", "def add"), [("bill.py", 6)]),
        ({"tax.py": None}, [("bill.py", line) for line in (1, 1, 5, 6, 6)]),
        ({"tax.py": "from new import Till, rate\n", "new.py": TAX}, []),
        ({"tax.py": "from a_library import Till, rate\n"}, []),
        (edited("def rate", "def vat") | {"bill.py": USER.replace("rate", "vat")}, []),
        ({"bill.py": USER.replace(", rate", "")}, [("bill.py", 5)]),
    ],
)
def test_a_call_is_broken_if_it_fitted_and_no_longer_does(diff, after, expected):
    result = diff(SHOP, after)
    assert broken(result) == expected
    assert result["risk"] == ("high" if expected else "low")


def test_half_typed_code_breaks_nothing_and_is_not_judged(diff):
    result = diff(SHOP, edited("class Till:", "def half(\n\nclass Till:"))
    assert (broken(result), result["risk"]) == ([], "medium")
    assert [row["file"] for row in result["unjudged"]] == ["tax.py"]


def test_a_call_that_never_fitted_is_not_flagged(diff):
    shop = SHOP | {"bill.py": USER.replace("rate('fr')", "rate()")}
    assert broken(diff(shop, edited("(country,", "(country, year,"))) == []


def test_a_call_that_another_overload_takes_is_not_broken(diff):
    source = "class A {\n void f(int a) {}\n void f(int a, int b) {}\n"
    source += "void g() {\n f(1);\n f(1, 2);\n }\n}\n"
    after = source.replace("int a, int b", "int a, int b, int c")
    assert broken(diff({"A.java": source}, {"A.java": after})) == [("A.java", 6)]


HEADER, BODY = "int f(int a, int b = 1);\n", '#include "f.hpp"\nint f(int a, int b) { return a; }\n'


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("int a", "long a", []),
        ("int b = 1", "int b", [("main.cpp", 3)]),
        ("int a", "int z, int a", [("main.cpp", 3)]),
    ],
)
def test_a_default_in_a_header_counts_for_the_definition(diff, old, new, expected):
    main = '#include "f.hpp"\nint main() {\n  f(1);\n  f(1, 2);\n}\n'
    after = {"f.hpp": HEADER.replace(old, new), "f.cpp": BODY.replace(old, new)}
    assert broken(diff({"f.hpp": HEADER, "f.cpp": BODY, "main.cpp": main}, after)) == expected


def test_a_default_that_is_added_to_a_method_breaks_nothing(diff):
    files = {
        "a.hpp": "namespace n { class A { public: int f(int a); }; }\n",
        "a.cpp": '#include "a.hpp"\nusing namespace n;\nint A::f(int a) { return a; }\n',
        "main.cpp": '#include "a.hpp"\nint main() { n::A a; a.f(1); }\n',
    }
    after = {"a.cpp": files["a.cpp"].replace("int a", "int a, int b")}
    after["a.hpp"] = files["a.hpp"].replace("int a", "int a, int b = 0")
    assert broken(diff(files, after)) == []
    after["a.hpp"] = after["a.hpp"].replace(" = 0", "")
    assert broken(diff(after=after)) == [("main.cpp", 2)]


def test_a_default_that_is_added_in_a_header_breaks_nothing(diff):
    files = {"f.hpp": "int f(int a);\n", "f.cpp": BODY.replace(", int b", "")}
    files["main.cpp"] = '#include "f.hpp"\nint main() { f(1); }\n'
    assert broken(diff(files, {"f.hpp": HEADER, "f.cpp": BODY})) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("LEVEL > 1", "LEVEL > 2", [("body", "f")]),
        ("return 7", "return 8", [("body", "f")]),
        ("LEVEL > 1", "LEVEL>1 /* why */", []),
    ],
)
def test_an_edit_to_a_directive_or_to_an_arm_not_taken_is_a_change(diff, old, new, expected):
    text = "int f(void) {\n#if LEVEL > 1\n  return 1;\n#endif\n#if 0\n  return 7;\n#endif\n}\n"
    assert changed(diff({"f.c": text}, {"f.c": text.replace(old, new)})) == expected


def test_a_use_that_is_no_call_is_broken_too_and_a_new_name_is_told(diff):
    shop = {"tax.py": TAX, "urls.py": "import tax\nROUTES = [tax.rate]\nprint(tax.LIMIT)\n"}
    result = diff(shop, edited("def rate", "def vat", "LIMIT = 3", ""))
    assert [row["problem"] for row in result["broken"]] == [
        "`rate` is gone: it is now `vat`",
        "`LIMIT` is gone",
    ]
    assert "untested" not in result


def test_a_field_that_a_library_may_supply_is_not_gone(diff):
    view = "import web\nclass Page(web.View):\n    title = 'a'\n    def get(self): self.title\n"
    assert broken(diff({"a.py": view}, {"a.py": view.replace("    title = 'a'\n", "")})) == []


def test_unsaved_text_counts_unless_only_saved_files_are_asked_for(diff, root, session):
    make_repository(root, SHOP)
    session.workspace().index.set_buffer(
        "editor", "tax.py", edited("def rate", "def vat")["tax.py"]
    )
    assert diff()["changed"][0]["unsaved"]
    assert changed(diff(saved_only=True)) == []


def test_a_branch_is_compared_from_where_it_was_left(diff, root):
    make_repository(root, SHOP)
    git(root, "switch", "--quiet", "--create", "work")
    commit(root, edited("* 2", "* 3"))
    git(root, "switch", "--quiet", "main")
    commit(root, {"later.py": "def later(): ...\n"})
    git(root, "switch", "--quiet", "work")
    assert changed(diff(base="main")) == [("body", "rate")]
    assert changed(diff()) == []


def test_a_file_that_is_left_out_is_not_taken_for_deleted(diff):
    shop = SHOP | {".codecairn.toml": 'exclude = ["bill.py"]\n'}
    assert changed(diff(shop, {"bill.py": "def other(): ...\n"})) == [("body", "bill.py")]


def test_each_missing_baseline_has_its_message(diff, root):
    write_files(root, SHOP)
    with pytest.raises(GitFailed, match="not in a git repository"):
        diff()
    git(root, "init", "--quiet")
    with pytest.raises(GitFailed, match="no commits"):
        diff()
    commit(root)
    with pytest.raises(InvalidArgument, match="no branch, tag or commit 'mian'"):
        diff(base="mian")
    with pytest.raises(InvalidArgument):
        diff(base="--output=written")
    assert not (root / "written").exists()


def test_fail_on_broken_sets_the_exit_status(root):
    make_repository(root, SHOP)
    write_files(root, edited("* 2", "* 3"))
    assert run_cli("diff", "--fail-on", "broken", cwd=root).returncode == 0
    write_files(root, edited("(country,", "(country, year,"))
    done = run_cli("diff", "--fail-on", "broken", cwd=root)
    assert done.returncode == 1
    assert "bill.py:5" in done.stdout
    assert "lacks the required argument `year`" in done.stdout
