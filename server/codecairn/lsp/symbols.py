"""Document and workspace symbols."""

from lsprotocol import types
from lsprotocol.types import SymbolKind

from codecairn.analysis.navigation.targets import find_symbols, outline
from codecairn.facts.symbols import Symbol
from codecairn.lsp.editor import Editor, Question

_MAX_MATCHES = 200
# Editors walk an outline by recursion.
_MAX_DEPTH = 30
_KINDS = {
    "class": SymbolKind.Class,
    "constant": SymbolKind.Constant,
    "constructor": SymbolKind.Constructor,
    "enum": SymbolKind.Enum,
    "field": SymbolKind.Field,
    "file": SymbolKind.File,
    "function": SymbolKind.Function,
    "interface": SymbolKind.Interface,
    "macro": SymbolKind.Function,
    "method": SymbolKind.Method,
    "module": SymbolKind.Module,
    "object": SymbolKind.Object,
    "property": SymbolKind.Property,
    "struct": SymbolKind.Struct,
    "trait": SymbolKind.Interface,
    "type": SymbolKind.Class,
    "variant": SymbolKind.EnumMember,
}


def symbol_kind(symbol: Symbol) -> SymbolKind:
    return _KINDS.get(symbol.kind, SymbolKind.Variable)


async def document_symbols(
    editor: Editor, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
    uri = params.text_document.uri
    if editor.options.capability("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"):
        return await editor.ask_about(uri, _nested)
    return await editor.ask_about(uri, _flat)


async def workspace_symbols(
    editor: Editor, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    def matches(question: Question) -> list[types.SymbolInformation]:
        root = question.project.workspace.root
        symbols = find_symbols(question.view.graph, root, params.query, _MAX_MATCHES + 1)
        found = [_information(question, symbol) for symbol in symbols[:_MAX_MATCHES]]
        # The protocol has no way to say that a list is cut, but editors show this text.
        if symbols[_MAX_MATCHES:]:
            found[-1].container_name = f"{found[-1].container_name or ''} (more match)".lstrip()
        return found

    found = []
    for project in editor.projects.open:
        found += await editor.ask(project, matches) or []
    # One folder may lie inside another.
    unique = {(s.location.uri, s.location.range.start.line, s.name): s for s in found}
    return list(unique.values())


def _nested(question: Question) -> list[types.DocumentSymbol]:
    under = outline(question.view.graph.files[question.path])

    def children(index: int, depth: int) -> list[types.DocumentSymbol]:
        return [
            types.DocumentSymbol(
                name=symbol.name or "(anonymous)",
                kind=symbol_kind(symbol),
                detail=symbol.signature or None,
                range=question.positions.whole_range(symbol),
                selection_range=question.positions.name_range(symbol),
                children=children(symbol.index, depth + 1) if depth < _MAX_DEPTH else [],
            )
            for symbol in (under.get(index, ()) if depth < _MAX_DEPTH else all_under(index))
        ]

    def all_under(index: int) -> list[Symbol]:
        """Editors limit the nesting of a message, so the deepest stand side by side."""
        found = list(under.get(index, ()))
        for symbol in found:
            found += under.get(symbol.index, ())
        return found

    return children(0, 0)


def _flat(question: Question) -> list[types.SymbolInformation]:
    under = outline(question.view.graph.files[question.path])
    symbols = sorted((s for group in under.values() for s in group), key=lambda s: s.index)
    return [_information(question, symbol) for symbol in symbols]


def _information(question: Question, symbol: Symbol) -> types.SymbolInformation:
    positions = question.positions
    return types.SymbolInformation(
        name=symbol.name or "(anonymous)",
        kind=symbol_kind(symbol),
        location=positions.location(positions.lines.name_of(symbol)),
        container_name=symbol.qualified.removesuffix(symbol.name).rstrip(".") or None,
    )


REQUESTS = {
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: document_symbols,
    types.WORKSPACE_SYMBOL: workspace_symbols,
}
