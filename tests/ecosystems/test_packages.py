import pytest

from codecairn.base.errors import InvalidFile
from codecairn.ecosystems.registry import published_names, read_manifest

POM = """<?xml version="1.0" encoding="UTF-16"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <parent><groupId>com.shop</groupId><artifactId>parent</artifactId></parent>
  <artifactId>me</artifactId>
  <dependencies><dependency>
    <groupId>${project.groupId}</groupId><artifactId>a</artifactId>
  </dependency></dependencies>
</project>"""
PYPROJECT = """
[project]
name = "me"
dependencies = ["a[fast]>=1; os_name == 'posix'", "b @ git+https://example.invalid/b"]
optional-dependencies = { x = ["c"] }
[tool.poetry.dependencies]
python = "^3"
[tool.poetry.group.dev.dependencies]
d = "*"
"""
GO_MOD = """module x.invalid/me
require x.invalid/a v1.0.0
require (
    x.invalid/b v1.0.0 // indirect
)
replace x.invalid/a => x.invalid/c v1.1.0
replace x.invalid/b => ../b
"""
CARGO = """
[package]
name = "me"
[dependencies]
short = { package = "a", version = "1" }
[target.'cfg(unix)'.dev-dependencies]
b = "1"
"""
CASES = {
    "package.json": (
        '{"name": "me", "dependencies": {"@s/a": "1"}, "devDependencies": {"x": "npm:b@2"}}',
        "me",
        "@s/a b",
    ),
    "composer.json": (
        '{"name": "s/me", "require": {"s/a": "1"}, "require-dev": []}',
        "s/me",
        "s/a",
    ),
    "pyproject.toml": (PYPROJECT, "me", "a b c d"),
    "requirements-dev.txt": (
        "# c\n-r base.txt\na==1\n\n-e git+https://x.invalid/r#egg=b\n",
        "",
        "a b",
    ),
    "Pipfile": ('[packages]\na = "*"\n[dev-packages]\nb = "*"\n', "", "a b"),
    "setup.py": ('setup(\n    name="me", install_requires=["a[x]>1", "b"]\n)', "me", "a b"),
    "go.mod": (GO_MOD, "x.invalid/me", "x.invalid/a x.invalid/b x.invalid/c"),
    "Cargo.toml": (CARGO, "me", "a b"),
    "pom.xml": (POM, "com.shop:me", "com.shop:a com.shop:parent"),
    "me/build.gradle.kts": ('group = "s"\napi("s:a:1")\n// api("s:b:1")\n', "s:me", "s:a"),
    "src/Me.csproj": (
        '<Project><ItemGroup><PackageReference Include="A"/></ItemGroup></Project>',
        "Me",
        "A",
    ),
    "me.gemspec": ('s.name = "me"\n  s.add_dependency "a", "~> 1"\n', "me", "a"),
    "Gemfile": ("gem 'a'\n# gem 'c'\ngroup :test do\n  gem('b')\nend\n", "", "a b"),
    "setup.cfg": ("[metadata]\nname = me # a\n[options]\ninstall_requires =\n  a>=1\n", "me", "a"),
    "packages.config": ('<packages><package id="A" version="1"/></packages>', "", "A"),
    "Directory.Packages.props": ('<Project><PackageVersion Include="A"/></Project>', "", "A"),
}


@pytest.mark.parametrize("path", CASES)
def test_what_is_published_and_required(path):
    text, published, required = CASES[path]
    manifest = read_manifest(path, text)
    assert [name for _, name in published_names({path: manifest}, "repo")] == published.split()
    assert sorted(manifest.required) == required.split()


@pytest.mark.parametrize("path", CASES)
def test_nonsense_is_either_empty_or_named(path):
    for text in ("", "[1]", "{", "((", 'project = 3\ntool = "x"' * path.endswith("toml"), "<a/>"):
        try:
            assert read_manifest(path, text).required == []
        except InvalidFile as error:
            assert path in str(error)
