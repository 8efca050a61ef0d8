"""The environment variables that a file reads or sets, and their defaults."""

import re
from collections.abc import Iterator
from itertools import pairwise

from codecairn.facts.syntax import Kind, Node
from codecairn.knowledge.redaction import WITHHELD
from codecairn.knowledge.scan.source import Source, runs_code
from codecairn.knowledge.values import Entry

_GLOBAL_TABLE = r"(?:process|import\.meta|Deno|Bun)\.env"
_READER = re.compile(
    r"(?:.*\W)?(?:[gG]etenv|LookupEnv|GetEnvironmentVariable|get_env|fetch_env|env::var(?:_os)?)"
    rf"|(?:os\.environ|ENV|\$_ENV|{_GLOBAL_TABLE}|(?P<imported>environ)|(?P<helper>env))"
    r"(?:\.(?:get|fetch|setdefault|str|int|bool|list))?"
)
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]{1,100}")


def environment_entries(source: Source) -> Iterator[Entry]:
    seen = set()
    for node, name, default in _uses(source):
        owner, user = source.owner(node), node.parent or node
        is_removal = user.text.startswith("delete")
        if is_removal or not _VARIABLE.fullmatch(name) or (owner.index, name) in seen:
            continue
        seen.add((owner.index, name))
        subject = owner.qualified if runs_code(owner) else source.file.symbols[0].name
        detail = f"Line {node.line}."
        if node.role == "target":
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


def _uses(source: Source) -> Iterator[tuple[Node, str, Node | None]]:
    """Each use, with the variable's name and any default that is given in the use itself."""
    if not re.search(rb"(?i)env", source.syntax.source):
        return
    for node in source.syntax.of_kind(Kind.CALL, Kind.INDEX, Kind.MEMBER, Kind.ASSIGNMENT):
        table = node.child("callee") or node.child("object") or node.child("value")
        if table is None or table.end - table.start > 60 or node.role == "callee":
            continue
        if node.kind in (Kind.CALL, Kind.INDEX):
            keys = node.all("key") + node.arguments
            if keys and _is_reader(source, table.written, name := _text(source, keys[0])):
                yield node, name, node.keyword("default") or next(iter(keys[1:]), None)
        elif re.fullmatch(_GLOBAL_TABLE, table.written):
            if node.kind == Kind.MEMBER:
                yield node, node.name, None
            # `const { PORT = 3000, HOST: host } = process.env`
            for item in (item for target in node.all("target") for item in target.all("item")):
                has_default = item.written[len(item.name) :].lstrip().startswith("=")
                yield item, item.name, item.child("value") if has_default else None


def _is_reader(source: Source, reader: str, name: str) -> bool:
    if (found := _READER.fullmatch(reader)) is None:
        return False
    if found["imported"]:
        # Otherwise it may be a WSGI request's.
        return re.search(rb"(?m)^from os import .*\benviron\b", source.syntax.source) is not None
    return not found["helper"] or name.isupper()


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
