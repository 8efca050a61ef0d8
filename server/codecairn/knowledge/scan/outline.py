"""What the graph says about one file, copied out so that the index need not be held for long."""

from typing import NamedTuple

from codecairn.facts import expressions as op
from codecairn.facts.edges import POSSIBLE
from codecairn.facts.files import File
from codecairn.facts.symbols import HIDDEN, IMPORTS, INHERITS, OVERRIDES, Symbol
from codecairn.index.graph import Graph
from codecairn.knowledge.scan.reading import is_inline_test
from codecairn.knowledge.scan.source import conventions_of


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
    #: What it imports from outside the project, as written.
    unresolved: frozenset[str]
    #: The package or namespace that it declares, where others import that.
    namespace: str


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
    conventions = conventions_of(file)
    return Outline(
        file=file,
        import_name=graph.full_name(file.symbols[0]) if conventions.module_registry else "",
        imported=frozenset(imported),
        uses=frozenset(uses),
        subtypes=tuple(subtypes),
        unresolved=frozenset(_unresolved_imports(graph, file)),
        namespace=file.package if conventions.imports_namespaces else "",
    )


def _outermost_name(symbol: Symbol) -> str:
    return "" if symbol.flags & HIDDEN else symbol.qualified.partition(".")[0]


def _unresolved_imports(graph: Graph, file: File) -> set[str]:
    conventions = conventions_of(file)
    if not conventions.ecosystem or conventions.import_statement:
        return set()
    inspection = graph.inspect(file.path)
    names = {
        term.specifier
        for expr, term in enumerate(file.body.terms)
        if type(term) is op.Module and inspection.library_name(expr)
    }
    # `import a.b` imports `a` on the way.
    on_the_way = {name.partition(".")[0] for name in names if "." in name}
    return names - on_the_way if conventions.module_registry else names
