"""How `import` and `require` find files, with nothing built or installed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from codecairn.base.paths import (
    folder_of,
    folders_above,
    join,
    name_of,
    shared_depth,
    step,
    without_extension,
)
from codecairn.ecosystems.systems.npm import imports as npm
from codecairn.facts.roles import is_test_path
from codecairn.facts.spaces import file_space, namespace, prelude_space
from codecairn.languages.packs.typescript import bundlers
from codecairn.languages.packs.typescript.syntax import (
    CALLED,
    GLOBALS,
    INDEXED,
    OWN_EXPORTS,
    SCRIPT,
)
from codecairn.languages.rules import Located, Project, Rules

TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs")

_TYPED_ORDER = (".ts", ".tsx", ".d.ts", *JAVASCRIPT, ".mts", ".cts", ".vue")
_UNTYPED_ORDER = (*JAVASCRIPT, *TYPESCRIPT, ".vue", ".d.ts")
#: The endings that compile to one which says what kind of module it is.
_SOURCES = {".mjs": (".mts", ".d.mts"), ".cjs": (".cts", ".d.cts")}
_COMPILED = re.compile(r"(?:\.d\.[cm]?ts|\.[cm]?jsx?)$")
_BUILT = re.compile(r"^(?:(?:dist|build|lib|out|esm?|cjs|types|modern|legacy)(?:-\w+)?/)+")
_ENTRIES = ("source", "types", "typings", "module", "main")
#: Prefixes that bundlers and frameworks set up outside the files that are read here.
_CONVENTIONS = {
    "@": ("src", ".", "app"),
    "~": ("src", "app", "."),
    "~~": (".",),
    "@@": (".",),
    "$lib": ("src/lib",),
}
#: The prelude declares what these packages export under a prefix.
_IN_PRELUDE = {
    "react": "react$",
    "React": "react$",
    "preact/hooks": "react$",
    "next/dynamic": "next$",
    "@loadable/component": "next$",
    "preact/compat": "react$",
    "vue": "vue$",
    "@vue/composition-api": "vue$",
    "@nuxtjs/composition-api": "vue$",
    "pinia": "pinia$",
    "svelte/store": "svelte$",
    "zustand": "zustand$",
    "zustand/vanilla": "zustand$",
    "zustand/traditional": "zustand$",
    "@angular/core": "angular$",
}


class ScriptRules(Rules):
    family = "typescript"
    prelude = Path(__file__).with_name("prelude.txt")
    extensions = True
    separate_statics = True
    strict_wrappers = ("Readonly", "Required", "NonNullable", "NoInfer")
    flows = True
    callable_variables = True
    package_files = ("index",)
    call_member = CALLED
    index_method = INDEXED
    iteration = (("[Symbol.iterator]", "<next>"), ("[Symbol.asyncIterator]", "<next>"))

    def space(self, path: str, package: str) -> str:
        """A script's names are for other scripts; TypeScript shows them to modules too."""
        if package != SCRIPT:
            return file_space(path)
        return namespace(self.family, "" if path.endswith(TYPESCRIPT) else SCRIPT)

    def ambient(self, project: Project, path: str, package: str) -> Sequence[str]:
        return prelude_space(self.family), namespace(self.family)

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        if specifier == OWN_EXPORTS:
            return Located(file_space(path))
        if specifier == GLOBALS:
            return Located(namespace(self.family))
        question = ("locate", folder_of(path), path.endswith(JAVASCRIPT), specifier)
        return project.remember(question, _Finder(project, path).locate, specifier)

    def submodule(self, project: Project, space: str, name: str) -> str | None:
        """The default import of a module with no default export is the module itself."""
        return space if name == "default" else None

    def exports(self, name: str) -> bool:
        return name not in ("default", CALLED)

    def prelude_name(self, library_name: str) -> str | None:
        if library_name == "zustand.default":
            return "zustand$create"
        package, _, name = library_name.replace(".default.", ".").rpartition(".")
        if not package:
            return name
        return _IN_PRELUDE[package] + name if package in _IN_PRELUDE else None

    def module_name(self, project: Project, path: str, package: str) -> str:
        stem = without_extension(path).removesuffix(".d").removesuffix("/index")
        return stem.replace("/", ".")


class _Finder:
    """Finds the files that one folder's imports name."""

    def __init__(self, project: Project, path: str) -> None:
        self._project = project
        self._path = path
        self._is_untyped = path.endswith(JAVASCRIPT)
        self._order = _UNTYPED_ORDER if self._is_untyped else _TYPED_ORDER

    @cached_property
    def _aliases(self) -> list[npm.Aliases]:
        return npm.aliases_for(self._project, self._path)

    def locate(self, specifier: str) -> Located | None:
        specifier = specifier.partition("?")[0]
        if specifier in (".", "..") or specifier.startswith(("./", "../")):
            target = step(folder_of(self._path), specifier)
            find = self._folder if specifier.endswith(("/", ".")) else self._module
            return find(target) or _first(map(find, self._in_other_roots(target)))
        if found := self._aliased(specifier):
            return found
        package = npm.package_around(self._project, self._path) or ""
        for alias in bundlers.aliases_in(self._project, package):
            for path, name in _applied(alias, specifier):
                if found := self._module(path) or (self._in_package(name) if name else None):
                    return found
        return self._in_package(specifier) or self._usual(specifier)

    def _in_other_roots(self, target: str) -> Iterator[str]:
        """The folders in `rootDirs` are one, as far as a relative import goes."""
        for aliases in self._aliases:
            around = [r for r in aliases.root_dirs if r in (target, *folders_above(target))]
            if around:
                rest = target[max(map(len, around)) :].lstrip("/")
                yield from (step(root, rest) for root in aliases.root_dirs)

    def _module(self, path: str) -> Located | None:
        return self._file(path) or self._folder(path)

    def _file(self, path: str) -> Located | None:
        stem = _COMPILED.sub("", path)
        order = _SOURCES.get(path[len(stem) :], self._order)
        suffixes = (self._aliases and self._aliases[0].suffixes) or [""]
        options = [stem + suffix + ending for ending in order for suffix in suffixes]
        if stem != path and not self._is_untyped:
            # TypeScript names a source by the file that it compiles to, so sources come first.
            options.insert((2 if order is self._order else 1) * len(suffixes), path)
        elif "." in name_of(path):
            options.insert(0, path)
        found = next((o for o in options if self._project.exists(o)), None)
        is_data = found is None or found.endswith((".json", ".jsonc"))
        return None if is_data else Located(file_space(found or ""))

    def _folder(self, folder: str) -> Located | None:
        if folder and not self._project.has_folder(folder):
            return None
        if self._project.exists(join(folder, "package.json")):
            return self._entry(folder, "")
        return self._file(join(folder, "index"))

    def _aliased(self, specifier: str) -> Located | None:
        for aliases in self._aliases:
            options = npm.matches(aliases.paths, specifier)
            if aliases.base is not None:
                options.append(step(aliases.base, specifier))
            if found := _first(map(self._module, options)):
                return found
        return None

    def _in_package(self, specifier: str) -> Located | None:
        project = self._project
        own = npm.package_around(project, self._path)
        manifest = {} if own is None else npm.read(project, join(own, "package.json"))
        if specifier.startswith("#"):
            return self._built(own or "", npm.matches(manifest.get("imports"), specifier))
        name, inner = npm.split_package(specifier)
        folders = npm.packages_named(project, name)
        for folder in sorted(folders, key=lambda f: -shared_depth(f, self._path)):
            wanted = [manifest.get(group) for group in ("dependencies", "devDependencies")]
            versions = [str(group.get(name)) for group in wanted if isinstance(group, dict)]
            linked = any(v.startswith(("workspace:", "file:", "link:")) for v in versions)
            sure = linked or folder == own or npm.is_workspace(project, folder)
            if (sure or not is_test_path(folder + "/")) and (found := self._entry(folder, inner)):
                return found._replace(sure=sure and found.sure)
        return None

    def _entry(self, folder: str, inner: str) -> Located | None:
        """What a package offers at a path within it."""
        manifest = npm.read(self._project, join(folder, "package.json"))
        options = npm.exported(manifest, inner)
        if not inner:
            options += npm.targets([manifest.get(field) for field in _ENTRIES])
        return self._built(folder, options) or self._built(folder, [inner or "index"])

    def _built(self, folder: str, targets: list[str]) -> Located | None:
        """A package's entry points name what is built, which is seldom what is kept."""
        written = [step("", target) for target in targets]
        sources = [_BUILT.sub("", path).removeprefix("src/") for path in written]
        in_src = [join("src", source) for source in sources]
        built = [s for s, path in zip(in_src, written, strict=True) if _BUILT.match(path)]
        kept = sorted(written, key=lambda path: path.endswith(".d.ts"))
        paths = (step(folder, path) for path in (*built, *kept, *in_src, *sources))
        # A bundler may build an `.mjs` from a `.ts`.
        return _first(
            self._file(p) or self._file(_COMPILED.sub("", p)) or self._file(join(p, "index"))
            for p in paths
        )

    def _usual(self, specifier: str) -> Located | None:
        prefix, _, rest = specifier.partition("/")
        package = npm.package_around(self._project, self._path) or ""
        roots = (step(package, root) for root in _CONVENTIONS.get(prefix, ()))
        found = _first(self._module(step(root, rest)) for root in roots)
        return found and found._replace(sure=prefix == "$lib")


def _applied(alias: bundlers.Alias, specifier: str) -> Iterator[tuple[str, str]]:
    """The path that an alias makes of a specifier, and the package that it may mean instead."""
    if found := npm.matches({alias.pattern: [alias.path, alias.package]}, specifier):
        yield step("", found[0]), found[1]


def _first(options: Iterable[Located | None]) -> Located | None:
    return next(filter(None, options), None)
