"""`#define` and `#include`."""

import re

from tree_sitter import Node

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts import symbols as facts
from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.spaces import WILDCARD
from codecairn.facts.symbols import Parameter, Site, Symbol
from codecairn.languages.packs.c.context import CWalker
from codecairn.languages.packs.c.includes import INCLUDES, is_header
from codecairn.languages.packs.c.linkage import PRIVATES_OF
from codecairn.languages.packs.c.preprocessor import is_left_out
from codecairn.languages.packs.c.text import without_prose
from codecairn.languages.texts import short
from codecairn.languages.walk.walker import parts

#: A called name that is no member, and is not pasted together.
_CALLED = rb"(##\s*|\.|->|::)?\b([A-Za-z_]\w*)\s*\("
_KEYWORDS = word_set("if for while switch return sizeof typeof defined void int char __attribute__")


def condition_flags(w: CWalker, node: Node) -> int:
    """UNUSUAL in a branch of an `#if` that a default build most likely leaves out."""
    return facts.UNUSUAL if is_left_out(w.source, w.marks, node.start_byte) else 0


def on_preproc_include(w: CWalker, node: Node) -> None:
    if (path := node.child_by_field_name("path")) is None:
        return
    written, top = w.text(path), w.symbols[0]
    listed = w.define(
        "import",
        path,
        node,
        name=INCLUDES,
        flags=facts.HIDDEN | facts.PRIVATE,
        signature=written,
        parent=top,
    )
    w.detail(listed).type = w.site(facts.IMPORTS, w.make.module(written), path, written[1:-1])
    if not is_header(written[1:-1]):
        w.alias(WILDCARD, w.make.module(PRIVATES_OF + written), node, flags=facts.PRIVATE)


def on_preproc_def(w: CWalker, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("value")
    if name is None or name.is_missing:
        return
    listed = node.child_by_field_name("parameters")
    macro = w.define(
        "macro" if listed else "constant",
        name,
        node,
        # One with no body is a switch or a header's guard, which nobody looks for.
        flags=facts.PRIVATE | condition_flags(w, node) | (0 if body or listed else facts.HIDDEN),
        signature=short(w.header(node, body if listed else None)).rstrip(" \\"),
        doc=w.comment_above(node),
        parent=w.symbols[0],
    )
    names = [w.text(item) for item in parts(listed)]
    if listed is not None:
        taken = [Parameter(parameter) for parameter in names]
        if "..." in (written := w.text(listed)):
            is_named = re.search(r"\w\s*\.\.\.", written) is not None
            taken[len(taken) - is_named :] = [Parameter("...", UNKNOWN, facts.REST)]
        w.detail(macro).parameters = tuple(taken)
    if body is not None:
        _read_body(w, macro, body, names)


def _read_body(w: CWalker, macro: Symbol, body: Node, parameters: list[str]) -> None:
    text = w.source[body.start_byte : body.end_byte].rstrip()
    if b"(" not in text:
        if text.startswith(b'"'):
            w.detail(macro).value = w.make.string(text[1:-1].decode(errors="ignore"))
        elif macro.kind == "constant" and re.fullmatch(rb"[A-Za-z_]\w*", text):
            other = w.make.term(op.Name(text.decode(), 0))
            with w.owning(macro):
                w.site(facts.REFERS, other, body, text.decode())
            w.detail(macro).value = UNKNOWN if macro.flags & facts.UNUSUAL else other
        return
    (row, column), counted = body.start_point, 0
    for match in re.finditer(_CALLED, without_prose(text)):
        name, at = match[2].decode(), match.start(2)
        if match[1] or name in _KEYWORDS or name in parameters or name == macro.name:
            continue
        row, counted = row + text.count(b"\n", counted, at), at
        line_start = text.rfind(b"\n", 0, at)
        place = (row + 1, at - line_start - 1 if line_start >= 0 else column + at)
        call = w.call(w.make.term(op.Name(name, 0)), None, [UNKNOWN], ["*"])
        w.sites.append(Site(facts.CALLS, call, name, *place, macro.index))
