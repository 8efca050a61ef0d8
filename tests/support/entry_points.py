"""The cases in `tests/frameworks/cases`: each is a project, with its entry points listed last."""

import re
from pathlib import Path

from codecairn.analysis.entrypoints import EntryPoint, entry_points
from support.questions import Project

_FILES = sorted((Path(__file__).parents[1] / "frameworks" / "cases").glob("*.md"))
_SECTIONS = [part for file in _FILES for part in f"\n{file.read_text()}".split("\n## ")[1:]]
CASES = dict(section.split("\n", 1) for section in _SECTIONS)


def listed(project: Project) -> list[str]:
    with project.session.workspace().index.fresh(patience=None) as view:
        return sorted(f"{entry.name} -> {handler(entry)}" for entry in entry_points(view.graph))


def handler(entry: EntryPoint) -> str:
    if entry.handler is not None and entry.handler.kind == "route":
        return f"lines {entry.handler.start_line}-{entry.handler.end_line}"
    return entry.handler.qualified if entry.handler else "?"


def files_of(case: str) -> dict[str, str]:
    return dict(re.findall(r"```\w+ path=(\S+)\n(.*?)```", CASES[case], re.DOTALL))
