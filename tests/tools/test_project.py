import pytest

from codecairn.base.errors import InvalidFile
from codecairn.languages import registry
from codecairn.tools.calling import call_tool
from codecairn.workspace.survey import tech_stack
from support.projects import write_files


def test_initializing_lists_what_it_wrote(session, root):
    write_files(root, {"app.py": "def run(): ...\n", "requirements.txt": "Flask>=3\n"})
    assert call_tool(session, "initialize_project", {"skip_rules": True}).written == ()
    assert not (root / "AGENTS.md").exists()
    first = call_tool(session, "initialize_project", {"project_root": "/"})
    assert (first.project_root, first.mode, first.written) == (str(root), "auto", ("AGENTS.md",))
    assert (first.tech_stack.languages, first.tech_stack.frameworks) == ({"python": 1}, ("flask",))
    again = call_tool(session, "initialize_project", {"force_full_index": True})
    assert (again.mode, again.written) == ("full", ())
    run = call_tool(session, "index_status", {"wait": True}).index_status
    # AGENTS.md is indexed too.
    assert (run.status, run.mode, run.total_files) == ("success", "full", 2)
    assert run.started_at <= run.finished_at and run.finished_at.endswith("Z")


def test_a_damaged_rules_file_changes_nothing(session, root, tmp_path):
    other = write_files(tmp_path.resolve() / "other", {"AGENTS.md": "<!-- CODECAIRN_END -->\n"})
    with pytest.raises(InvalidFile):
        call_tool(session, "initialize_project", {"project_root": str(other)})
    assert session.workspace().root == root


def test_status_pages_problems_and_visits_without_rebinding(session, root, tmp_path):
    other = write_files(tmp_path.resolve() / "other", {f"{n}.py": "def (:\n" for n in "abc"})
    asked = {"project_root": str(other), "wait": True, "section": "partial", "limit": 2}
    first = call_tool(session, "index_status", asked)
    rest = call_tool(session, "index_status", {**asked, "offset": first.next_offset})
    assert [row.file for row in first.partial + rest.partial] == ["a.py", "b.py", "c.py"]
    assert (first.total_partial, rest.next_offset) == (3, 0)
    assert first.heartbeat.processed == first.heartbeat.total
    assert sum(first.db_file_sizes.values()) > 0
    assert session.workspace().root == root


def test_languages_are_reported_with_the_way_to_map_the_rest(session, root):
    settings = '[extensions]\n".bzl" = "python"\n'
    write_files(root, {"a.py": "", "b.bzl": "", "c.xyz": "", ".codecairn.toml": settings})
    result = call_tool(session, "ensure_languages", {})
    (python,) = result.languages
    assert (python.name, python.files, python.extensions) == ("python", 2, (".bzl", ".py"))
    assert python.grammar_loads and result.other_extensions[".xyz"] == 1
    assert "[extensions]" in result.notes[0]


def test_a_grammar_that_fails_is_a_visible_error(session, root, monkeypatch):
    def broken(name):
        raise OSError("damaged library")

    write_files(root, {"a.py": ""})
    monkeypatch.setattr(registry, "load_grammar", broken)
    result = call_tool(session, "ensure_languages", {})
    assert not result.languages[0].grammar_loads and "damaged library" in result.notes[0]


@pytest.mark.parametrize(
    ("path", "text", "frameworks"),
    [
        ("pyproject.toml", '[project]\nname = "flask"\ndependencies = ["click>=8"]', ("click",)),
        ("pyproject.toml", '[tool.poetry.dependencies]\nDjango = "^5"', ("django",)),
        ("requirements-dev.txt", "# flask\npytest\ndjango-extras==1\n", ("pytest",)),
        ("requirements.txt", "celery[redis]==5\r\n".encode("utf-16"), ("celery",)),
        (
            "web/package.json",
            '{"scripts": {"jest": "x"}, "dependencies": {"@angular/core": "^1"}}',
            ("angular",),
        ),
        ("go.mod", "require (\n\tgithub.com/labstack/echo/v4 v4.1.0\n)", ("echo",)),
        ("go.mod", "require google.golang.org/grpc v1.2.3 // indirect", ()),
        ("Cargo.toml", '[dependencies]\ntokio = "1"\nserde.workspace = true', ("tokio", "serde")),
        (
            "pom.xml",
            "<project><parent><artifactId>spring-boot-starter</artifactId></parent></project>",
            ("spring-boot",),
        ),
        ("Gemfile", "gem 'rails', '~> 7'", ("rails",)),
        ("composer.json", '{"require": {"laravel/framework": "^11"}}', ("laravel",)),
        ("App.csproj", '<PackageReference Include="xunit" />', ("xunit",)),
        ("mix.exs", '[{:phoenix, "~> 1.7"}]', ("phoenix",)),
        ("examples/a/package.json", '{"dependencies": {"react": "19"}}', ()),
    ],
)
def test_frameworks_come_from_dependencies(root, path, text, frameworks):
    write_files(root, {path: text})
    assert tech_stack(root, [path], {}).frameworks == frameworks
