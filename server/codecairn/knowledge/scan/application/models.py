"""Models: their fields, constraints and relations."""

import re
from collections.abc import Iterator

from codecairn.base.wording import listed
from codecairn.facts.symbols import LOCAL, Symbol
from codecairn.facts.syntax import Node
from codecairn.frameworks.contracts.models import (
    Field,
    ModelKind,
    columns_of,
    fields_of,
    model_kind,
    relations_of,
    validations_of,
)
from codecairn.knowledge.scan.application.code import Code, Finding, entry_of, sentence
from codecairn.knowledge.wording import shorten

_MODIFIERS = re.compile(r"\b(?:private|protected|public|final|readonly) |\b(?:models|forms|db)\.")
#: The declarations of a model's further fields are left out.
_LONGEST_DECLARATIONS = 1100


def model_findings(code: Code, path: str) -> list[Finding]:
    symbols = code.graph.files[path].symbols
    types = [s for s in symbols if s.kind in ("class", "struct") and not s.flags & LOCAL]
    return [
        finding
        for symbol in types
        if (kind := model_kind(code.sources, symbol)) and not code.is_generated(path)
        for finding in _findings(code, symbol, kind)
    ]


def field_summary(field: Field) -> str:
    return field.name + f" ({', '.join(field.rules or ())})" * bool(field.rules)


def _findings(code: Code, model: Symbol, kind: ModelKind) -> Iterator[Finding]:
    sources = code.sources
    subject = f"{'Model' if kind == 'record' else 'Schema'} {model.qualified}"
    purpose = shorten(" ".join(code.sentences(model)[:2]), 200)

    def finding(summary: str, *detail: str) -> Finding:
        place = f"{model.file}:{model.line}."
        entry = entry_of("design", summary, [*detail, place], 0.95, [model.file], [model.qualified])
        return Finding(model.file, entry, covers=((model.file, model.qualified),))

    columns = columns_of(sources, model)
    fields = [] if columns else fields_of(sources, model)
    names = columns or [field.name for field in fields]
    declared = [_declaration(code, field) for field in fields]
    # One field that may hold anything makes no schema.
    if names[1:] or any(re.search(r"[(@]", text) for text in declared):
        # Those with a constraint or a relation say most.
        telling = sorted(declared, key=lambda text: not re.search(r"\d|\([A-Z]|@|uniq|requ", text))
        kept = set(_fitting(telling))
        which = "fields that include" if columns else "the fields"
        yield finding(
            f"{subject} has {which} {listed(names, 8)}",
            purpose,
            "; ".join(f"`{text}`" for text in declared if text in kept) + "." * bool(kept),
            sentence(
                "Also",
                (n for n, text in zip(names, declared or names, strict=True) if text not in kept)
                if declared
                else names[8:],
                60,
            ),
        )
    if relations := dict(relations_of(sources, model)):
        told = [_relation(code, name, call) for name, call in relations.items()]
        kept = set(_fitting(told))
        yield finding(
            f"{subject} has the relations {listed(list(relations), 8)}",
            "; ".join(text for text in told if text in kept) + ".",
            sentence(
                "Also", (n for n, t in zip(relations, told, strict=True) if t not in kept), 40
            ),
        )
    if rules := [f"`{code.quote(node, 140)}`" for node in validations_of(sources, model)]:
        yield finding(
            f"{subject} has constraints on its fields", sentence("", rules, 14, "; ").lstrip()
        )


def _declaration(code: Code, field: Field) -> str:
    written = code.scanned(field.symbol.file).quote.signature(field.symbol, 140)
    if field.rules is not None:
        # What follows the type is the tag.
        kind = re.sub(r'\s*"…"…?$|…$', "", written).removeprefix(field.symbol.name)
        return f"{field.name}{kind}" + f" ({', '.join(field.rules)})" * bool(field.rules)
    marks = [code.quote(node, 70) for node in field.decorators]
    return _MODIFIERS.sub("", " ".join([*(mark for mark in marks if mark not in written), written]))


def _relation(code: Code, name: str, call: Node) -> str:
    first = call.arguments[0] if call.arguments else None
    if first and first.written.startswith(":"):
        target = call.keyword("class_name", "through")
        return f"`{call.name} :{name}`" + (f" ({code.quote(target)})" if target else "")
    target_name = code.quote(first).removesuffix("::class") if first else ""
    return f"{name}: `{call.name}({target_name})`"


def _fitting(texts: list[str]) -> Iterator[str]:
    room = _LONGEST_DECLARATIONS
    for text in texts:
        if (room := room - len(text)) >= 0:
            yield text
