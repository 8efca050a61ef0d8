"""The commands that run chosen tests, for a POSIX shell in the project's root."""

import re
import shlex
from collections.abc import Callable, Container, Iterator, Sequence

from codecairn.facts.symbols import Symbol
from codecairn.index.graph import Graph
from codecairn.languages.rules import folder_of, folders_above, join

#: With more chosen tests than this, a file is run whole, which keeps the command short.
_NAMED_IN_A_FILE = 2
_NAMED_IN_A_PACKAGE = 8

Groups = dict[str, list[Symbol]]


class Project:
    """What shows which runner a project uses."""

    def __init__(self, graph: Graph, paths: Container[str], read: Callable[[str], str]) -> None:
        self.graph = graph
        self.paths = paths
        self.read = read

    def above(self, path: str, *names: str) -> list[str]:
        """The files with these names in the folders around a path, nearest first."""
        found = (join(folder, name) for folder in folders_above(path) for name in names)
        return [candidate for candidate in found if candidate in self.paths]


Runner = Callable[[Project, Groups], Iterator[str]]


def commands_for(project: Project, tests: Sequence[Symbol]) -> list[str]:
    by_runner: dict[Runner, Groups] = {}
    for test in tests:
        if runner := _RUNNERS.get(project.graph.files[test.file].language):
            by_runner.setdefault(runner, {}).setdefault(test.file, []).append(test)
    return [command for runner, groups in by_runner.items() for command in runner(project, groups)]


def _python(project: Project, groups: Groups) -> Iterator[str]:
    for runner, files in _by(groups, lambda path: _django_runner(project, path)).items():
        targets = []
        for path, tests in files.items():
            names = _few(tests, _NAMED_IN_A_FILE)
            if runner:
                module = _relative(path, folder_of(runner)).removesuffix(".py").replace("/", ".")
                targets += [f"{module}.{name}" for name in names] or [module]
            else:
                targets += [f"{path}::{name.replace('.', '::')}" for name in names] or [path]
        program = [_plain(runner)] if runner else ["-m", "pytest"]
        verb = ["test"] if runner.endswith("manage.py") else []
        yield _command("python", *program, *verb, *map(_plain, targets))


def _django_runner(project: Project, path: str) -> str:
    """`manage.py`, or the `runtests.py` of a reusable app, unless pytest is set up."""
    if project.above(path, "conftest.py", "pytest.ini"):
        return ""
    configured = project.above(path, "pyproject.toml", "setup.cfg", "tox.ini")
    if any(re.search(r"^\[(tool[.:])?pytest", project.read(p), re.MULTILINE) for p in configured):
        return ""
    scripts = project.above(path, "manage.py", "runtests.py")
    return next((s for s in scripts if "django" in project.read(s).lower()), "")


def _script(project: Project, groups: Groups) -> Iterator[str]:
    def runner(path: str) -> str:
        manifests = project.above(path, "package.json")
        for manifest in manifests:
            if found := re.search(r'"(vitest|jest|mocha)"\s*:', project.read(manifest)):
                return join(folder_of(manifest), found[1])
        imported = re.search(r"""from ["']@?(vitest|jest)\b""", project.graph.files[path].text)
        return join(folder_of(manifests[0]), imported[1]) if imported and manifests else "node"

    options = {"vitest": ["run"], "jest": ["--runTestsByPath"], "mocha": []}
    for place, files in _by(groups, runner).items():
        folder, _, name = place.rpartition("/")
        program = ["node", "--test"] if name == "node" else ["npx", name, *options[name]]
        yield _within(folder, _command(*program, *(_plain(_relative(p, folder)) for p in files)))


def _go(project: Project, groups: Groups) -> Iterator[str]:
    for package, files in _by(groups, folder_of).items():
        module = folder_of(next(iter(project.above(next(iter(files)), "go.mod")), ""))
        tests = [test for listed in files.values() for test in listed]
        names = _few(tests, _NAMED_IN_A_PACKAGE)
        plain = names and all(name.isidentifier() for name in names)
        only = ["-run", f"^({'|'.join(names)})$"] if plain else []
        yield _within(module, _command("go", "test", f"./{_relative(package, module)}", *only))


def _rust(project: Project, groups: Groups) -> Iterator[str]:
    def crate(path: str) -> str:
        return next(iter(project.above(path, "Cargo.toml")), "Cargo.toml")

    for manifest, files in _by(groups, crate).items():
        where = ["--manifest-path", _plain(manifest)] if "/" in manifest else []
        names = _few([test for listed in files.values() for test in listed], _NAMED_IN_A_PACKAGE)
        filters = [name.replace(".", "::") for name in names]
        yield _command("cargo", "test", *where, *(["--", *filters] if filters else []))


def _jvm(project: Project, groups: Groups) -> Iterator[str]:
    def build_file(path: str) -> str:
        return next(iter(project.above(path, "pom.xml", "build.gradle", "build.gradle.kts")), "")

    for build, files in _by(groups, build_file).items():
        targets = []
        for path, tests in files.items():
            package = project.graph.files[path].package
            classes = [test.qualified.partition(".")[0] for test in tests if test.index]
            names = _few(tests, _NAMED_IN_A_FILE)
            methods = [name.rpartition(".") for name in names if name.count(".") == 1]
            parts = (
                methods if names and len(methods) == len(names) else [(c, "", "") for c in classes]
            )
            targets += [(f"{package}.{c}".lstrip("."), method) for c, _, method in parts]
        targets = list(dict.fromkeys(targets))
        if build.endswith("pom.xml"):
            chosen = ",".join("#".join(filter(None, target)) for target in targets)
            yield _command(
                "mvn", *(["-f", _plain(build)] if "/" in build else []), "test", f"-Dtest={chosen}"
            )
        elif build:
            wrapper = next(iter(project.above(build, "gradlew")), "")
            only = (
                word for target in targets for word in ("--tests", ".".join(filter(None, target)))
            )
            where = ["-p", _plain(folder_of(build))] if "/" in build else []
            yield _command(f"./{wrapper}" if wrapper else "gradle", *where, "test", *only)


def _few(tests: Sequence[Symbol], most: int) -> list[str]:
    """The tests' names, or none if the whole file or package should run."""
    whole = len(tests) > most or any(not test.index for test in tests)
    return [] if whole else [test.qualified for test in tests]


def _by(groups: Groups, key: Callable[[str], str]) -> dict[str, Groups]:
    parted: dict[str, Groups] = {}
    for path, tests in groups.items():
        parted.setdefault(key(path), {})[path] = tests
    return parted


def _relative(path: str, folder: str) -> str:
    return path[len(folder) :].lstrip("/")


def _plain(path: str) -> str:
    """A path that no program can take for an option or a file of options."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def _command(*words: str) -> str:
    return shlex.join(words)


def _within(folder: str, command: str) -> str:
    return f"(cd {shlex.quote(_plain(folder))} && {command})" if folder else command


_RUNNERS: dict[str, Runner] = {
    "python": _python,
    "typescript": _script,
    "tsx": _script,
    "javascript": _script,
    "go": _go,
    "rust": _rust,
    "java": _jvm,
    "kotlin": _jvm,
}
