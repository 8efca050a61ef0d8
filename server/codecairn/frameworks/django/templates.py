"""Django's generic views: what they give a template, and which one they render by default."""

import re

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.templates import ANYWHERE
from codecairn.frameworks.kit import rendering
from codecairn.languages.keys import KeyReader, Keys

_SUFFIXES = {
    "ListView": "list",
    "DetailView": "detail",
    "CreateView": "form",
    "UpdateView": "form",
    "DeleteView": "confirm_delete",
}
_GENERIC = re.compile(rf"\(.*\b({'|'.join(_SUFFIXES)})\b")


def generic_context(keys: Keys, view: int) -> dict[str, Expr]:
    """The names that follow from a class's `model`, `form_class` and `context_object_name`."""
    if not view:
        return {}
    options = _options(keys, view)
    given = {"view": keys.term(op.Self(view))}
    if form := options.get("form_class"):
        given["form"] = keys.term(op.Typed(form, ()))
    if model := options.get("model"):
        row = keys.term(op.Typed(model, ()))
        rows = keys.term(op.Library("list", (row,)))
        given |= {"object": row, "object_list": rows, "page_obj": rows}
        name = keys.body.terms[options.get("context_object_name", op.UNKNOWN)]
        if type(name) is op.String:
            given[name.text] = rows if "ListView" in keys.symbols[view].signature else row
    return given


def _options(keys: Keys, view: int) -> dict[str, Expr]:
    fields = zip(keys.symbols, keys.body.details, strict=True)
    return {s.name: d.value for s, d in fields if s.parent == view}


def _read_defaults(keys: Keys) -> None:
    for index, view in enumerate(keys.symbols[:]):
        if view.kind == "class" and (base := _GENERIC.search(view.signature)):
            options = _options(keys, index)
            model = keys.body.terms[options.get("model", op.UNKNOWN)]
            is_named = any("template_name" in name for name in options)
            if isinstance(model, op.Name | op.Attr) and not is_named:
                key = f"{ANYWHERE}{model.name.lower()}_{_SUFFIXES[base[1]]}.html"
                at = rendering.start_of(keys, view)
                given = generic_context(keys, index) | rendering.entries_around(keys, at)
                rendering.render(keys, at, key, given)


DEFAULTS = KeyReader(read=_read_defaults, languages=("python",), hints=tuple(_SUFFIXES))
