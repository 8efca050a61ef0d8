"""Where the project uses a name that a library defines, as one asks before an upgrade.

No edge leads to a library, so the files that hold the name are resolved again.
"""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from codecairn.analysis.impact.callers import risk_level
from codecairn.analysis.impact.report import Impact, Section, SiteRow
from codecairn.analysis.mentions.finding import Mention
from codecairn.analysis.mentions.meanings import named_by
from codecairn.analysis.mentions.occurrences import Page
from codecairn.analysis.mentions.rows import mention_rows, unsearched_notes
from codecairn.analysis.naming import segments
from codecairn.analysis.rows import DefinitionRow, lines_at, located
from codecairn.base.errors import AmbiguousSymbol
from codecairn.base.wording import counted
from codecairn.facts import expressions as op
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLS, IMPORTS, WORDS, Site
from codecairn.index.graph import Graph

_LISTED = 12
_FEW_MENTIONS = 3
_USES = {CALLS: "", IMPORTS: "import"}


class _Use(NamedTuple):
    file: File
    site: Site
    #: The library's whole name for what was asked about.
    name: str


def library_impact(
    graph: Graph, name: str, section: Section | None, limit: int, offset: int
) -> Impact | None:
    """None if no library's name is known by this one. A package stands for all its names."""
    written = name.strip().strip("`")
    parts = _parts(written)
    texts = graph.texts.holding(parts[-1]) if parts else []
    files = [graph.files[text.path] for text in texts if text.path in graph.files]
    found = [use for file in files for use in _uses(graph, file, parts)]
    found = [use for use in found if use.name == ".".join(parts)] or found
    if len(names := sorted({use.name for use in found})) > 1:
        listed = ", ".join(f"`{each}`" for each in names[:_LISTED])
        raise AmbiguousSymbol(
            f"{name[:200]!r} is {len(names):,} names of libraries", f"Give one of these: {listed}."
        )
    if not found:
        return None
    # Of several on a line, a call is kept.
    lines = {(u.file.path, u.site.line): u for u in sorted(found, key=lambda u: -u.site.kind)}
    uses = sorted(lines.values(), key=_order)
    callers = [use for use in uses if use.site.kind != IMPORTS]
    imports = [use for use in uses if use.site.kind == IMPORTS]
    mentions = [
        mention
        for text in sorted(texts, key=lambda text: text.path)
        for mention in _mentions(Page(text, graph.files.get(text.path)), written, lines)
    ]
    paged = section or "callers"
    totals = {"callers": len(callers), "references": len(imports), "mentions": len(mentions)}

    def page(of: Section) -> slice:
        if of == paged:
            return slice(offset, offset + limit)
        return slice(0 if section or offset else _FEW_MENTIONS)

    source = [use for use in callers if not use.file.is_test]
    spread = counted(len({use.file.path for use in source}), "file")
    return Impact(
        symbol=DefinitionRow(
            name=names[0], kind="library", file=uses[0].file.path, line=uses[0].site.line
        ),
        risk=risk_level(len(source)),
        risk_reasons=(f"{counted(len(source), 'use')} in {spread} outside tests",),
        callers=_rows(graph, callers[page("callers")]),
        total_callers=len(callers),
        references=_rows(graph, imports[page("references")]),
        total_references=len(imports),
        mentions=tuple(mention_rows(mentions[page("mentions")])),
        total_mentions=len(mentions),
        indirect=0,
        unresolved=0,
        callees=(),
        tests=(),
        next_offset=offset + limit if offset + limit < totals.get(paged, 0) else 0,
        notes=(
            "A library defines it, so its place is that of a use. Only direct uses are listed.",
            *unsearched_notes(graph),
        ),
    )


def _uses(graph: Graph, file: File, parts: list[str]) -> Iterator[_Use]:
    inspection, body = graph.inspect(file.path), file.body
    imported = {
        symbol.name: _parts(inspection.library_name(body.details[symbol.index].type))
        for symbol in file.symbols
        if symbol.kind == "import"
    }
    spellings = {parts[-1], *(name for name, whole in imported.items() if parts[-1] in whole)}
    for site in body.sites:
        if site.kind in WORDS or (site.name not in spellings and site.kind != IMPORTS):
            continue
        expr = named_by(file, site)
        whole = _parts(inspection.library_name(expr))
        # A bare name that nothing imports is the language's, or is defined nowhere.
        is_bare = len(whole) < 2 and site.name not in imported
        if (is_bare and type(body.terms[expr]) is not op.Module) or inspection.definition(expr):
            continue
        if whole[: len(parts)] == parts:
            yield _Use(file, site, ".".join(parts))
        elif whole[-len(parts) :] == parts:
            yield _Use(file, site, ".".join(whole))


def _mentions(page: Page, name: str, used: Container[tuple[str, int]]) -> Iterator[Mention]:
    """The first on each line that has no use. After a dot the name is some other thing's."""
    last = 0
    for place in page.occurrences(name):
        is_told = place.line == last or (page.source.path, place.line) in used
        if not is_told and not place.before.endswith(b"."):
            last = place.line
            yield Mention(page.source, place, page.kind_at(place), is_likely=False)


def _parts(name: str) -> list[str]:
    """The prelude puts a `$` between a package and a name that it describes."""
    plain = re.sub(r"(?<=\w)\$(?=\w)", ".", name.replace("()", ""))
    return [part for at, part in enumerate(segments(plain)) if part != "default" or not at]


def _order(use: _Use) -> tuple[bool, bool, str, int]:
    return use.site.kind == IMPORTS, use.file.is_test, use.file.path, use.site.line


def _rows(graph: Graph, uses: Sequence[_Use]) -> tuple[SiteRow, ...]:
    texts = lines_at(graph, ((use.file.path, use.site.line) for use in uses))
    return tuple(
        SiteRow(
            **located(graph, use.file.symbols[use.site.owner], use.site.line),
            confidence="exact",
            use=_USES.get(use.site.kind, "reference"),
            text=text,
        )
        for use, text in zip(uses, texts, strict=True)
    )
