"""How Go's import paths find folders."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from codecairn.facts.spaces import folder_space, inside
from codecairn.facts.symbols import Symbol
from codecairn.languages.packs.go.constraints import is_usual_name, platform_of
from codecairn.languages.platforms import is_flagged, usual_twins
from codecairn.languages.rules import Located, Project, Rules, folder_of, folders_above, join, step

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
    constructs = False
    conditional = True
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

    def check_manifest(self, name: str, text: str) -> None:
        if name == "go.mod" and text.strip() and not any(_directives(text, "module")):
            raise ValueError("no `module` line")
        bare = re.sub(r"//.*", "", text)
        if bare.count("(") != bare.count(")"):
            raise ValueError("a bracket is not closed")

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
    above = folders_above(join(folder, "_"))
    home = next((f for f in above if project.manifest(join(f, "go.mod")) is not None), None)
    for name, root, sure in project.remember(("modules", home), _modules, project, home) or ():
        if name == "std" or f"{wanted}/".startswith(f"{name}/"):
            found = step(root, wanted if name == "std" else wanted[len(name) + 1 :])
            if project.has_folder(found):
                return Located(folder_space(found), sure=sure)
    for root in above:
        if project.has_folder(found := join(root, f"vendor/{wanted}")):
            return Located(folder_space(found))
    return _without_module(project, wanted) if home is None else None


def _modules(project: Project, home: str | None) -> list[tuple[str, str, bool]]:
    """Each module's path and folder, and whether the build surely takes it from there."""
    used, found = {home}, []
    if home is not None:
        manifests = [(home, project.manifest(join(home, "go.mod")))]
        for folder in folders_above(join(home, "_")):
            if (work := project.manifest(join(folder, "go.work"))) is not None:
                used.update(step(folder, words[0]) for words in _directives(work, "use"))
                manifests.insert(0, (folder, work))
                break
        for folder, text in manifests:
            local = (w for w in _directives(text, "replace") if w[-1].startswith("."))
            found += [(words[0], step(folder, words[-1]), True) for words in local]
    for path in project.files_named("go.mod"):
        for words in _directives(project.manifest(path), "module"):
            found.append((words[0], folder_of(path), folder_of(path) in used))
    return sorted(found, key=lambda module: (-len(module[0]), not module[2]))


def _directives(text: str | None, verb: str) -> Iterator[list[str]]:
    """The words after each use of a verb, whether on its line or in a bracketed block."""
    bare = re.sub(r'//.*|["`]', "", text or "").replace("=>", " ").replace("\\", "/")
    for block, line in re.findall(rf"^[ \t]*{verb}\b[ \t]*(?:\(([^)]*)|(.*))", bare, re.MULTILINE):
        yield from filter(None, map(str.split, (block or line).split("\n")))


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
