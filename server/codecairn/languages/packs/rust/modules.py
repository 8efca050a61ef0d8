"""How Rust's module tree maps to files.

A specifier is `self`, `crate`, `super N`, `mod a/b` (a child, below any inline modules),
`path FILE` (from a `#[path]` attribute), `extern NAME` or `root NAME` (from `::NAME`).
"""

from pathlib import Path

from codecairn.base.paths import folder_of, join, name_of, step
from codecairn.base.words import word_set
from codecairn.ecosystems.systems.cargo import package_of
from codecairn.facts.spaces import file_space, path_of
from codecairn.languages.rules import Located, Project, Rules

#: Starts the name of the hidden symbol that marks a `mod name;` declaration.
DECLARES = "mod "

_STANDARD = ("std", "core", "alloc")
_ROOT_NAMES = ("lib.rs", "main.rs")
#: Each file directly in one of these is the root of a crate.
_ROOT_FOLDERS = ("src/bin", "tests", "examples", "benches")
_FUNCTION_MODULES = ("mem", "iter", "cmp")
_NUMBERS = word_set("u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64")
#: Library types that differ from one in the prelude only in ways that do not matter here.
_LIKE = {
    **dict.fromkeys(["FxHashMap", "FnvHashMap", "AHashMap", "IndexMap", "DashMap"], "HashMap"),
    **dict.fromkeys(["FxHashSet", "FnvHashSet", "AHashSet", "IndexSet"], "HashSet"),
    **dict.fromkeys(["Lazy", "LazyCell"], "LazyLock"),
    **dict.fromkeys(["OnceCell"], "OnceLock"),
    **dict.fromkeys(["ArrayVec", "ThinVec", "Slab"], "Vec"),
    **dict.fromkeys(["BoxFuture", "LocalBoxFuture"], "Future"),
    **dict.fromkeys(["UnboundedReceiver"], "Receiver"),
    **dict.fromkeys(["RwLockReadGuard", "RwLockWriteGuard"], "MutexGuard"),
    **dict.fromkeys(["Iter", "IterMut", "IntoIter", "Drain"], "Iterator"),
}


class RustRules(Rules):
    family = "rust"
    prelude = Path(__file__).with_name("prelude.txt")
    impls = True
    closed_types = True
    separate_names = True
    extensions = True
    conditional = True
    conditional_macros = True
    package_files = ("mod", "lib")
    string_type = "str"
    delegate_method = "deref"

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        verb, _, rest = specifier.partition(" ")
        found: str | None = path
        if verb == "mod":
            found = _child(project, path, rest)
        elif verb == "path":
            found = step(folder_of(path), rest)
        elif verb == "crate":
            found = _root(project, path)
        elif verb == "super":
            return _ancestor(project, path, int(rest))
        elif verb == "root":
            return self.unimported(project, path, rest)
        elif verb == "extern":
            package = package_of(project, path)
            found = package and package.crates.get(rest)
        return Located(file_space(found)) if found and project.exists(found) else None

    def unimported(self, project: Project, path: str, name: str) -> Located | None:
        if name in _STANDARD:
            return None
        package = package_of(project, path)
        if package is not None and name in package.crates:
            return self.locate(project, path, f"extern {name}")
        # Before the 2018 edition, the paths of a `use` start at the root.
        if (package is None or package.is_2015) and not name[:1].isupper():
            return Located(file_space(_root(project, path)), (name,))
        return None

    def submodule(self, project: Project, space: str, name: str) -> str | None:
        """A module that a macro declares."""
        path = path_of(space)
        child = _child(project, path, name) if path and name.islower() else None
        return file_space(child) if child else None

    def prelude_name(self, library_name: str) -> str | None:
        module, _, name = library_name.rpartition(".")
        module = module.rpartition(".")[2]
        if name[:1].isupper():
            return _LIKE.get(name, name)
        return f"{module}_{name}" if module in _FUNCTION_MODULES else None

    def converts(self, given: str, wanted: str) -> bool | None:
        if given == "integer":
            return wanted in _NUMBERS
        return (given, wanted) in (("String", "str"), ("Vec", "slice")) or None

    def module_name(self, project: Project, path: str, package: str) -> str:
        parts = path.removesuffix(".rs").split("/")
        if parts[-1] in ("mod", "lib", "main"):
            parts.pop()
        return ".".join(part.replace("-", "_") for part in parts if part != "src")


def _child(project: Project, path: str, relative: str) -> str | None:
    folder, name = folder_of(path), name_of(path)
    # A root, a mod.rs and a file reached by `#[path]` keep their children beside them.
    folders = [folder]
    if name != "mod.rs" and name not in _ROOT_NAMES:
        folders.insert(_is_root(project, path), path.removesuffix(".rs"))
    options = (join(f, relative) + end for f in folders for end in (".rs", "/mod.rs"))
    return next((option for option in options if option != path and project.exists(option)), None)


def _root(project: Project, path: str) -> str:
    seen = set()
    while path not in seen and (parent := _parent(project, path)):
        seen.add(path)
        path = parent[0]
    return path


def _ancestor(project: Project, path: str, levels: int) -> Located | None:
    inline: tuple[str, ...] = ()
    for _ in range(levels):
        if inline:
            inline = inline[:-1]
        elif parent := _parent(project, path):
            path, inline = parent
        else:
            return None
    return Located(file_space(path), inline)


def _parent(project: Project, path: str) -> tuple[str, tuple[str, ...]] | None:
    """The file that declares this one, and the inline modules around the declaration."""
    return project.remember(("parent", path), _find_parent, project, path)


def _find_parent(project: Project, path: str) -> tuple[str, tuple[str, ...]] | None:
    package = package_of(project, path)
    listed = (package.library, *package.roots) if package else ()
    folder, _, name = path.removesuffix("/mod.rs").removesuffix(".rs").rpartition("/")
    inline: tuple[str, ...] = ()
    while path not in listed:
        options = [root for root in listed if folder_of(root) == folder]
        options += [join(folder, file) for file in ("mod.rs", *_ROOT_NAMES)]
        options = [o for o in (*options, folder + ".rs") if o != path and project.exists(o)]
        marker = DECLARES + name
        if found := next((o for o in options if project.members(file_space(o), marker)), None):
            return found, inline
        if _is_root(project, path):
            break
        if options:
            return options[0], inline
        if not folder or (package and folder == package.folder):
            break
        folder, _, outer = folder.rpartition("/")
        inline = (outer, *inline)
    return None


def _is_root(project: Project, path: str) -> bool:
    if name_of(path) in _ROOT_NAMES:
        return True
    if (package := package_of(project, path)) is None:
        return False
    listed = (package.library, join(package.folder, "build.rs"), *package.roots)
    return path in listed or folder_of(path) in (join(package.folder, f) for f in _ROOT_FOLDERS)
