"""What a Vue or Nuxt project offers with no import: components, composables and utilities."""

import re
from collections.abc import Iterator

from codecairn.base.paths import folder_of, join, shared_depth
from codecairn.ecosystems.systems.npm import imports as npm
from codecairn.facts.edges import via_named
from codecairn.facts.files import File
from codecairn.facts.spaces import file_space, key_space
from codecairn.facts.symbols import HIDDEN, LOCAL, PRIVATE
from codecairn.frameworks.kit.framework import Framework
from codecairn.languages.keys import KeyReader, Keys, KeySpace
from codecairn.resolve.conventions import Convention
from codecairn.resolve.values import Space, Value, doubt

_OFFERED = KeySpace("auto-import", "import", "auto-import")
_OFFERING = r"(?:^|/)(?:composables|utils|stores)/"
_IMPORTERS = ("nuxt", "unplugin-auto-import")
_COMPONENT_IMPORTERS = ("nuxt", "unplugin-vue-components")
#: The libraries whose functions Nuxt imports too.
_LIBRARIES = ("vue", "pinia")
_WORD = re.compile(r"[A-Z][a-z]*\d*|\d+")
_MODES = ("", ".client", ".server", ".global")


class _AutoImports(Convention):
    def free_name(self, file: File, name: str, want: int) -> Value:
        if (package := npm.package_around(self.lookup, file.path)) is None:
            return None
        if name.startswith("<"):
            path = self._component(package, name.strip("<>"), file.path)
            return self._export(path, "default", want) if path else None
        if not self._uses(package, _IMPORTERS):
            return None
        for library in _LIBRARIES:
            known = self.resolver.rules.prelude_name(f"{library}.{name}") or ""
            if self.lookup.members(self.resolver.prelude, known):
                return self.resolver.library(f"{library}.{name}")
        paths = [
            symbol.file
            for symbol in self.lookup.members(key_space(_OFFERED.name), name)
            if npm.package_around(self.lookup, symbol.file) == package
            if _side(package, symbol.file) in (_side(package, file.path), "shared")
        ]
        nearest = max(paths, key=lambda path: shared_depth(path, file.path), default="")
        return self._export(nearest, name, want) if nearest else None

    def _export(self, path: str, name: str, want: int) -> Value:
        found = self.resolver.names.export(Space(file_space(path)), name, want)
        return doubt(found, via_named(_OFFERED.via))

    def _uses(self, package: str, libraries: tuple[str, ...]) -> bool:
        manifest = self.lookup.manifest(join(package, "package.json")) or ""
        return any(f'"{library}"' in manifest for library in libraries)

    def _component(self, package: str, tag: str, asker: str) -> str:
        """The file that a tag means by its name, which Nuxt begins with those of its folders."""
        is_automatic = self._uses(package, _COMPONENT_IMPORTERS)
        words = _WORD.findall(re.sub(r"^Lazy(?=[A-Z])", "", tag))
        # An application may register its components itself. A single word may be any library's.
        if len(words) < 2 and not is_automatic:
            return ""
        paths = {
            path
            for start in range(len(words) if is_automatic else 1)
            for path in self._files(words[start:])
            if "/components/" in f"/{path}" and npm.package_around(self.lookup, path) == package
            if path != asker or is_automatic
        }
        wanted = "".join(words).lower()
        found = [path for path in paths if _nuxt_name(path) == wanted]
        found = found or [path for path in paths if "".join(_parts(path)[-1]) == wanted]
        return min(found) if len({_nuxt_name(path) for path in found}) == 1 else ""

    def _files(self, words: list[str]) -> Iterator[str]:
        pascal = "".join(words)
        for stem in {pascal, pascal[0].lower() + pascal[1:], "-".join(words).lower()}:
            for mode in _MODES:
                yield from self.lookup.files_named(f"{stem}{mode}.vue")
            for folder in self.lookup.folders_named(stem):
                yield from filter(self.lookup.exists, [join(folder, "index.vue")])


def _parts(path: str) -> list[list[str]]:
    """The words of each folder below `components`, and of the file's own name."""
    inner = f"/{path}".rpartition("/components/")[2].partition(".")[0]
    inner = folder_of(inner) if inner.endswith("/index") else inner
    names = inner.removeprefix("global/").split("/")
    return [[word.lower() for word in re.findall(r"[A-Z]?[a-z\d]+|[A-Z]", n)] for n in names]


def _nuxt_name(path: str) -> str:
    """The folders are left out from the first that the file's name begins with."""
    *folders, own = _parts(path)
    for at in range(len(folders)):
        rest = [word for folder in folders[at:] for word in folder]
        if own[: len(rest)] == rest or own[:1] == ["".join(folders[at])]:
            folders = folders[:at]
            break
    return "".join(word for words in (*folders, own) for word in words)


def _side(package: str, path: str) -> str:
    """The server's code and the application's do not see each other's utilities."""
    first = path[len(package) :].lstrip("/").partition("/")[0]
    return first if first in ("server", "shared") else "app"


def _read_exports(keys: Keys) -> None:
    for index, symbol in enumerate(list(keys.symbols)):
        is_offered = symbol.kind == "import" or not symbol.flags & HIDDEN
        if is_offered and symbol.parent == 0 and not symbol.flags & (PRIVATE | LOCAL):
            keys.alias(_OFFERED, symbol.name, keys.span_of(symbol), index)


VUE = Framework(name="vue", family="typescript", conventions=(_AutoImports,))
EXPORTS = KeyReader(
    read=_read_exports,
    languages=("typescript",),
    paths=_OFFERING,
    hints=("export",),
    scans=True,
)
