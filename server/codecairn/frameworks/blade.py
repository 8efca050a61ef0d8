"""Laravel's views: the calls that render them, in PHP and in Blade."""

import re

from codecairn.facts import templates
from codecairn.frameworks.kit import rendering
from codecairn.frameworks.kit.rendering import literal
from codecairn.languages.keys import KeyReader, Keys

_COMPACT = re.compile(rb"compact\(([^()]*)\)")
_MAKERS = (b"View::make", b"view()->make")


def _read(keys: Keys) -> None:
    for call in keys.calls("view", "viewWhen", "markdown", "make"):
        if call.name == "make" and not keys.source.startswith(_MAKERS, call.start):
            continue
        is_second = call.name == "viewWhen" or keys.source.startswith(b"Route::", call.start)
        named = next(iter(call.arguments[is_second:]), None)
        if named is None or not literal(named):
            continue
        given = rendering.entries_around(keys, call) | rendering.entries(keys, call)
        if not keys.owner(call):
            given[templates.WHOLE] = keys.term(templates.GIVEN)
        for listed in _COMPACT.findall(keys.source, call.start, call.end):
            for name in re.findall(r"\w+", listed.decode(errors="replace")):
                given[name] = rendering.variable(keys, f"${name}", call)
        rendering.render(keys, named, named.text.replace(".", "/"), given)


RENDERINGS = KeyReader(
    read=_read, languages=("php",), hints=("view(", "view ", "viewWhen", "View::", "markdown(")
)
