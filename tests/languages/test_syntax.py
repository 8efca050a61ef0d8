"""The syntax tree has one form, whatever the grammar."""

import pytest

from codecairn.facts.syntax import Kind, unpack_syntax
from codecairn.languages.extract import extract_syntax
from codecairn.languages.registry import packs

#: The same function in each language: a guard, then a call with a joined string.
FUNCTIONS = {
    "python": 'def f(a):\n    if a:\n        return 1\n    api.get("/x/" + a, 2)\n',
    "typescript": 'function f(a) { if (a) { return 1 } api.get("/x/" + a, 2) }',
    "javascript": "function f(a) { if (a) return 1; api.get(`/x/${a}`, 2) }",
    "go": 'package p\nfunc f(a string) int {\nif a {\nreturn 1\n}\napi.get("/x/"+a, 2)\n}\n',
    "java": 'class A { int f(String a) { if (a) return 1; api.get("/x/" + a, 2); } }',
    "kotlin": 'fun f(a: String) {\nif (a) { return 1 }\napi.get("/x/$a", 2)\n}\n',
    "csharp": 'class A { int f(string a) { if (a) return 1; api.get($"/x/{a}", 2); } }',
    "rust": 'fn f(a: T) { if a { return 1; } api::get("/x/" + a, 2); }',
    "ruby": 'def f(a)\n  return 1 if a\n  api.get "/x/#{a}", 2\nend\n',
    "php": '<?php function f($a) { if (a) { return 1; } api::get("/x/" . a, 2); }',
    "c": 'int f(int a) { if (a) return 1; api->get("/x/" + a, 2); }',
    "lua": 'function f(a) if a then return 1 end api:get("/x/" .. a, 2) end',
    "swift": 'func f(a: T) {\nif a { return 1 }\napi.get("/x/\\(a)", 2)\n}\n',
    "scala": 'def f(a: T) = {\nif (a) return 1\napi.get(s"/x/$a", 2)\n}\n',
}


def read(language, text):
    return unpack_syntax(extract_syntax(language, text.encode()), text.encode())


@pytest.mark.parametrize("language", FUNCTIONS)
def test_calls_strings_and_guards(language):
    syntax = read(language, FUNCTIONS[language])
    (call,) = syntax.of_kind(Kind.CALL)
    path, number = call.arguments
    assert (call.dotted, call.name, call.receiver.written) == ("api.get", "get", "api")
    assert [p if isinstance(p, str) else p.name for p in path.pieces()] == ["/x/", "a"]
    assert (number.kind, number.text) == (Kind.NUMBER, "2")
    assert not list(call.guards())
    (leaving,) = syntax.of_kind(Kind.RETURN)
    ((branch, taken),) = leaving.guards()
    assert (branch.child("test").written, taken.role) == ("a", "then")
    assert [node.name for node in syntax.of_kind(Kind.FUNCTION)] == ["f"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", '@a.Route("/x", method=["GET"])\ndef f(): ...'),
        ("java", 'class A { @a.Route(value = "/x", method = {"GET"}) void f() {} }'),
        ("kotlin", '@a.Route("/x", method = ["GET"])\nfun f() {}'),
        ("csharp", 'class A { [a.Route("/x", method = new[] {"GET"})] void f() {} }'),
        ("php", '<?php #[a\\Route("/x", method: ["GET"])] function f() {}'),
    ],
)
def test_decorators(language, text):
    (decorator,) = read(language, text).of_kind(Kind.DECORATOR)
    assert decorator.dotted == "a.Route"
    assert (decorator.keyword("value") or decorator.arguments[0]).text == "/x"
    assert [item.text for item in decorator.keyword("method").all("item")] == ["GET"]


def test_a_rust_attribute_has_arguments():
    (attribute,) = read("rust", '#[route("/x", method = "GET", a::b)] fn f() {}').of_kind(
        Kind.DECORATOR
    )
    assert [argument.written for argument in attribute.arguments] == ['"/x"', "a::b"]
    assert attribute.keyword("method").text == "GET"


def test_an_elif_lies_in_the_branch_before_it():
    syntax = read("python", "if a: pass\nelif b: pass\nelse: raise E('no')  # why\n")
    (raised,) = syntax.of_kind(Kind.RAISE)
    guards = [(branch.child("test").text, taken.role) for branch, taken in raised.guards()]
    assert guards == [("b", "otherwise"), ("a", "otherwise")]
    assert (raised.line, raised.child("value").name) == (3, "E")
    assert [syntax.source[start:end] for start, end in syntax.comments] == [b"# why"]


def test_depth_needs_no_recursion():
    syntax = read("javascript", "x = " + "[" * 5000 + "]" * 5000)
    assert len(syntax.of_kind(Kind.LIST)) == 5000


@pytest.mark.parametrize("language", sorted(packs()))
def test_every_unfinished_text_has_a_tree(language):
    text = FUNCTIONS.get(language, 'x = f("a", [1])')
    for end in range(len(text)):
        assert read(language, text[:end]).root.written == text[:end]
