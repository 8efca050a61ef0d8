"""A tag's shorthand, such as `{size}` or `:size`, names a prop and a variable at once."""

import re

from codecairn.analysis.rename.edits import Edit
from codecairn.analysis.rename.family import Family
from codecairn.analysis.roles import is_component
from codecairn.facts import expressions as op
from codecairn.index.graph import Graph


def spelt_out(graph: Graph, family: Family, edit: Edit) -> Edit:
    """If the edit is of such a shorthand, one that keeps the half which is not renamed."""
    file = graph.files.get(edit.path)
    if file is None or not is_component(file):
        return edit
    body = file.body
    here = {n: s for n, s in enumerate(body.sites) if (s.line, s.column) == edit[1:3]}
    props = {n for n, site in here.items() if type(body.terms[site.expr]) is op.Implied}
    ids = {symbol.id for symbol in family.symbols}
    renamed = {e.site in props for e in file.resolution.edges if e.site in here and e.target in ids}
    if not 0 < len(props) < len(here) or len(renamed) != 1:
        return edit
    is_prop = renamed.pop()
    variable = re.sub(r"-(\w)", lambda found: found[1].upper(), edit.old)
    name, value = (edit.new, variable) if is_prop else (edit.old, edit.new)
    name_at = 0 if is_prop else len(name.encode()) + 2
    line = file.text.split("\n")[edit.line - 1].encode()
    before = line[: edit.column]
    if line.startswith(b"{%b}" % edit.old.encode(), edit.column - 1):
        edit = edit._replace(column=edit.column - 1, old=f"{{{edit.old}}}")
    elif not before.endswith(b":"):
        return edit
    elif not re.search(rb"(?<!v-)bind:\Z", before):
        return edit._replace(new=f'{name}="{value}"', name_at=name_at)
    return edit._replace(new=f"{name}={{{value}}}", name_at=name_at)
