import pytest

from codecairn.ecosystems.registry import manifest_problem


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("web/package.json", '{\n/* a\nb */\n"name" "web"}', "line 4"),
        ("tsconfig.base.json", "[]", "not a JSON object"),
        ("jsconfig.json", "[" * 100_000, "nested too deeply"),
        ("Cargo.toml", "[package]\nname = \n", "line 2"),
        ("Cargo.toml", "a = " + "[" * 100_000, "nested too deeply"),
        ("pyproject.toml", "[project", "Expected"),
        ("go.mod", "modul example.com/a\n", "no `module` line"),
        ("go.work", "use (\n./a\n", "not closed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_manifest_says_why(path, text, cause):
    assert cause in manifest_problem(path, text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tsconfig.json", '{"a": ["//", "/*",], // b\n}'),
        ("tsconfig.json", "// nothing yet\n"),
        ("Cargo.toml", "[workspace]\n"),
        ("go.mod", "module example.com/a // :)\nrequire (\n)\n"),
        ("pnpm-workspace.yaml", "packages:\n  - a\n"),
        ("data.json", "{"),
    ],
)
def test_a_sound_manifest_has_no_problem(path, text):
    assert manifest_problem(path, text) == ""
