"""Which calls count as broken, asked below the protocol."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import pytest

from codecairn.analysis.navigation.spans import Lines
from codecairn.workspace.editor.problems import Problems
from codecairn.workspace.workspace import Workspace
from support.projects import Files, make_repository, write_files

After = Callable[[Files], list[str]]

F = "def f(a): ...\n"
USE = "from lib import f as alias\ndef main():\n    alias(1)\n"
METHOD = "class A{}:\n    def m(self{}): ...\n    def n(self):\n        self.m()\n"
NO_METHOD = "class A{}:\n    def n(self):\n        self.m()\n"
OUTSIDE = "import far\n"


@pytest.fixture
def after(root: Path) -> Iterator[After]:
    """Writes files, and lists the calls that are then broken. The project is a subfolder."""
    (root / "app").mkdir()
    with closing(Workspace(root / "app")) as workspace:
        problems = workspace.part(Problems)

        def change(files: Files) -> list[str]:
            write_files(root / "app", files)
            problems.baseline.follow_head()
            with workspace.index.fresh(patience=None) as view:
                found = problems.find(Lines(view.graph))
            return [
                f"{call.span.path}:{call.span.line}" for call in found if call.code == "broken-call"
            ]

        yield change


CASES = {
    "a required parameter": ({"lib.py": F}, {"lib.py": "def f(a, b): ..."}, ["use.py:3"]),
    "a renamed parameter": ({"lib.py": F}, {"lib.py": "def f(b): ..."}, []),
    "it never fitted": ({"lib.py": "def f(): ..."}, {"lib.py": "def f(a, b): ..."}, []),
    "a new decorator": ({"lib.py": F}, {"lib.py": "@inject\ndef f(a, b): ..."}, []),
    "half-typed": ({"lib.py": F}, {"lib.py": "def f(a, b"}, []),
    "a removed function": ({"lib.py": F}, {"lib.py": ""}, ["use.py:3"]),
    "a deleted file": ({"lib.py": F}, {"lib.py": None}, ["use.py:3"]),
    "an excluded file": ({"lib.py": F}, {"lib.py": "", ".codecairn.toml": "exclude='lib.py'"}, []),
    "moved and imported": ({"lib.py": F}, {"lib.py": "from new import f", "new.py": F}, []),
    "now a library's": ({"lib.py": F}, {"lib.py": "from far import f"}, []),
    "a caller beside it": ({"a.py": F + "f(1)"}, {"a.py": "#\n\nf(1)"}, ["a.py:3"]),
    "a removed class": ({"a.py": "class A: ...\nA()"}, {"a.py": "A()"}, ["a.py:1"]),
    "a builtin uncovered": ({"a.py": "def len(a): ...\nlen(1)"}, {"a.py": "len(1)"}, []),
    "a method": ({"a.py": METHOD.format("", "")}, {"a.py": METHOD.format("", ", x")}, ["a.py:4"]),
    "a removed method": (
        {"a.py": METHOD.format("", "")},
        {"a.py": NO_METHOD.format("")},
        ["a.py:3"],
    ),
    "an override of a library's": (
        {"a.py": OUTSIDE + METHOD.format("(far.B)", "")},
        {"a.py": OUTSIDE + NO_METHOD.format("(far.B)")},
        [],
    ),
    "a constructor": (
        {"a.py": "class A:\n    def __init__(self): ...\nA()"},
        {"a.py": "class A:\n    def __init__(self, x): ...\nA()"},
        ["a.py:3"],
    ),
    "typescript": (
        {"a.ts": "export function g(a: number) {}", "b.ts": "import {g} from './a'\ng(1)"},
        {"a.ts": "export function g(a: number, b: string) {}"},
        ["b.ts:2"],
    ),
    "go": (
        {"a.go": "package p\nfunc g() {}\n", "b.go": "package p\nfunc h() { g() }\n"},
        {"a.go": "package p\n"},
        ["b.go:2"],
    ),
    "a java overload": (
        {"A.java": "class A { void g() {} void g(int a) {}\nvoid h() { g(1);\ng(); } }"},
        {"A.java": "class A { void g(int a) {}\nvoid h() { g(1);\ng(); } }"},
        ["A.java:3"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_against_head(root: Path, after: After, case: str) -> None:
    before, change, broken = CASES[case]
    write_files(root / "app", {"use.py": USE, **before})
    make_repository(root)
    assert after(change) == broken


def test_a_call_of_a_removed_function_is_followed_until_mended(after: After) -> None:
    assert after({"lib.py": F, "use.py": USE}) == []
    assert after({"lib.py": ""}) == ["use.py:3"]
    assert after({"use.py": "# moved down\n" + USE}) == ["use.py:4"]
    assert after({"use.py": USE.replace("lib", "far")}) == []
    assert after({"use.py": USE}) == ["use.py:3"]
    assert after({"lib.py": F}) == []
