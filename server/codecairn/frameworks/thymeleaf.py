"""The properties that Thymeleaf's expressions read.

A variable is taken for the class of its name, as Spring names a model's attribute by default.
"""

import re

from codecairn.facts import expressions as op
from codecairn.facts.edges import READ
from codecairn.facts.symbols import CALLS
from codecairn.languages.keys import KeyReader, Keys, Span

_VIA = "variable's name"
_EXPRESSION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|(?:th:(?:each="\s*(?P<item>\w+)[\w, ]*:\s*|(?P<object>object)="))?"""
    rb"(?P<sign>[$*])\{(?P<code>[^{}]*)\}",
    re.DOTALL,
)
_PATH = re.compile(rb"'[^']*'|[#@.]\w+|(?P<path>[a-zA-Z]\w*(?:\??\.\w+)*)")
_NAME = re.compile(rb"\w+")


def _read(keys: Keys) -> None:
    items: dict[str, op.Expr] = {}
    selected = op.UNKNOWN
    for found in (found for found in _EXPRESSION.finditer(keys.source) if found["sign"]):
        value = op.UNKNOWN
        for path in (p for p in _PATH.finditer(keys.source, *found.span("code")) if p["path"]):
            names = [Span(*name.span()) for name in _NAME.finditer(keys.source, *path.span())]
            value = selected
            if found["sign"] == b"$":
                variable = keys.source[slice(*names.pop(0))].decode()
                value = items.get(variable) or keys.term(op.TypeCalled(variable))
            for name in names if value else ():
                value = _property(keys, value, name)
        if found["object"]:
            selected = value
        elif item := (found["item"] or b"").decode():
            options = keys.term(op.Element(value)), keys.term(op.TypeCalled(item))
            items[item] = keys.term(op.First(options))


def _property(keys: Keys, owner: op.Expr, at: Span) -> op.Expr:
    """Links a name to its field and its getter, or to the method that it calls."""
    name = keys.source[at.start : at.end].decode()
    field = keys.term(op.Attr(owner, name))
    if keys.source[at.end : at.end + 1] == b"(":
        keys.imply(CALLS, field, _VIA, at, "java")
        return keys.term(op.Call(field, (), ()))
    keys.touch(field, READ, _VIA, at, "java")
    getters = [keys.term(op.Attr(owner, p + name[0].upper() + name[1:])) for p in ("get", "is")]
    for getter in getters:
        keys.imply(CALLS, getter, _VIA, at, "java")
    return keys.term(op.First((keys.term(op.Call(getters[0], (), ())), field)))


EXPRESSIONS = KeyReader(read=_read, languages=("html",), needs=" th:", scans=True)
