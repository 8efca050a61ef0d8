"""How Python's imports find files, with no `sys.path` to go by."""

import builtins
import sys
from collections.abc import Sequence
from pathlib import Path

from codecairn.base.paths import (
    folder_of,
    folders_above,
    join,
    name_of,
    shared_depth,
    without_extension,
)
from codecairn.ecosystems.systems.python.imports import declared_places
from codecairn.facts.spaces import file_space, folder_space, path_of
from codecairn.languages.rules import Located, Project, Rules

_SOURCE_FOLDERS = ("src", "lib")
_IN_PRELUDE = frozenset(
    [
        "builtins",
        "typing",
        "typing_extensions",
        "collections",
        "collections.abc",
        "contextlib",
        "contextvars",
        "copy",
        "functools",
        "queue",
        "asyncio",
        "weakref",
    ]
)
_ALIASES = {
    "List": "list",
    "Dict": "dict",
    "Set": "set",
    "FrozenSet": "frozenset",
    "DefaultDict": "defaultdict",
    "Deque": "deque",
}

#: The decorators and bases that make a constructor of a class's fields.
_RECORDS = ("dataclass", "define", "frozen", ".BaseModel", "NamedTuple", "msgspec.Struct")


class PythonRules(Rules):
    family = "python"
    untyped = True
    prelude = Path(__file__).with_name("prelude.txt")
    has_namespaces = False
    flows = True
    package_files = ("__init__",)
    string_type = "str"
    constructors = ("__init__", "__new__")
    empty_bases = ("object", "abc.ABC", "typing.Generic", "typing.Protocol")
    type_hooks = ("__get__", "__set__", "__set_name__", "__init_subclass__", "__post_init__")
    import_hooks = ("__getattr__",)
    call_member = "__call__"
    index_method = "__getitem__"
    iteration = (("__iter__", "__next__"), ("__aiter__", "__anext__"))

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        folder = folder_of(path)
        # A script that imports its own name, as a `token.py` may, means another module.
        itself = path == join(folder, specifier.partition(".")[0] + ".py")
        return project.remember((folder, specifier, itself), self._locate, project, path, specifier)

    def _locate(self, project: Project, path: str, specifier: str) -> Located | None:
        found = self._by_layout(project, path, specifier)
        first = specifier.partition(".")[0]
        if first and first not in sys.stdlib_module_names and not (found and found.sure):
            for place in declared_places(project, path, specifier):
                if space := _module(project, place) or _namespace(project, place):
                    return Located(space)
        return found

    def _by_layout(self, project: Project, path: str, specifier: str) -> Located | None:
        dotted = specifier.lstrip(".")
        names = dotted.split(".") if dotted else []
        found: Located | None
        if dots := len(specifier) - len(dotted):
            above = folders_above(path)
            start = above[min(dots, len(above)) - 1]
            found = Located(_package(project, start) or folder_space(start))
        else:
            found = _top_level(project, path, names.pop(0))
        for name in names:
            if found is None or (space := self.submodule(project, found.space, name)) is None:
                return None
            found = found._replace(space=space)
        return found

    def submodule(self, project: Project, space: str, name: str) -> str | None:
        path = path_of(space)
        if path is not None and space == file_space(path):
            path = folder_of(path) if name_of(path).startswith("__init__.") else None
        if path is None:
            return None
        return _module(project, join(path, name)) or _namespace(project, join(path, name))

    def exports(self, name: str) -> bool:
        return not name.startswith("_")

    def is_record(self, marks: Sequence[str]) -> bool:
        return any(mark.removesuffix("()").endswith(_RECORDS) for mark in marks)

    def is_builtin(self, name: str) -> bool:
        return hasattr(builtins, name)

    def prelude_name(self, library_name: str) -> str | None:
        module, _, name = library_name.rpartition(".")
        return _ALIASES.get(name, name) if module in _IN_PRELUDE else None

    def converts(self, given: str, wanted: str) -> bool | None:
        scalars = ("str", "bytes", "int", "float", "bool")
        if given in scalars and wanted in scalars:
            return (given, wanted) in (("bool", "int"), ("int", "float"))
        return None

    def module_name(self, project: Project, path: str, package: str) -> str:
        parts = without_extension(path).split("/")
        if parts[-1] == "__init__":
            parts.pop()
        packages = [f for f in folders_above(path) if f and _package(project, f)]
        outermost = packages[-1].count("/") if packages else 0
        sources = [at + 1 for at, part in enumerate(parts[:-1]) if part == "src"]
        return ".".join(parts[sources[0] if sources else outermost :])


def _top_level(project: Project, path: str, name: str) -> Located | None:
    """The nearest folder outside any package stands in for an entry of `sys.path`."""
    above = [folder for folder in folders_above(path) if not (folder and _package(project, folder))]
    roots = [r for f in above for r in (f, *(join(f, source) for source in _SOURCE_FOLDERS))]
    is_standard = name in sys.stdlib_module_names
    # The standard library comes before everything but the script's own folder.
    for root in roots[:1] if is_standard else roots:
        space = _module(project, join(root, name))
        if space and space != file_space(path) and not (is_standard and root != folder_of(path)):
            return Located(space)
    if is_standard:
        return None
    packages = [f for f in project.folders_named(name) if _package(project, f)]
    outermost = [f for f in packages if not _package(project, folder_of(f))]
    if outermost:
        nearest = max(outermost, key=lambda folder: shared_depth(folder, path))
        return Located(_package(project, nearest) or "", sure=len(outermost) == 1)
    for root in roots:
        if space := _namespace(project, join(root, name)):
            return Located(space)
    loose = [f for f in project.files_named(name + ".py") if not _package(project, folder_of(f))]
    return Located(file_space(loose[0]), sure=False) if len(loose) == 1 else None


def _module(project: Project, stem: str) -> str | None:
    return _package(project, stem) or _file(project, stem)


def _package(project: Project, folder: str) -> str | None:
    return project.remember((folder, "package"), _file, project, join(folder, "__init__"))


def _file(project: Project, stem: str) -> str | None:
    return next((file_space(stem + e) for e in (".py", ".pyi") if project.exists(stem + e)), None)


def _namespace(project: Project, folder: str) -> str | None:
    return folder_space(folder) if project.has_folder(folder) else None
