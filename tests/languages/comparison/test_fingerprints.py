"""What a formatter does is no edit, and all else is one."""

import pytest

from codecairn.facts.files import File, pack
from codecairn.facts.symbols import HIDDEN, LOCAL
from codecairn.languages.comparison.fingerprints import Code
from codecairn.languages.comparison.reading import read_tokens
from codecairn.languages.extract import extract
from codecairn.languages.registry import language_for, packs

#: By extension, a file with CODE for the statements of a function.
FRAMES = {
    "py": "async def f(a):\n    CODE\n",
    "js": "async function f(a) {\nCODE\n}\n",
    "ts": "async function f(a) {\nCODE\n}\n",
    "tsx": "function f(a) {\nCODE\n}\n",
    "c": "int f(int *a) {\nCODE\n}\n",
    "rs": "fn f(a: A) -> B {\nCODE\n}\n",
    "go": "package a\nfunc f(a A) B {\nCODE\n}\n",
    "java": "class A { int f(int a) {\nCODE\n} }\n",
    "cs": "class A { int f(int a) {\nCODE\n} }\n",
    "kt": "fun f(a: Int): Int {\nCODE\n}\n",
    "swift": "func f(a: Int) -> Int {\nCODE\n}\n",
    "php": "<?php\nfunction f($a) {\nCODE\n}\n",
    "rb": "def f(a)\nCODE\nend\n",
    "lua": "function f(a)\nCODE\nend\n",
    "sh": "f() {\nCODE\n}\n",
}
EDITS = [
    ("py", 'return a.replace("\'", "\'\'")', 'return a.replace("\'", "\'")'),
    ("py", "return \"'%s'\" % a", 'return "%s" % a'),
    ("py", "return (await g(a)).json()", "return await g(a).json()"),
    ("py", "return (a if c else b).x", "return a if c else b.x"),
    ("py", "return (a,)", "return (a)"),
    ("py", "return a[0,]", "return a[0]"),
    ("py", "g((a, b))", "g(a, b)"),
    ("py", "return g(a)", "return\n    g(a)"),
    ("py", "return 'a b'", "return 'a  b'"),
    ("py", "return r'\\''", "return '\\''"),
    ("py", "return '\\\\n'", "return '\\n'"),
    ("py", "return f'{a}'", "return '{a}'"),
    ("py", "return f'{a:>9}'", "return f'{a: >9}'"),
    ("py", "return 1.0", "return 1"),
    ("py", "if a:\n        g()\n        h()", "if a:\n        g()\n    h()"),
    ("ts", "return (await g(a)).data;", "return await g(a).data;"),
    ("ts", "return a!.b;", "return a.b;"),
    ("js", "return 'x${a}';", "return `x${a}`;"),
    ("js", "return g(a);", "return\ng(a);"),
    ("js", "for (;a;) g();", "for (a;;) g();"),
    ("js", "for (let i = 0; a;) g();", "for (let i = 0;; a) g();"),
    ("js", "if (a) g();", "if (a); g();"),
    ("js", "return (a?.b).c;", "return a?.b.c;"),
    ("js", "return [a,];", "return [a,,];"),
    ("js", "return /a b/;", "return /ab/;"),
    ("js", "return new (g())();", "return new g();"),
    ("tsx", "return <p>a // b</p>;", "return <p>a // c</p>;"),
    ("c", "(*a)++;", "*a++;"),
    ("c", "if (a) g(a);", "if (a); g(a);"),
    ("c", "return (char)(a + 1);", "return (char)a + 1;"),
    ("c", "return ' ';", "return '\t';"),
    ("c", "return 'a';", 'return "a";'),
    ("c", "#define G(x) (x + 1)", "#define G(x) x + 1"),
    ("c", "#if A\ng();\n#endif\nh();", "#if A\ng();\nh();\n#endif"),
    ("rs", "g(a)", "g(a);"),
    ("rs", "(a.g)()", "a.g()"),
    ("rs", "(a,)", "(a)"),
    ("rs", "a.map(|x| { g(x) })", "a.map(|x| { g(x); })"),
    ("go", "return (*a).b", "return *a.b"),
    ("go", "for a(); ; {\n}", "for ; ; a() {\n}"),
    ("go", 'return "\\n"', "return `\\n`"),
    ("java", 'return "a" + "b".length();', 'return "ab".length();'),
    ("java", "while (g()) h();", "while (g()); h();"),
    ("cs", "return (a + 1) * 2;", "return a + 1 * 2;"),
    ("kt", "return (a ?: b).c", "return a ?: b.c"),
    ("kt", "return a !is B", "return a is B"),
    ("swift", "return (a + 1) * 2", "return a + 1 * 2"),
    ("php", "return 'x$a';", 'return "x$a";'),
    ("php", "return '\\n';", 'return "\\n";'),
    ("rb", "'x#{a}'", '"x#{a}"'),
    ("rb", "g a", "g\na"),
    ("rb", "a.each { |b,| b }", "a.each { |b| b }"),
    ("lua", "return (g(a))", "return g(a)"),
    ("sh", "echo '$a'", 'echo "$a"'),
    ("sh", "echo $a b", "echo $a\nb"),
]
REFORMATS = [
    ("py", "return g('it\\'s', U'\\xAB', 0XAB)", 'return (\n g(\n"it\'s",\n"\\xab", 0xab,\n))'),
    ("py", "for (a, b) in c: g(); h()", "for a, b in c:\n        g()\n        h()"),
    ("py", "with a as b, c as d: pass", "with (a as b, c as d,): pass"),
    ("py", "'''Doc.'''\n    from a import b, c", "from a import (b,  # Why.\n c,)"),
    ("py", "b: A[B] | None = 'a' 'b'", "b: (A[B] | None) = 'ab'"),
    ("py", "return f'{a+1}'", 'return f"{a + 1}"'),
    ("js", "g(x => ({'a': 1.50, b}), new B);", "g((x) => ({ a: 1.5, b, }), new B())"),
    ("js", "return a && b || `${c+'d'}`", 'return (\n(a && b) || `${c + "d"}`\n);'),
    ("js", "g();\n[a] = b;", "g()\n;[a] = b"),
    ("ts", "type T = { a: 1, b: 2 } | 3", "type T =\n| { a: 1; b: 2 }\n| 3;"),
    ("tsx", "return <p a='b'>c <b/> d e</p>", 'return (<p a="b">\nc{" "}\n<b /> d\ne\n</p>);'),
    ("c", 'return g("a b", (1+2));', 'return g("a "\n"b", 1 + 2); /* Why. */'),
    ("c", "#define G(x) x+1", "#define G(x) \\\n  x + 1"),
    (
        "rs",
        "match a { A => g(), B => { return } }",
        "match a {\nA => {\ng()\n}\nB => {\nreturn;\n}\n}",
    ),
    ("rs", "use b::{d, c};\nuse a;", "use a;\nuse b::{\nc, d,\n};"),
    ("go", "if (a) { g(1); }; return B{1}", "if a {\ng(1)\n}\nreturn B{\n1,\n}"),
    ("java", 'return g("a b" + a);', 'return g("a "\n+ "b" + a);'),
    ("kt", "g(a, b); return (a)", "g(\na,\nb,\n)\nreturn a"),
    ("php", "return array('a', 'b');", 'return array(\n"a",\n"b",\n);'),
    ("rb", "g('a'); h", 'g("a")\nh'),
]
#: Whole files: the extension, the text, the same reformatted, and the same edited.
FILES = [
    ("md", "# A\nOne two.\n", "# A\n\nOne\ntwo.\n", "# A\nOne three.\n"),
    ("css", ".a .b{c:'d'}", '.a .b {\n  c: "d";\n}\n', ".a.b{c:'d'}"),
    ("sql", "SELECT 'a b';", "SELECT -- Why.\n  'a b' ;", "SELECT 'a  b';"),
    ("html", "<p id='a'>b</p>", "<p id='a'>\n  b\n</p>\n", "<p id='a'>c</p>"),
    ("vue", "<template><p>a</p></template>", "<template>\n<p>a</p>\n</template>", "<template/>"),
    ("go", "//go:build a\npackage a\n", "//go:build a\n\n// B.\npackage a\n", "package a\n"),
]
STORED = {
    "py": "76d6c454",
    "js": "55ad863e",
    "ts": "55ad863e",
    "tsx": "3302a9af",
    "c": "39965f7e",
    "rs": "5ce46390",
    "go": "4ed0afd4",
    "java": "e665df5d",
    "cs": "4e9e1d58",
    "kt": "195a756e",
    "swift": "babe883a",
    "php": "7edaee77",
    "rb": "6b72de84",
    "lua": "b730c93c",
    "sh": "29bd9ce3",
}


def parsed(ending, text):
    language, source = language_for(f"a.{ending}"), text.encode()
    return File(f"a.{ending}", pack(language, source, extract(language, source)))


def of_function(ending, code):
    file = parsed(ending, FRAMES[ending].replace("CODE", code))
    assert not file.errors
    return Code.of(file).fingerprint(next(s for s in file.symbols if s.name == "f"))


def own(ending, text):
    file = parsed(ending, text)
    apart = [s for s in file.symbols if not s.index or not s.flags & (HIDDEN | LOCAL)]
    return dict(zip((s.name for s in apart), Code.of(file).own_fingerprints(apart), strict=True))


@pytest.mark.parametrize(("ending", "before", "after"), EDITS)
def test_an_edit_is_seen(ending, before, after):
    assert of_function(ending, before) != of_function(ending, after)


@pytest.mark.parametrize(("ending", "before", "after"), REFORMATS)
def test_a_reformat_is_not(ending, before, after):
    assert of_function(ending, before) == of_function(ending, after)


@pytest.mark.parametrize(("ending", "text", "reformatted", "edited"), FILES)
def test_text_outside_the_tree_counts_too(ending, text, reformatted, edited):
    files = [parsed(ending, version) for version in (text, reformatted, edited)]
    first, second, third = (Code.of(file).fingerprint(file.symbols[0]) for file in files)
    assert first == second != third


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("c", "enum side {~LEFT,~RIGHT = 7~};"),
        ("java", "class A {~int LEFT = 1;~@Deprecated~int RIGHT() {~return 7;~}~}"),
        ("ts", "class A {~LEFT() {}~RIGHT() {~return 7~}~}"),
        ("dart", "class A {~int LEFT() => 1;~int RIGHT() => 7;~}"),
    ],
)
def test_definitions_that_share_a_line_are_told_apart(ending, text):
    before = own(ending, text.replace("~", " "))
    assert own(ending, text.replace("~", "\n")) == before
    after = own(ending, text.replace("~", " ").replace("7", "8"))
    assert [name for name in before if before[name] != after[name]] == ["RIGHT"]


def test_definitions_that_share_a_statement_share_its_edits():
    before, after = (own("js", f"const {{ a, b }} = g({n});") for n in (1, 2))
    assert all(before[name] != after[name] for name in "ab")


def test_deep_nesting_needs_no_recursion():
    tokens = read_tokens(packs()["javascript"], b"(" * 5000 + b"a" + b")" * 5000)
    assert [token.text for token in tokens] == ["a"]


@pytest.mark.parametrize("ending", FRAMES)
def test_the_stored_form_never_changes(ending):
    """Memos store fingerprints. If one of these differs, they need a migration."""
    code = {"py": "g(a, 'b')", "sh": "g a", "php": "g($a, 'b');"}.get(ending, 'g(a, "b");')
    assert of_function(ending, code)[:8] == STORED[ending]
