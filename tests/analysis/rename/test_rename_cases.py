"""The cases in cases.md: each rename is planned, applied, and compared with the marked text."""

import re
from pathlib import Path

import pytest

TEXT = Path(__file__).with_name("cases.md").read_text(encoding="utf-8")
CASES = dict(re.findall(r"^## (.*)\n((?:(?!#+ ).*\n)*)", TEXT, re.MULTILINE))
MARK = re.compile(r"«([^|»]*)(?:\|([^»]*))?»")


def on_disk(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in files}


@pytest.mark.parametrize("title", CASES)
def test_case(project, title):
    order, _, rest = CASES[title].partition("\n")
    old, new = re.match(r"Rename `(.*?)` to `(.*?)`", order).groups()
    wanted = dict(re.findall(r"(Mentions|Says|Refused): (.*?)\.(?= Says|$)", order))
    files = dict(re.findall(r"^```\w+ path=(.*)\n((?s:.*?))^```", rest, re.MULTILINE))

    def spelt(how):
        return {MARK.sub(how, path): MARK.sub(how, text) for path, text in files.items()}

    before = spelt(r"\1")
    project.write(before)
    names = {"symbol_name": old, "new_name": new}
    if "Refused" in wanted:
        assert wanted["Refused"] in project.error("rename_symbol", apply=True, **names)
        assert on_disk(project.root) == before
        return
    plan = project.call("rename_symbol", **names)
    assert on_disk(project.root) == before and plan["applied"] is False
    assert project.call("rename_symbol", apply=True, **names) == plan | {"applied": True}
    assert on_disk(project.root) == spelt(lambda mark: mark[2] or new)
    mentions = ", ".join(f"{row['file']}:{row['line']}" for row in plan["mentions"])
    assert mentions == wanted.get("Mentions", "")
    assert wanted.get("Says", "") in " ".join(plan.get("notes", ()))
