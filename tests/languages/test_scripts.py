"""What the cases cannot say about TypeScript, JavaScript, Vue, Svelte, PHP and Ruby."""

import random
import re

import pytest

from codecairn.facts.arguments import misfit
from codecairn.facts.symbols import HIDDEN
from codecairn.languages.extract import extract, parse_as
from codecairn.languages.registry import language_for, packs
from support.cases import read_cases


def defined(language, text):
    facts = extract(language, text.encode())
    pairs = zip(facts.head.symbols, facts.body.details, strict=True)
    return {symbol.name: (symbol, detail) for symbol, detail in pairs if not symbol.flags & HIDDEN}


def test_minified_code_is_reported_and_not_read():
    head = extract("javascript", b"function a(b){return b};var c=a(1);" * 300).head
    assert (len(head.symbols), head.problem) == (1, "minified code is not read")


def test_a_long_line_of_data_is_not_minified_code():
    text = f"const picture = 'data:image/png;base64,{'A' * 9000}';\nfunction draw() {{}}\n"
    assert set(defined("javascript", text)) == {"picture", "draw"}


@pytest.mark.parametrize(
    ("language", "text", "fitting"),
    [
        ("typescript", "function f(this: A, a: A, b?: B, c = 1) {}", [1, 2, 3]),
        ("typescript", "const f = ({ a }: A, ...rest: B[]) => {}", [1, 2, 3, 4]),
        ("javascript", "function f(a, b) {}", [0, 1, 2, 3, 4]),
        ("php", "<?php function f($a, $b, $c = 1) {}", [2, 3, 4]),
        ("ruby", "def f(a, b = 1, c: 2, &block); end", [1, 2]),
    ],
)
def test_parameters_say_what_the_language_accepts(language, text, fitting):
    parameters = defined(language, text)["f"][1].parameters
    assert [count for count in range(5) if not misfit(parameters, count, ())] == fitting


@pytest.mark.parametrize(
    ("language", "text", "signature"),
    [
        (
            "typescript",
            "/** Adds.\n * @param a one */\nexport const f = (a) => a",
            "export const f = (a)",
        ),
        ("typescript", "class A {\n// Adds.\n@Get()\nf(a: A) {} }", "f(a: A)"),
        (
            "php",
            "<?php\n/** Adds.\n * @return int */\n#[Pure]\nfunction f($a) {}",
            "function f($a)",
        ),
        ("ruby", "class A\n  # Adds.\n  def f(a)\n    a\n  end\nend", "def f(a)"),
    ],
)
def test_signatures_and_docs(language, text, signature):
    symbol = defined(language, text)["f"][0]
    assert (symbol.signature, symbol.doc) == (signature, "Adds.")


@pytest.mark.parametrize("language", ["vue", "svelte", "astro"])
@pytest.mark.parametrize(
    "markup",
    ["{" * 5000, "{a && <b>" * 300, '<a v-for="' + " " * 5000 + '">', '<A b="{' * 500],
    ids=["braces", "nested", "spaces", "quotes"],
)
def test_unfinished_markup_leaves_a_components_script_whole(language, markup):
    text = f"<script>function kept() {{}}</script>\n<template>{markup}"
    assert "kept" in defined(language, text)


@pytest.mark.parametrize("pages", ["typescript-*.md", "components.md", "php.md", "ruby.md"])
def test_mangled_files_keep_their_positions(pages):
    chance = random.Random(7)
    files = [item for case in read_cases(pages) for item in case.files.items()]
    for path, text in chance.choices([f for f in files if not f[0].endswith(".json")], k=60):
        pieces = re.findall(r"\w+|\W", text)
        for _ in range(4):
            pieces[chance.randrange(len(pieces))] = chance.choice(["", *pieces])
        language, source = language_for(path), "".join(pieces).encode()
        parsed = parse_as(packs()[language], source)[1]
        assert [*map(len, parsed.split(b"\n"))] == [*map(len, source.split(b"\n"))]
        symbols = extract(language, source).head.symbols
        assert all(1 <= s.line <= source.count(b"\n") + 1 for s in symbols)
