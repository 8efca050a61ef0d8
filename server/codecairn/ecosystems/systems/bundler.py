"""Bundler, with RSpec or Minitest."""

import re
from collections.abc import Iterator, Sequence

from codecairn.base.paths import folder_of, join
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest
from codecairn.ecosystems.libraries import Library
from codecairn.ecosystems.testing import TestFile, TestStyle, Tree, argument, command

_NAME = r"""[ (]+["']([\w.-]+)["']"""


def _gemfile(name: str, text: str) -> Manifest:
    return Manifest(required=re.findall(rf"(?m)^[ \t]*gem{_NAME}", text))


def _gemspec(name: str, text: str) -> Manifest:
    published = re.findall(rf"(?m)^[ \t]*\w+\.name\s*={_NAME}", text)
    required = re.findall(rf"(?m)^[ \t]*\w+\.add_\w*dependency{_NAME}", text)
    return Manifest(published, required, kind="gemspec")


def _commands(tree: Tree, manifest: str, files: Sequence[TestFile]) -> Iterator[str]:
    home = folder_of(manifest)
    bundle = ["bundle", "exec"] if tree.nearest(manifest, "Gemfile") else []
    uses_rspec = join(home, ".rspec") in tree.paths or "minitest" not in tree.read(manifest)
    paths = [argument(file.path, home) for file in files]
    specs = [path for path in paths if path.endswith("_spec.rb") and uses_rspec]
    tests = [path for path in paths if path not in specs]
    if specs:
        yield command(*bundle, "rspec", *specs, folder=home)
    if tests and join(home, "bin/rails") in tree.paths:
        yield command("bin/rails", "test", *tests, folder=home)
    elif tests:
        # Ruby runs only one script, so the files are required in turn.
        load = "ARGV.shift(ARGV.size).each { |f| require File.expand_path(f) }"
        words = tests if len(tests) == 1 else ["-e", load, *tests]
        yield command(*bundle, "ruby", "-Ilib:test:spec", *words, folder=home)


ECOSYSTEMS = (
    Ecosystem(
        manifests={"Gemfile": _gemfile, "*.gemspec": _gemspec},
        registry="rubygems",
        frameworks="rails sinatra sidekiq rspec minitest",
        framework_pattern="{}(?:-.*)?",
        libraries={"*.gemspec": lambda _: Library()},
        languages=("ruby",),
        tests=TestStyle(
            files=r"(?:(?:^|/)test_(?!helper)[^/]*|_test|_spec)\.rb$",
            is_case=lambda method: method.name.startswith("test_"),
        ),
        runner=_commands,
    ),
)
