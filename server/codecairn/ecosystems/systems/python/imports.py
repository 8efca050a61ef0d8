"""Where Python's packaging and test settings say that packages are kept."""

import re
from collections.abc import Iterator
from contextlib import suppress

from codecairn.base.paths import folder_of, name_of, shared_depth, step
from codecairn.ecosystems.ecosystem import Files
from codecairn.ecosystems.formats import list_at, parse_ini, parse_toml, table_at, text_at

#: A package's dotted name, or "" for every package, and its folder.
_Place = tuple[str, str]

_QUOTED = r"""["']([^"'\n]*)["']"""
#: Under `tool`, the settings that name folders in which packages lie.
_ROOTS = (
    "setuptools.packages.find.where",
    "pytest.ini_options.pythonpath",
    "pytest.pythonpath",
    "pdm.build.package-dir",
    "maturin.python-source",
    "uv.build-backend.module-root",
    "hatch.build.sources",
    "hatch.build.targets.wheel.sources",
)


def declared_places(files: Files, path: str, module: str) -> Iterator[str]:
    """The paths, without an extension, where a module that `path` imports may be."""
    places = files.remember("python places", _places, files) or []
    fitting = [(n, f) for n, f in places if not n or f"{module}.".startswith(f"{n}.")]
    for name, folder in sorted(fitting, key=lambda p: (-len(p[0]), -shared_depth(p[1], path))):
        yield step(folder, module[len(name) :].lstrip(".").replace(".", "/"))


def _places(files: Files) -> list[_Place]:
    found = []
    for path in files.manifests():
        if read := _READERS.get(name_of(path)):
            with suppress(ValueError):
                for name, folder in read(files.manifest(path) or ""):
                    found.append((name, step(folder_of(path), folder)))
    return found


def _in_pyproject(text: str) -> Iterator[_Place]:
    tools = table_at(parse_toml(text), "tool")
    for name, folder in table_at(tools, "setuptools", "package-dir").items():
        yield name, str(folder)
    for setting in _ROOTS:
        *tables, last = setting.split(".")
        value = table_at(tools, *tables).get(last)
        if isinstance(value, dict):
            yield from ((str(to).replace("/", "."), folder) for folder, to in value.items())
        elif isinstance(value, list | str):
            yield from (("", str(f)) for f in (value.split() if isinstance(value, str) else value))
    for package in list_at(table_at(tools, "poetry"), "packages"):
        if isinstance(package, dict):
            yield text_at(package, "to").replace("/", "."), text_at(package, "from")
    for build in (("hatch", "build"), ("hatch", "build", "targets", "wheel")):
        for folder in map(str, list_at(table_at(tools, *build), "packages")):
            yield name_of(folder.rstrip("/")), folder


def _in_ini(text: str) -> Iterator[_Place]:
    config = parse_ini(text)
    for line in re.split(r"[\n,]", config.get("options", "package_dir", fallback="")):
        name, equals, folder = line.partition("=")
        if equals:
            yield name.strip(), folder.strip()
    for section in ("pytest", "tool:pytest"):
        yield from (("", f) for f in config.get(section, "pythonpath", fallback="").split())


def _in_setup_py(text: str) -> Iterator[_Place]:
    for table in re.findall(r"""\bpackage_dir["']?\s*[=:]\s*(\{[^{}]*\}|dict\([^()]*\))""", text):
        for quoted, bare, folder in re.findall(rf"(?:{_QUOTED}\s*:|(\w+)\s*=)\s*{_QUOTED}", table):
            yield quoted or bare, folder


_READERS = {
    "pyproject.toml": _in_pyproject,
    "setup.cfg": _in_ini,
    "pytest.ini": _in_ini,
    "tox.ini": _in_ini,
    "setup.py": _in_setup_py,
}
