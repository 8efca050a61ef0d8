"""What removing, renaming or requiring a field breaks."""

import pytest

POINT = "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: int\n{}"
POINTS = "from m import Point\nPoint(1)\nPoint(1, 2)\nPoint(x=1, y=2)\nPoint(**given)\n"
BOX = "import attrs\n@attrs.define\nclass Box:\n    {}\n"
BOXES = "from m import Box\nBox(size=1)\nBox(1)\nBox(size=1, tag='a')\n"
FORM = "from pydantic import BaseModel, Field\nclass Form(BaseModel):\n    {}\n"
FORMS = "from m import Form\nclass Long(Form): ...\nForm(a=1)\nLong(a=1)\n"
ORDER = """from django.db import models
class Owner(models.Model): ...
class Order(models.Model):
    owner = models.ForeignKey(Owner, related_name="{}")
    {} = models.TextField()
"""
ORDERS = """from m import Order, Owner
Order.objects.filter(note__contains="a").first().note
Owner.objects.order_by("-orders__note")
Order.objects.filter(owner=1)
"""
PAGE = "from django.views import View\nclass Page(View):\n    {}\n    def get(self): self.title\n"
SCHEMA = 'create_table "stories" do |t|\n  t.string "{}"\n  t.string "url"\nend\n'
STORY = "class Story < ApplicationRecord\n  validates :title\n  def a = title\n  def b = url\nend\n"
FARM = "import lombok.Data;\n@Data class Farm {{ String {}; }}\nrecord Barn({}) {{}}"
DAY = "class Day { void go(Farm f) {\nf.getPlot();\nnew Barn(1);\n} }"

#: A file before and after, a file that uses it, and the lines of that file which break.
CASES = {
    "a dataclass gains a field": (
        "m.py",
        POINT.format(""),
        POINT.format("    y: int"),
        POINTS,
        [2],
    ),
    "with a default": ("m.py", POINT.format(""), POINT.format("    y: int = 0"), POINTS, []),
    "a default is taken away": (
        *("m.py", POINT.format("    y: int = 0"), POINT.format("    y: int"), POINTS, [2]),
    ),
    "a plain class gains one": (
        *("m.py", "class Point:\n    x: int\n", "class Point:\n    x: int\n    y: int", POINTS, []),
    ),
    "a rename spares positions": (
        *("m.py", POINT.format(""), POINT.format("").replace("x:", "z:"), POINTS, [4]),
    ),
    "pydantic, and a subclass": (
        *(
            "m.py",
            FORM.format("a: int"),
            FORM.format("a: int; b: int = Field(gt=1)"),
            FORMS,
            [3, 4],
        ),
    ),
    "a factory is a default": (
        "m.py",
        *(FORM.format("a: int"), FORM.format("a: int; b: list = Field(default_factory=list)")),
        *(FORMS, []),
    ),
    "attrs renames a private field": (
        *("m.py", BOX.format("_size: int"), BOX.format("_width: int"), BOXES, [2, 4]),
    ),
    "attrs gains a private field": (
        *("m.py", BOX.format("_size: int"), BOX.format("_size: int; _tag: str"), BOXES, [2, 3]),
    ),
    "a Django field": (
        *("m.py", ORDER.format("orders", "note"), ORDER.format("orders", "text"), ORDERS, [2, 3]),
    ),
    "a related name": (
        *("m.py", ORDER.format("orders", "note"), ORDER.format("sales", "note"), ORDERS, [3]),
    ),
    "an option of a library's": ("m.py", PAGE.format("title = 'a'"), PAGE.format("pass"), "", []),
    "a column": ("db/schema.rb", SCHEMA.format("title"), SCHEMA.format("name"), STORY, [2, 3]),
    "a variable named after its model": (
        *("m.py", ORDER.format("orders", "note"), ORDER.format("orders", "text")),
        *("def show(order, other):\n    order.note\n    other.note\n", [2]),
    ),
    "Lombok, and a record": (
        *(
            "Farm.java",
            FARM.format("plot", "int a"),
            FARM.format("lot", "int a, int b"),
            DAY,
            [2, 3],
        ),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_broken_users(diff, name):
    path, before, after, uses, lines = CASES[name]
    user = "user." + path.rpartition(".")[2]
    answer = diff({path: before, user: uses}, {path: after})
    broken = {(row["file"], row["line"]) for row in answer.get("broken", ())}
    assert broken == {(user, line) for line in lines}


def test_a_renamed_keyword_is_reported_once(diff):
    before = {"m.py": POINT.format(""), "use.py": "from m import Point\nPoint(x=1)\n"}
    answer = diff(before, {"m.py": POINT.format("").replace("x:", "z:")})
    assert len(answer["broken"]) == 1


def test_a_chart_breaks_without_a_value_that_has_no_default(diff):
    template = "a: {{ .Values.tag }}\nb: {{ .Values.tag | default 1 }}\n"
    before = {"chart/values.yaml": "tag: a\n", "chart/templates/pod.yaml": template}
    answer = diff(before, {"chart/values.yaml": "version: b\n"})
    assert [row["line"] for row in answer["broken"]] == [1]
