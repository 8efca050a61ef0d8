"""Blade: PHP, in which a variable that is never assigned is one that the template is given."""

import re
from dataclasses import replace

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import REFERS, Site
from codecairn.facts.templates import GIVEN, TEMPLATES, VIA
from codecairn.languages.packs.php.context import PhpWalker
from codecairn.languages.packs.php.handlers import PHP_HANDLERS
from codecairn.languages.packs.templates.scanning import closing
from codecairn.languages.texts import spaces

_PIECE = re.compile(
    rb"\{\{--.*?(?:--\}\}|\Z)|@verbatim\b.*?(?:@endverbatim|\Z)|@@\w*|@\{\{|@\{!!"
    rb"|\{\{(?P<echo>.*?)(?:\}\}|\Z)|\{!!(?P<raw>.*?)(?:!!\}|\Z)"
    rb"|@php\b(?![ \t]*\()(?P<block>.*?)(?:@endphp|\Z)|<\?(?:php|=)(?P<php>.*?)(?:\?>|\Z)"
    rb"|(?<!\w)@(?P<directive>\w+)[ \t]*\("
    rb"|<x-(?!slot\b)(?P<component>[\w.-]+)"
    rb"|\s:[\w.-]+=\"(?P<bound>[^\"{]*(?:\$|::)[^\"{]*)\"",
    re.DOTALL,
)
#: The function or statement that a directive is read as. It is never longer than the directive.
_READ_AS = {
    **dict.fromkeys(["include", "includeIf", "extends", "component", "each"], "view"),
    **dict.fromkeys(["includeWhen", "includeUnless"], "viewWhen"),
    "lang": "__",
    "choice": "__",
    "forelse": "foreach",
    "foreach": "foreach",
    "for": "for",
}
#: These belong to CSS, or take something other than expressions.
_NOT_CODE = word_set("media supports container import layer scope document")


def _on_variable_name(w: PhpWalker, node: Node) -> Expr:
    name = w.text(node)
    is_local = w.scopes.holder(name)
    value = w.scopes.lookup(name) if is_local else w.make.attr(w.make.term(GIVEN), name[1:])
    w.reads[node.start_byte] = value
    return value


def _on_component(w: PhpWalker, node: Node) -> None:
    """`code_only` puts the name of `<x-name` in backticks, a byte before where it is written."""
    name, (row, column) = w.text(node)[1:-1], node.start_point
    key = w.make.term(op.Key(TEMPLATES, "components/" + name.replace(".", "/"), VIA))
    w.sites.append(Site(REFERS, key, name, row + 1, column + 2, w.owner.index))


_OWN = {"variable_name": _on_variable_name, "shell_command_expression": _on_component}
HANDLERS = replace(PHP_HANDLERS, handlers={**PHP_HANDLERS.handlers, **_OWN})


def code_only(source: bytes) -> bytes:
    """Each piece of code is a statement, which a semicolon in place of its opening mark begins."""
    code, at, first = bytearray(spaces(source)), 0, -1
    while piece := _PIECE.search(source, at):
        at, part = piece.end(), piece.lastgroup
        if part is None:
            continue
        start, end = piece.span(part)
        if part == "component":
            code[piece.start() : end] = b";`%s`" % piece[part]
        elif part != "directive":
            code[start:end] = source[start:end]
            code[start - 1] = ord(";")
        elif (name := piece[part].decode()) not in _NOT_CODE:
            opening, at = at - 1, closing(source, at - 1)
            code[opening:at] = source[opening:at]
            word = _READ_AS.get(name, "")
            code[start - 1 : end] = f";{word}".rjust(end - start + 1).encode()
            if not word and source[at - 1 : at] == b")":
                code[opening], code[at - 1] = b"[]"
        else:
            continue
        first = piece.start() if first < 0 else first
    if first < 0:
        return bytes(code)
    # The opening tag takes the first two bytes that hold no code.
    room = re.search(rb"[ ;]{2}", code)
    if room and room.start() <= first + 1:
        code[room.start() : room.end()] = b"<?"
    return bytes(code) + b";"
