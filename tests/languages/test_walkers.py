"""The walkers' tables, and code that nests deeply."""

import sys

import pytest

from codecairn.facts.symbols import CALLS
from codecairn.languages.extract import extract
from codecairn.languages.parsing import load_grammar
from codecairn.languages.registry import packs
from codecairn.languages.walk.table import HandlerTable
from codecairn.languages.walk.walker import MAX_DEPTH, MAX_STEPS

STEPS = 1200
FUNCTIONS = {
    "python": "def main():\n    (%s)\n",
    "typescript": "function main() { %s; }",
    "go": "package p\nfunc main() { %s }",
    "java": "class A { void main() { %s; } }",
    "kotlin": "fun main() { %s }",
    "csharp": "class A { void Main() { %s; } }",
    "rust": "fn main() { %s; }",
    "c": "void main(void) { %s; }",
    "cpp": "void main() { %s; }",
    "php": "<?php function main() { %s; }",
    "ruby": "def main\n%s\nend\n",
}
BRACED = "if (t()) { f(); }" + " else if (t()) { f(); }" * (STEPS - 1)
CHOICES = "x = " + "t() ? f() : " * STEPS + "0"
LADDERS = [
    *((name, BRACED) for name in FUNCTIONS if name not in ("python", "ruby")),
    *((name, CHOICES) for name in ("typescript", "java", "csharp", "c", "ruby")),
    ("python", "f() if t() else " * STEPS + "0"),
    ("ruby", "if t() then f()\n" + "elsif t() then f()\n" * (STEPS - 1) + "end"),
]


@pytest.fixture
def small_stack():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(800)
    yield
    sys.setrecursionlimit(before)


def calls_of_f(language, code):
    facts = extract(language, (FUNCTIONS.get(language, "%s") % code).encode())
    assert facts.head.problem == ""
    return sum(site.kind == CALLS and site.name == "f" for site in facts.body.sites)


@pytest.mark.parametrize("language", FUNCTIONS)
def test_a_long_chain_of_calls_is_read_whole(language, small_stack):
    step = "->f()" if language == "php" else ".f()"
    assert calls_of_f(language, "g()" + step * STEPS) == STEPS


@pytest.mark.parametrize("operator", ["+", "||"])
@pytest.mark.parametrize("language", FUNCTIONS)
def test_a_long_chain_of_operators_is_read_whole(language, operator, small_stack):
    operator = "or" if (language, operator) == ("python", "||") else operator
    assert calls_of_f(language, "h(g()" + f" {operator} f()" * STEPS + ")") == STEPS


@pytest.mark.parametrize(("language", "code"), LADDERS, ids=[name for name, _ in LADDERS])
def test_a_long_ladder_is_read_whole(language, code, small_stack):
    assert calls_of_f(language, code) == STEPS


def test_a_query_reads_a_long_chain_whole(small_stack):
    assert calls_of_f("lua", "g()" + ":f()" * 900) == 900


@pytest.mark.parametrize(
    ("language", "code", "problem"),
    [
        ("python", "(" * 500 + "f()" + ")" * 500, f"nested more than {MAX_DEPTH} deep"),
        ("python", "g()" + ".f()" * (MAX_STEPS + 100), f"a chain of more than {MAX_STEPS} steps"),
        ("python", "f() if t else " * (2 * MAX_STEPS + 5) + "0", "more than 5000 branches"),
        ("lua", "x = " + "(" * 2100 + "f()" + ")" * 2100, "nested more than 2000 deep"),
    ],
    ids=["brackets", "chain", "ladder", "query"],
)
def test_code_past_a_limit_is_reported(language, code, problem):
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, 5000))
    try:
        assert extract(language, code.encode()).head.problem.startswith(problem)
    finally:
        sys.setrecursionlimit(before)


def test_tables_name_real_node_types_once():
    grammars = {}
    for pack in packs().values():
        if (
            isinstance(table := getattr(pack.walker, "__self__", None), HandlerTable)
            and not pack.grammar
        ):
            grammars.setdefault(table, []).append(load_grammar(pack.name))
    assert len(grammars) >= 10
    for table, languages in grammars.items():
        listed = " ".join([*table.handlers, *table.ladders, *table.leaves]).split()
        assert len(listed) == len(set(listed))
        unknown = [
            kind
            for kind in (*listed, *table.chains, *table.contextual)
            if not any(language.id_for_node_kind(kind, True) for language in languages)
        ]
        assert unknown == []
