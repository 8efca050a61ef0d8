"""A memo stays with its own definition when look-alikes move along with it."""

import pytest

from codecairn.memory.anchors import following

METHOD = """
    def to_python(self, value):
        if isinstance(value, str) or value is None:
            return value
        return str(value)
"""


def field(name, method=METHOD):
    return f"class {name}:\n    def db_type(self):\n        return '{name}'\n{method}\n"


FIELDS = field("CharField") + field("TextField")


@pytest.mark.parametrize("path", ["core/fields.py", "app/columns.py"])
def test_twin_methods_keep_their_own_memos(project, path):
    project.write({"app/fields.py": FIELDS})
    memos = {n: project.memo(entity=n) for n in ("CharField.to_python", "TextField.to_python")}
    project.write({"app/fields.py": None, path: FIELDS})
    for name, memo in memos.items():
        assert project.standing(memo) == ("current", path, name)


def test_a_method_that_is_edited_as_it_moves_does_not_lose_to_its_twin(project):
    project.write({"app/fields.py": FIELDS})
    memo = project.memo(entity="CharField.to_python")
    edited = FIELDS.replace("str(value)", "repr(value)", 1)
    project.write({"app/fields.py": None, "core/fields.py": edited})
    assert project.standing(memo) == ("changed", "core/fields.py", "CharField.to_python")


@pytest.mark.parametrize(
    "left",
    [
        field("CharField", "") + field("TextField"),
        field("TextField"),
        field("TextField").replace("str(value)", "repr(value)"),
        field("LongField"),
    ],
    ids=["method deleted", "class deleted", "twin edited", "either renamed"],
)
def test_a_method_that_is_deleted_as_its_file_moves_is_gone(project, left):
    project.write({"app/fields.py": FIELDS})
    memo = project.memo(entity="CharField.to_python")
    project.write({"app/fields.py": None, "core/fields.py": left})
    assert project.standing(memo)[0] == "gone"


def test_twin_files_keep_their_own_memos_when_a_folder_above_moves(project):
    paths = ["mysql/fields.py", "oracle/fields.py"]
    project.write({f"db/{path}": FIELDS for path in paths})
    memos = {p: project.memo(entity="CharField.to_python", path=f"db/{p}") for p in paths}
    project.write({f"db/{p}": None for p in paths} | {f"storage/{p}": FIELDS for p in paths})
    for path, memo in memos.items():
        assert project.standing(memo) == ("current", f"storage/{path}", "CharField.to_python")


@pytest.mark.parametrize(("prefix", "variable"), [("f", "row"), ("g", "record")])
def test_each_memo_is_compared_with_few_definitions(project, monkeypatch, prefix, variable):
    def source(prefix, variable):
        return "".join(
            f"def {prefix}{n}(order):\n    {variable} = load(order, {n})\n"
            f"    return tax(order.lines_{n}, order.country_{n}) + {variable}.total_{n}\n"
            for n in range(120)
        )

    project.write({"a/m.py": source("f", "row")})
    items = [{"entity": f"f{n}", "content": f"On {n}"} for n in range(120)]
    memos = project.call("memo", items=items)["ids"]
    compared, resemblance = [], following.resemblance
    monkeypatch.setattr(following, "resemblance", lambda *a: compared.append(1) or resemblance(*a))
    project.write({"a/m.py": None, "b/m.py": source(prefix, variable)})
    assert project.standing(memos[77])[1:] == ("b/m.py", f"{prefix}77")
    assert len(compared) < 15 * len(memos)


@pytest.mark.parametrize(
    ("path", "before", "reformatted", "edited"),
    [
        ("a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n    b: 1\n\n    c: 2\n", "a:\n  b: 1\nc: 2\n"),
        ("a.json", '{"a":"b c"}', '{\n  "a": "b c"\n}\n', '{"a":"bc"}'),
        ("a.md", "# A\nOne two.\n", "# A\n\nOne\ntwo.\n", "# A\nOne three.\n"),
    ],
)
def test_a_memo_on_a_file_that_is_not_code(project, path, before, reformatted, edited):
    project.write({path: before})
    memo = project.memo(path=path)
    project.write({path: reformatted})
    assert project.standing(memo)[0] == "current"
    project.write({path: edited})
    assert project.standing(memo)[0] == "changed"
