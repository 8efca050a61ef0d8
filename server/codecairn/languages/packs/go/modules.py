"""How Go's import paths find folders."""

import re
from collections.abc import Sequence
from pathlib import Path

from codecairn.base.paths import folder_of, folders_above, join, step
from codecairn.ecosystems.systems.go import module_around, modules_for
from codecairn.facts.spaces import folder_space, inside
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.go.constraints import is_usual_name, platform_of
from codecairn.languages.platforms import is_flagged, usual_twins
from codecairn.languages.rules import Located, Project, Rules

#: The hidden namespace in which a package lists its own name, which need not be its folder's.
NAME_PLATE = "<package>"
#: Starts a specifier that asks for the name plate of the package.
BY_PLATE = "?"
#: The member that holds the signature of a named function type.
SIGNATURE = "<call>"

_IN_PRELUDE = ("slices.", "maps.", "atomic.Pointer")


class GoRules(Rules):
    family = "go"
    prelude = Path(__file__).with_name("prelude.txt")
    extensions = True
    structural = True
    closed_types = True
    constructs = False
    conditional = True
    package_docs = ("doc",)
    call_member = SIGNATURE

    def space(self, path: str, package: str) -> str:
        """A command or an external test may share a folder with the package that is imported."""
        apart = package == "main" or (package.endswith("_test") and path.endswith("_test.go"))
        return folder_space(folder_of(path)) + (f"#{package}" if apart else "")

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        question = (project, folder_of(path), specifier.removeprefix(BY_PLATE))
        found = project.remember(("package", *question[1:]), _package, *question)
        if found and specifier.startswith(BY_PLATE):
            return found._replace(space=inside(found.space, NAME_PLATE))
        return found

    def in_force(self, project: Project, symbols: Sequence[Symbol], path: str) -> Sequence[Symbol]:
        if len(symbols) < 2:
            return symbols
        platform = platform_of(path)
        same = [s for s in symbols if platform & platform_of(s.file)] if platform else ()
        return usual_twins(same or symbols, path, _is_unusual)

    def prelude_name(self, library_name: str) -> str | None:
        name = library_name.rpartition("/")[2]
        return name.replace(".", "_") if name.startswith(_IN_PRELUDE) else None

    def module_name(self, project: Project, path: str, package: str) -> str:
        return folder_of(path).replace("/", ".") or package


def likely_name(import_path: str) -> str:
    """The name that a package most likely has: `yaml` for `gopkg.in/go-yaml.v3`."""
    last = re.sub(r"[./]v\d+$", "", import_path).rpartition("/")[2]
    return re.sub(r"^go-|[-.]go$|\W", "", last)


def _is_unusual(symbol: Symbol) -> bool:
    return is_flagged(symbol) or not is_usual_name(symbol.file)


def _package(project: Project, folder: str, wanted: str) -> Located | None:
    if wanted.startswith("."):
        return Located(folder_space(step(folder, wanted)))
    home = module_around(project, folder)
    for name, root, sure in project.remember(("modules", home), modules_for, project, home) or ():
        if name == "std" or f"{wanted}/".startswith(f"{name}/"):
            found = step(root, wanted if name == "std" else wanted[len(name) + 1 :])
            if project.has_folder(found):
                return Located(folder_space(found), sure=sure)
    for root in folders_above(join(folder, "_")):
        if project.has_folder(found := join(root, f"vendor/{wanted}")):
            return Located(folder_space(found))
    return _without_module(project, wanted) if home is None else None


def _without_module(project: Project, wanted: str) -> Located | None:
    """Before modules, an import path ended with the package's place in its repository."""
    parts = wanted.split("/")
    for folder in project.folders_named(parts[-1]):
        if f"/{folder}".endswith(f"/{wanted}") and (len(parts) > 1 or folder == f"src/{wanted}"):
            return Located(folder_space(folder))
    for start in range(1, len(parts) + 1) if "." in parts[0] else ():
        space = folder_space("/".join(parts[start:]))
        if project.members(inside(space, NAME_PLATE), likely_name(wanted)):
            return Located(space, sure=False)
    return None
