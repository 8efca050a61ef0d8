"""Twig: the PHP that renders its templates, and that adds filters and functions."""

import re

from codecairn.facts import expressions as op
from codecairn.frameworks.kit import rendering
from codecairn.frameworks.kit.rendering import FILTERS, FUNCTIONS, literal
from codecairn.languages.keys import KeyReader, Keys, Span

_FILE_NAME = re.compile(rb"""(["'])(\w[\w./-]*\.twig)\1""")
_SPACES = {"TwigFilter": FILTERS, "TwigFunction": FUNCTIONS}
_METHOD = re.compile(r"""\[\s*([$\w\\]+)(?:::class)?\s*,\s*["'](\w+)["']|(\$this)->(\w+)\(\.\.\.""")


def _read_renderings(keys: Keys) -> None:
    for found in _FILE_NAME.finditer(keys.source):
        at = Span(*found.span(2))
        rendering.render(keys, at, found[2].decode(), rendering.entries_around(keys, at))


def _read_extensions(keys: Keys) -> None:
    for call in keys.calls(*_SPACES, *(f"As{name}" for name in _SPACES)):
        named = call.keyword("name") or next(iter(call.arguments), None)
        if named is None or not literal(named):
            continue
        value, space = op.UNKNOWN, _SPACES[call.name.removeprefix("As")]
        if len(call.arguments) > 1 and (method := _METHOD.match(call.arguments[1].written)):
            own = op.Self(rendering.type_around(keys, call))
            is_own = (method[1] or method[3]) in ("$this", "self", "static")
            start = call.arguments[1].start + method.start(1)
            owner = keys.term(own) if is_own else rendering.value_at(keys, start)
            value = keys.term(op.Attr(owner, method[2] or method[4]))
        keys.alias(space, named.text, named, keys.owner(call), value)


RENDERINGS = KeyReader(read=_read_renderings, languages=("php",), hints=('.twig"', ".twig'"))
EXTENSIONS = KeyReader(read=_read_extensions, languages=("php",), hints=tuple(_SPACES))
