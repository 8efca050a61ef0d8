"""Python's packaging, with pytest or Django's test runner."""

import re
from collections.abc import Collection, Iterator, Sequence

from codecairn.base.paths import folder_of, join
from codecairn.ecosystems.ecosystem import Ecosystem, Manifest, Program, with_hyphens
from codecairn.ecosystems.formats import list_at, parse_ini, parse_toml, table_at, text_at
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.testing import (
    Definition,
    TestFile,
    TestStyle,
    Tree,
    argument,
    command,
    grouped,
)

_SCRIPT_TABLES = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))
_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_tests?)\.py$")
#: Bases that do not make a class a `TestCase`.
_PLAIN_BASE = re.compile(r"(?:^|\.)(?:object|ABC|Generic|Protocol)$")


def _pyproject(name: str, text: str) -> Manifest:
    data = parse_toml(text)
    project, poetry = table_at(data, "project"), table_at(data, "tool", "poetry")
    lines = list(list_at(project, "dependencies"))
    for groups in (table_at(project, "optional-dependencies"), table_at(data, "dependency-groups")):
        lines += [line for group in groups for line in list_at(groups, group)]
    required = [*map(_package_name, lines)]
    required += [*table_at(poetry, "dependencies"), *table_at(poetry, "dev-dependencies")]
    for group in table_at(poetry, "group").values():
        required += table_at(group, "dependencies")
    return Manifest(
        [text_at(project, "name") or text_at(poetry, "name")],
        [name for name in required if name != "python"],
        text_at(project, "description") or text_at(poetry, "description"),
    )


def _setup_py(name: str, text: str) -> Manifest:
    published = re.findall(r"""\bsetup\([^()]*?\bname\s*=\s*["']([\w.-]+)["']""", text)
    string = r""""[^"\n]*"|'[^'\n]*'"""
    lists = re.findall(rf"(?i)\w*requires?\w*\s*=\s*\[((?:{string}|#.*|[\s,])*+)", text)
    lines = re.findall(rf"#.*|{string}", "\n".join(lists))
    return Manifest(published[:1], [_package_name(line.strip("\"'")) for line in lines])


def _setup_cfg(name: str, text: str) -> Manifest:
    config = parse_ini(text)
    lines = config.get("options", "install_requires", fallback="").split("\n")
    return Manifest([config.get("metadata", "name", fallback="")], [*map(_package_name, lines)])


def _requirements(name: str, text: str) -> Manifest:
    return Manifest([], [*map(_package_name, text.split("\n"))], kind="requirements.txt")


def _pipfile(name: str, text: str) -> Manifest:
    data = parse_toml(text)
    return Manifest([], [*table_at(data, "packages"), *table_at(data, "dev-packages")])


def _package_name(requirement: object) -> str:
    line = requirement.strip() if isinstance(requirement, str) else ""
    if line.startswith("#"):
        return ""
    if egg := re.search(r"[#&]egg=([\w.-]+)", line):
        return egg[1]
    found = re.match(r"([A-Za-z0-9][\w.-]*)\s*(?:[\[(<>=!~;@#\\]|$)", line)
    return found[1] if found else ""


def _pyproject_programs(path: str, text: str, sources: Collection[str]) -> Iterator[Program]:
    data = parse_toml(text)
    for keys in _SCRIPT_TABLES:
        for name, target in table_at(data, *keys).items():
            yield _program(name, str(target), folder_of(path), sources)


def _setup_cfg_programs(path: str, text: str, sources: Collection[str]) -> Iterator[Program]:
    config = parse_ini(text)
    for key in ("console_scripts", "gui_scripts"):
        for line in config.get("options.entry_points", key, fallback="").splitlines():
            name, equals, target = line.partition("=")
            if equals:
                yield _program(name.strip(), target, folder_of(path), sources)


def _program(name: str, target: str, folder: str, sources: Collection[str]) -> Program:
    """`target` is written `package.module:function [extra]`."""
    module, _, function = (part.strip() for part in target.partition("[")[0].partition(":"))
    stem = "/" + module.replace(".", "/")
    endings = (f"{stem}.py", f"{stem}/__init__.py")
    paths = (p for p in sources if p.startswith(join(folder, "")) and f"/{p}".endswith(endings))
    return Program(name, min(paths, key=len, default=""), function)


def _is_case(function: Definition) -> bool:
    if not function.name.startswith("test"):
        return False
    if function.is_method:
        return True
    is_collected = bool(_TEST_FILE.search(function.path))
    return is_collected and not any("fixture" in mark for mark in function.marks)


def _is_suite(suite: Definition) -> bool:
    """A mixin, or a base kept outside the test files, runs only through its subclasses."""
    if suite.is_extended and not _TEST_FILE.search(suite.path):
        return False
    if suite.is_extended and re.search(r"\bABC(?:Meta)?\b", suite.signature):
        return False
    return suite.name.startswith("Test") or not all(map(_PLAIN_BASE.search, suite.library_bases))


def _commands(tree: Tree, manifest: str, files: Sequence[TestFile]) -> Iterator[str]:
    for script, group in grouped(files, lambda path: _django_script(tree, path)).items():
        targets = []
        for file in group:
            if script:
                module = argument(file.path, folder_of(script)).removesuffix(".py")
                module = module.replace("/", ".")
                targets += [f"{module}.{name}" for name in file.few()] or [module]
            else:
                path = argument(file.path)
                targets += [f"{path}::{name.replace('.', '::')}" for name in file.few()] or [path]
        program = [argument(script)] if script else ["-m", "pytest"]
        yield command("python", *program, *["test"] * script.endswith("manage.py"), *targets)


def _django_script(tree: Tree, path: str) -> str:
    """`manage.py`, or the `runtests.py` of a reusable app, unless pytest is set up."""
    if tree.above(path, "conftest.py", "pytest.ini"):
        return ""
    configured = tree.above(path, "pyproject.toml", "setup.cfg", "tox.ini")
    if any(re.search(r"^\[(tool[.:])?pytest", tree.read(p), re.MULTILINE) for p in configured):
        return ""
    scripts = tree.above(path, "manage.py", "runtests.py")
    return next((s for s in scripts if "django" in tree.read(s).lower()), "")


def _library(folder: Candidate) -> Library | None:
    if folder.says(r"Private ::|^package(?:-mode)? *= *false"):
        return None
    is_built = folder.says(r"^\[(?:build-system|metadata|project|tool\.poetry)\]|\bsetup\(")
    is_for_others = folder.says(r"\bclassifiers\b") or not folder.has_programs
    return Library() if is_built and is_for_others else None


ECOSYSTEMS = (
    Ecosystem(
        manifests={
            "pyproject.toml": _pyproject,
            "setup.py": _setup_py,
            "setup.cfg": _setup_cfg,
            "requirements*.txt": _requirements,
            "Pipfile": _pipfile,
        },
        registry="pypi",
        normal_name=with_hyphens,
        frameworks="django flask fastapi starlette aiohttp tornado celery sqlalchemy pydantic "
        "click typer numpy pandas torch tensorflow scikit-learn pytest",
        indexed={"pyproject.toml": parse_toml, "setup.cfg": str},
        indexed_by_text={
            "setup.py": "package_dir",
            "pytest.ini": "pythonpath",
            "tox.ini": "pythonpath",
        },
        programs={"pyproject.toml": _pyproject_programs, "setup.cfg": _setup_cfg_programs},
        libraries=dict.fromkeys(["pyproject.toml", "setup.py", "setup.cfg"], _library),
        languages=("python",),
        tests=TestStyle(
            files=_TEST_FILE.pattern,
            is_case=_is_case,
            is_suite=_is_suite,
            preloaded="conftest.py",
            runs_definitions=True,
        ),
        runner=_commands,
    ),
)
