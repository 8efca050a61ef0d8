"""What the graph says about one file, copied out so that the index need not be held for long."""

import re
import sys
from typing import NamedTuple

from codecairn.facts import expressions as op
from codecairn.facts.edges import POSSIBLE
from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN, IMPORTS, INHERITS, OVERRIDES, Symbol
from codecairn.index.graph import Graph
from codecairn.knowledge.scan.reading import is_inline_test

_ECOSYSTEMS = {
    "python": "python",
    "go": "go",
    "rust": "cargo",
    "csharp": "dotnet",
    **dict.fromkeys(("javascript", "typescript", "tsx", "vue", "svelte"), "npm"),
    **dict.fromkeys(("java", "kotlin", "scala"), "jvm"),
}
_STANDARD = {
    "npm": r"node:.*|(?:assert|buffer|child_process|crypto|dns|events|fs|https?|net|os|path|process"
    r"|querystring|readline|stream|tls|url|util|worker_threads|zlib)(?:/.*)?|[./~#$].*|@/.*",
    "go": r"[^./]*(?:/.*)?",
    "cargo": r"(?:std|core|alloc|crate|self|super)(?:::.*)?",
    "jvm": r"(?:javax?|kotlin|scala)\..*",
    "dotnet": r"System(?:\..*)?",
}
# Where an import names a package that many files add to, the line says more than the graph does.
_IMPORT_LINES = {
    "jvm": re.compile(r"(?m)^import +(?:static +)?(\w+(?:\.\w+)+)"),
    "dotnet": re.compile(r"(?m)^\s*(?:global +)?using +(?:static +)?(\w+(?:\.\w+)*) *;"),
    "cargo": re.compile(r"(?m)^(?:pub +)?use +([a-z_]\w*)::"),
}
_NAMESPACE = re.compile(r"(?m)^\s*(?:namespace|package) +(\w+(?:\.\w+)*)")


class Use(NamedTuple):
    """A definition in another file, or with an empty `name` that file as a whole."""

    file: str
    name: str


class Subtype(NamedTuple):
    name: str
    base: Use
    base_kind: str


class Outline(NamedTuple):
    file: File
    #: How imports name it.
    import_name: str
    #: The project files that it imports.
    imported: frozenset[str]
    uses: frozenset[Use]
    subtypes: tuple[Subtype, ...]
    #: What it imports from outside the project and the language's own library, as written.
    libraries: frozenset[str]
    #: The package or namespace that it declares, where others import that.
    namespace: str


def ecosystem_of(file: File) -> str:
    return _ECOSYSTEMS.get(file.language, "")


def outline(graph: Graph, file: File) -> Outline:
    imported, uses, subtypes = set(), set(), []
    for edge in file.resolution.edges:
        target = graph.find(edge.target)
        if target is None or edge.confidence == POSSIBLE or edge.kind == OVERRIDES:
            continue
        name = graph.symbol(edge.source).qualified
        if is_inline_test(name) or is_inline_test(target.qualified):
            continue
        if edge.kind == INHERITS:
            subtypes.append(Subtype(name, Use(target.file, target.qualified), target.kind))
        if target.file != file.path:
            uses.add(Use(target.file, _outermost_name(target)))
            if edge.kind == IMPORTS:
                imported.add(target.file)
    ecosystem = ecosystem_of(file)
    declared = _NAMESPACE.search(file.text) if ecosystem in ("jvm", "dotnet") else None
    return Outline(
        file=file,
        import_name=graph.full_name(file.symbols[0]) if ecosystem == "python" else "",
        imported=frozenset(imported),
        uses=frozenset(uses),
        subtypes=tuple(subtypes),
        libraries=frozenset(n for n in _imports(graph, file) if not _is_standard(ecosystem, n)),
        namespace=declared[1] if declared else "",
    )


def _outermost_name(symbol: Symbol) -> str:
    return "" if symbol.flags & HIDDEN else symbol.qualified.partition(".")[0]


def _imports(graph: Graph, file: File) -> set[str]:
    ecosystem = ecosystem_of(file)
    if pattern := _IMPORT_LINES.get(ecosystem):
        local = {s.name for s in file.symbols} if ecosystem == "cargo" else set()
        return set(pattern.findall(file.text)) - local
    if not ecosystem:
        return set()
    inspection = graph.inspect(file.path)
    names = {
        term.specifier
        for expr, term in enumerate(file.body.terms)
        if type(term) is op.Module and inspection.library_name(expr)
    }
    # `import a.b` imports `a` on the way.
    return names - {
        name.partition(".")[0] for name in names if ecosystem == "python" and "." in name
    }


def _is_standard(ecosystem: str, name: str) -> bool:
    if ecosystem == "python":
        return name[:1] in "._" or name.partition(".")[0] in sys.stdlib_module_names
    return not name or re.fullmatch(_STANDARD[ecosystem], name) is not None
