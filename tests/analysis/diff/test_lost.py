"""The uses of a lost name are broken, in each language: see lost.md."""

import re
from pathlib import Path

import pytest

from support.cases import read_cases

CASES = read_cases("lost.md", Path(__file__).parent)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_each_use_is_broken(diff, case):
    diff(case.files)
    faults = []
    for name in dict.fromkeys(re.findall(r"\w+Old\b", "".join(case.files.values()))):
        (home, _), *uses = [
            (path, number)
            for path, text in case.files.items()
            for number, line in enumerate(text.split("\n"), 1)
            if name in line
        ]
        renamed = case.files[home].replace(name, name.replace("Old", "New"), 1)
        rows = diff(after=case.files | {home: renamed}, limit=20)["broken"]
        found = {(row["file"], row["line"]) for row in rows}
        if not found.issuperset(uses) or any("Old" not in row["text"] for row in rows):
            faults.append(f"{name}: wanted {uses}, found {rows}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    "after",
    [
        "def run(rate):\n    rate()\n    return rate\n",
        "def run(make):\n    rate = make()\n    rate()\n    return rate\n",
        "from numpy import rate\ndef run():\n    rate()\n    return rate\n",
    ],
)
@pytest.mark.parametrize(
    "before", ["def rate(): ...\ndef run():\n", "def run():\n    def rate(): ...\n"]
)
def test_a_name_that_is_bound_in_another_way_is_not_lost(diff, before, after):
    assert not diff({"a.py": f"{before}    rate()\n    return rate\n"}, {"a.py": after})["broken"]


def test_a_use_that_led_on_to_a_field_of_a_file_that_grew(diff):
    order = "class Order:\n    total = int()\n"
    shop = "from order import Order\ndef make() -> Order: ...\n"
    files = {"order.py": order, "shop.py": shop, "use.py": "import shop\nshop.make().total\n"}
    grown = "".join(f"def added_{n}(): ...\n" for n in range(9)) + order
    result = diff(files, {"order.py": grown, "shop.py": shop.replace("make", "build")})
    assert [row["problem"] for row in result["broken"]] == ["`make` is gone: it is now `build`"]
