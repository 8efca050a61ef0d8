"""Which manifests publish their folder for other projects."""

import pytest

from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.registry import library_of


def judged(path, text, files=(), has_programs=False):
    return library_of(path, Candidate(text, lambda name: dict(files).get(name, ""), has_programs))


@pytest.mark.parametrize(
    ("path", "family", "library", "application"),
    [
        ("pyproject.toml", "python", "[project]", "[tool.poetry]\npackage-mode = false"),
        ("package.json", "typescript", '{"main": "a.js"}', '{"main": "a.js", "private": true}'),
        ("pom.xml", "java", "<project/>", "<mainClass>App</mainClass>"),
        ("build.gradle.kts", "java", "", 'id("org.springframework.boot")'),
        ("Cargo.toml", "rust", "[lib]", "[package]"),
        ("src/Shop.csproj", "csharp", "<Project/>", "<OutputType>Exe</OutputType>"),
        ("composer.json", "php", "{}", '{"type": "project"}'),
    ],
)
def test_a_manifest_tells_a_library_from_an_application(path, family, library, application):
    assert judged(path, application) == (family, None)
    assert judged(path, library)[1] is not None


def test_a_python_package_with_routes_is_a_library_only_if_it_has_classifiers():
    assert judged("setup.py", "setup()", has_programs=True) == ("python", None)
    assert judged("setup.py", "setup(classifiers=[])", has_programs=True) == ("python", Library())


def test_a_go_module_with_a_program_at_its_root_is_no_library():
    manifest = "module example.org/shop/v2\n"
    assert judged("go.mod", manifest, {"shop.go": "package main"}) == ("go", None)
    assert judged("go.mod", manifest, {"shop.go": "package shop"})[1].closed


def test_a_wildcard_export_opens_every_file_of_an_npm_package():
    assert judged("package.json", '{"exports": {".": "a.js"}}')[1].has_front
    assert not judged("package.json", '{"exports": {"./*": "./*.js"}}')[1].has_front


def test_a_list_of_dependencies_publishes_nothing():
    assert judged("Gemfile", "") is None
    assert judged("shop.gemspec", "") == ("ruby", Library())
