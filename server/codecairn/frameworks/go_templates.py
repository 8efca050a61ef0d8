"""The Go that renders templates, and that gives them functions."""

import re

from codecairn.facts import templates
from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit import rendering
from codecairn.frameworks.kit.rendering import literal
from codecairn.languages.keys import KeyReader, Keys

_RENDERS = re.compile(r"[rR]ender\w*|ExecuteTemplate|HTML")
_PARSES = ("ParseFiles", "ParseFS")


def _read_renderings(keys: Keys) -> None:
    for call in keys.syntax.of_kind(Kind.CALL):
        names = [argument for argument in call.arguments if literal(argument)]
        for named in names if call.name in _PARSES else ():
            keys.use(rendering.TEMPLATES, templates.ANYWHERE + named.text.lstrip("./"), named)
        if names and _RENDERS.fullmatch(call.name):
            given = rendering.entries_around(keys, call)
            if (data := call.arguments[-1]) is not names[0]:
                given[templates.WHOLE] = rendering.value_at(keys, data.start)
            rendering.render(keys, names[0], templates.ANYWHERE + names[0].text, given)


def _read_functions(keys: Keys) -> None:
    for table in keys.syntax.of_kind(Kind.MAP):
        if b"FuncMap{" in keys.source[max(0, table.start - 10) : table.start + 30]:
            for pair in table.all("item"):
                key, value = pair.child("key"), pair.child("value")
                if key and value and literal(key):
                    own = keys.expr(value) if value.kind in (Kind.NAME, Kind.MEMBER) else 0
                    if own:
                        keys.alias(rendering.FUNCTIONS, key.text, key, keys.owner(key), own)
                    else:
                        keys.define(rendering.FUNCTIONS, key.text, key, end=value.end)


RENDERINGS = KeyReader(
    read=_read_renderings, languages=("go",), hints=("ender", "ExecuteTemplate", ".HTML(", *_PARSES)
)
FUNCTIONS = KeyReader(read=_read_functions, languages=("go",), hints=("FuncMap{",))
