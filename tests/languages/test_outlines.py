"""What the cases' comments cannot claim: signatures, docs and spans."""

from pathlib import Path

import pytest

from codecairn.facts.symbols import HIDDEN
from codecairn.languages.extract import extract
from codecairn.languages.registry import language_for
from support.cases import read_cases

PAGES = "java kotlin csharp bash lua swift scala dart elixir zig objc r haskell ocaml perl"
DESCRIBED = [
    ("java", "class A {\n/** Adds. */\n@Old public int f(int a) {}\n}", "public int f(int a)"),
    ("kotlin", "import a.B\n/** Adds. */\n@Old fun f(a: Int): Int {}", "fun f(a: Int): Int"),
    ("csharp", "class A {\n/// <summary>Adds.</summary>\n[Old] int f() => 1;\n}", "int f()"),
    ("bash", "#!/bin/sh\n# Adds.\nf() {\n:\n}", "f()"),
    ("lua", "--- Adds.\nlocal function f(a)\nend", "local function f(a)"),
    ("swift", "/// Adds.\nfunc f(a: Int) -> Int {\n}", "func f(a: Int) -> Int"),
    ("scala", "/** Adds. */\ndef f(a: Int): Int = 1", "def f(a: Int): Int"),
    ("dart", "/// Adds.\n@old\nint f(int a) => 1;", "int f(int a)"),
    ("elixir", 'defmodule A do\n@doc "Adds."\n@spec f(a) :: a\ndef f(a) do\nend\nend', "def f(a)"),
    ("zig", "/// Adds.\npub fn f(a: u8) u8 {\n}", "fn f(a: u8) u8"),
    ("objc", "@implementation A\n/// Adds.\n- (int)f {\n}\n@end", "- (int)f"),
    ("r", "#' Adds.\nf <- function(a) {\n}", "f <- function(a)"),
    ("haskell", "import A\n-- | Adds.\nf :: Int -> Int\nf a = a", "f :: Int -> Int"),
    ("ocaml", "(** Adds. *)\nlet f a =\n  a", "f a"),
    ("perl", "# Adds.\nsub f {\n}", "sub f"),
    ("sql", "-- Adds.\ncreate function f(a int)\nreturns int;", "create function f(a int)"),
    ("proto", "// Adds.\nmessage f {\n}", "message f"),
    ("hcl", '# Adds.\nvariable "f" {\n}', 'variable "f"'),
    ("markdown", "## `f`\n\nAdds.\n\nMore.", "## f"),
]


def visible(language, text):
    symbols = extract(language, text.encode()).head.symbols
    return [symbol for symbol in symbols if not symbol.flags & HIDDEN]


@pytest.mark.parametrize(("language", "text", "signature"), DESCRIBED, ids=lambda v: v[:8])
def test_a_definition_has_its_signature_and_doc(language, text, signature):
    found = [(s.signature, s.doc) for s in visible(language, text + "\n") if s.name == "f"]
    assert found == [(signature, "Adds.")]


def test_a_heading_spans_its_section():
    text = "---\ntitle: x\n---\n# One\n~~~\n# code\n~~~\n"
    text += "## [Two](a.md) ##\ntext\n\nThree\n=====\nend\n"
    found = [(s.name, s.line, s.end_line) for s in visible("markdown", text)]
    assert found == [("One", 4, 9), ("Two", 8, 9), ("Three", 11, 13)]


def test_a_selector_spans_its_rule_and_new_css_is_no_error():
    text = "@import url(a.css) layer(x);\n.a,\n.b {\n  top: calc(1px*-1);\n  .c { top: 0 }\n}\n"
    found = [(s.name, s.start_line, s.end_line) for s in visible("css", text)]
    assert found == [("a", 2, 6), ("b", 2, 6), ("c", 5, 5)]
    assert not extract("css", text.encode()).head.problem


def test_a_huge_outline_is_cut_and_says_so():
    facts = extract("css", "".join(f".c{n}{{}}" for n in range(3000)).encode())
    assert len(facts.head.symbols) == 2001
    assert "first 2000" in facts.head.problem


@pytest.mark.parametrize("page", [*PAGES.split(), "definitions-only"])
def test_broken_text_gives_symbols_within_the_file(page):
    for case in read_cases(page + ".md"):
        for path, text in case.files.items():
            language = language_for(path)
            for cut in range(0, len(text), 37) if language else ():
                for broken in (text[:cut], text[:cut] + text[cut + 9 :]):
                    lines = broken.count("\n") + 1
                    assert all(
                        1 <= s.line <= s.end_line <= lines for s in visible(language, broken)
                    )


def test_perl_may_end_in_a_comment():
    assert [s.name for s in visible("perl", "sub f {}\nf # the end")] == ["f"]


@pytest.mark.parametrize("name", ["bash.py", "queries/bash.scm"])
def test_the_manual_shows_the_real_pack(name):
    top = Path(__file__).parents[2]
    shown = (top / "docs/adding-a-language.md").read_text(encoding="utf-8")
    assert (top / "server/codecairn/languages/packs" / name).read_text(encoding="utf-8") in shown


@pytest.mark.parametrize(("language", "opening"), [("python", ""), ("typescript", "const ")])
def test_a_long_value_is_seen_to_be_cut(language, opening):
    (symbol,) = visible(language, f"{opening}LIMIT = 1{'0' * 200}\n")
    assert symbol.signature.startswith(f"{opening}LIMIT = 100")
    assert symbol.signature.endswith("0…")
