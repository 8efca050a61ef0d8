"""The environment variables that a file reads or sets, and their defaults."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.settings.environment import environment_uses
from codecairn.knowledge.redaction import WITHHELD
from codecairn.knowledge.scan.source import Source, runs_code
from codecairn.knowledge.values import Entry


def environment_entries(source: Source) -> Iterator[Entry]:
    seen = set()
    if not re.search(rb"(?i)env|config", source.syntax.source):
        return
    for node, _, name, default, is_write in environment_uses(source.syntax, partial(_text, source)):
        owner, user = source.owner(node), node.parent or node
        is_removal = user.text.startswith("delete")
        if is_removal or (owner.index, name) in seen:
            continue
        seen.add((owner.index, name))
        subject = owner.qualified if runs_code(owner) else source.file.symbols[0].name
        detail = f"Line {node.line}."
        if is_write:
            summary = f"{subject} sets the environment variable {name}"
            yield source.entry("behavior", summary, detail, 0.9, owner)
            continue
        summary = f"{subject} reads the environment variable {name}"
        if default := default or _fallback(node):
            shown = source.quote.code(default, 80, about=name)
            summary += ", with a default" if WITHHELD in shown else f", default `{shown}`"
        else:
            detail = f"`{source.quote.code(_expression_around(node), 140).rstrip(';')}`. {detail}"
            if node.kind == Kind.INDEX and node.children[0].name == "environ":
                detail = f"A missing one raises KeyError here. {detail}"
        yield source.entry("assumption", summary, detail, 0.9, owner)


def defaults_in(source: Source) -> dict[int, Node | None]:
    """By the offset at which a variable is named, the default of that read."""
    uses = environment_uses(source.syntax, partial(_text, source))
    return {
        start: use.default or _fallback(use.node)
        for use in uses
        for start in (use.at.start, (use.at.name_node or use.at).start)
    }


def _text(source: Source, key: Node) -> str:
    """A string, or the string that a constant of this file holds."""
    if key.kind == Kind.NAME:
        for symbol in source.file.symbols:
            if symbol.name == key.text and symbol.kind == "constant":
                definition = source.syntax.at(symbol.line, symbol.column).parent
                key = (definition and definition.child("value")) or key
    return key.text if key.kind == Kind.STRING else ""


def _fallback(read: Node) -> Node | None:
    """The default that is given after the variable has been read."""
    if (user := read.parent) is None:
        return None
    if user.kind == Kind.OPERATION and user.text in ("or", "||", "??", "?:"):
        # In a condition, `or` joins tests and supplies no default.
        is_test = _expression_around(read).role == "test"
        return user.children[-1] if user.children[0] is read and not is_test else None
    if user.name in ("unwrap_or", "orElse") and user.parent:
        return next(iter(user.parent.arguments), None)
    # `port := os.Getenv("PORT")`, then `if port == "" { port = "80" }`.
    for statement, branch in pairwise(user.parent.children if user.parent else ()):
        test, then = branch.child("test"), branch.child("then")
        if statement is user and test and then and test.written == f'{user.name} == ""':
            return next((s.child("value") for s in then.children if s.name == user.name), None)
    return None


def _expression_around(node: Node) -> Node:
    """The whole test, or simple statement, that holds a node."""
    for outer in node.ancestors():
        if node.role in ("", "test", "body", "then", "otherwise", "subject", "setup", "item"):
            break
        node = outer
    return node
