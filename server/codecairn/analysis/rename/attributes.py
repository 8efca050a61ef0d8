"""A tag's shorthand, such as `{size}` or `:size`, names a prop and a variable at once."""

import re

from codecairn.analysis.rename.edits import Edit
from codecairn.analysis.rename.family import Family
from codecairn.analysis.roles import is_component
from codecairn.facts import expressions as op
from codecairn.index.graph import Graph
from codecairn.languages.word_forms import attribute_shorthand


def spelt_out(graph: Graph, family: Family, edit: Edit) -> Edit:
    """If the edit is of such a shorthand, one that keeps the half which is not renamed."""
    file = graph.files.get(edit.path)
    if file is None or not is_component(file):
        return edit
    data, size = file.text.encode(), len(edit.old.encode())
    start = sum(len(line) + 1 for line in data.split(b"\n")[: edit.line - 1]) + edit.column
    if (short := attribute_shorthand(file.language, data, start, start + size)) is None:
        return edit
    body, ids = file.body, family.ids
    here = (e for e in file.resolution.edges if (e.line, e.column) == edit[1:3] and e.site >= 0)
    as_prop = {
        type(body.terms[body.sites[e.site].expr]) is op.Implied for e in here if e.target in ids
    }
    if len(as_prop) > 1:
        return edit
    variable = re.sub(r"-(\w)", lambda found: found[1].upper(), edit.old)
    key, value = (edit.new, variable) if any(as_prop) else (edit.old, edit.new)
    head, _, tail = short.spelt_out.partition("VALUE")
    head = head.replace("KEY", key)
    return edit._replace(
        column=edit.column - short.margin,
        old=data[start - short.margin : start + size + short.margin].decode(),
        new=head + value + tail,
        name_at=0 if any(as_prop) else len(head.encode()),
    )
