"""ERB and Rails' other views: Ruby, in which `self` is what the template is given."""

import re
from dataclasses import replace

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.templates import GIVEN
from codecairn.languages.packs.ruby.context import RubyWalker
from codecairn.languages.packs.ruby.handlers import RUBY_HANDLERS
from codecairn.languages.texts import spaces
from codecairn.languages.walk.walker import Setup

_TAG = re.compile(rb"<%%|<%(?:#|[=-]*(?P<code>))(?P<inside>.*?)(?:-?%>|\Z)", re.DOTALL)
#: A comment that the end of its tag ends, though in Ruby it would run to the end of the line.
_LAST_COMMENT = re.compile(rb"""(?:[^#"'/]|"[^"]*"|'[^']*'|/[^/]*/|/)*+(#(?!\{).*)""")


class _ViewWalker(RubyWalker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.itself = self.make.term(GIVEN)


def _on_identifier(w: RubyWalker, node: Node) -> Expr:
    value = w.reads[node.start_byte] = RUBY_HANDLERS.handlers["identifier"](w, node) or UNKNOWN
    return value


HANDLERS = replace(
    RUBY_HANDLERS,
    context=_ViewWalker,
    handlers={**RUBY_HANDLERS.handlers, "identifier": _on_identifier},
)


def code_only(source: bytes) -> bytes:
    code = bytearray(spaces(source))
    for tag in _TAG.finditer(source):
        if tag["code"] is None:
            continue
        start, end = tag.span("inside")
        last_line = max(start, source.rfind(b"\n", start, end) + 1)
        comment = _LAST_COMMENT.match(source, last_line, end)
        stop = comment.start(1) if comment else end
        code[start:stop] = source[start:stop]
        if end < tag.end():
            code[end] = ord(";")
    return bytes(code)
