import re
from pathlib import Path

import pytest

from codecairn.languages.extract import extract

_TEXT = Path(__file__).with_name("recent_syntax.txt").read_text(encoding="utf-8")
SAMPLES = re.findall(r"^```(\w+)\n(.*?)^```$", _TEXT, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(("language", "code"), SAMPLES, ids=[language for language, _ in SAMPLES])
def test_valid_code_has_no_syntax_error(language, code):
    assert not extract(language, code.encode()).head.problem


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "class Tub[T = str:\n    pass\n"),
        ("python", "def fill[T = ](a): pass\n"),
        ("go", "package a\nvar b = new(f(1)\n"),
        ("c", "void f(void) {\n  LIMIT = 2\n}\n"),
        ("c", "void f(void) {\n  CHECK(a;\n}\n"),
        ("c", "void f(void) {\n  check(a)\n}\n"),
        ("tsx", "const a = <b>Q&A</b>;\nconst c = 1 & ;\n"),
        ("kotlin", "fun f() = when (a) {\n  is B if -> 1\n  else ->\n"),
    ],
)
def test_broken_code_near_new_syntax_is_still_an_error(language, code):
    assert "syntax error" in extract(language, code.encode()).head.problem
