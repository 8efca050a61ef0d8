"""The fields of a Rails form, which name the attributes of its model."""

import re

from codecairn.base.inflection import singular
from codecairn.base.paths import folder_of, name_of
from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import REFERS
from codecairn.frameworks.kit import rendering
from codecairn.languages.keys import KeyReader, Keys, Span

_FORM_OR_FIELD = re.compile(
    rb"(?P<form>form_with|form_for|fields_for)\b(?s:.){0,400}?(?:do|\{)\s*\|(?P<opened>\w+)\|"
    rb"|\b(?P<builder>\w+)\.(?:\w+_field|\w*select|check_?box|\w*text_?area|radio_button|label|input)"
    rb"""[ (]+[:"'](?P<name>\w+)(?![\w\[])"""
)
#: Where a model is given: `model: story`, or the last of `[:admin, story]`.
_MODEL = re.compile(rb"(?:form_for[ (]+|\bmodel(?::|\s*=>)\s*)(?:\[(?:[^\],]*,\s*)*)?(?=[@:\w])")
_SYMBOL = re.compile(rb"(?:fields_for[ (]+)?:(\w+)")


def _read(keys: Keys) -> None:
    models: dict[bytes, Expr] = {}
    folder = name_of(folder_of(keys.path))
    for found in keys.scan(_FORM_OR_FIELD):
        if found["form"]:
            models[found["opened"]] = _model(keys, found)
            continue
        # A partial is handed its builder, and usually lies among the views of its model.
        if found["builder"] in (b"f", b"form") and found["builder"] not in models:
            models[found["builder"]] = _called(keys, folder)
        if model := models.get(found["builder"]):
            member = keys.term(op.Attr(model, found["name"].decode()))
            keys.imply(REFERS, member, "form", Span(*found.span("name")))


def _model(keys: Keys, form: re.Match[bytes]) -> Expr:
    given = _MODEL.search(keys.source, *form.span())
    if symbol := _SYMBOL.match(keys.source, given.end() if given else form.start()):
        return _called(keys, symbol[1].decode())
    return rendering.value_at(keys, given.end()) if given else UNKNOWN


def _called(keys: Keys, name: str) -> Expr:
    """A value of which only the name is known."""
    return keys.term(op.Attr(UNKNOWN, singular(name) or name))


FORMS = KeyReader(
    read=_read, languages=("erb",), hints=("f.", "form"), paths=r"(?:^|/)views/", scans=True
)
