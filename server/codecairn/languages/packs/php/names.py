"""PHP's names, and its types as declarations and PHPDoc comments write them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts import expressions as op
from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import REFERS
from codecairn.languages.packs.php.context import PhpWalker
from codecairn.languages.walk.walker import parts

_TAG = re.compile(r"@(?:psalm-|phpstan-)?([\w-]+)[ \t]+([^@\n]*)")
_NAME = re.compile(r"[\w\\-]+")
_CALLABLE = re.compile(r"\\?(?:callable|Closure)\((.*)\)(?::\s*(.*))?")
_SEQUENCES = re.compile(
    r"(?:non-empty-)?(?:array|list)|iterable|Traversable|(?:Array)?Iterator|IteratorAggregate"
    r"|Generator"
)
_SCALARS = frozenset(["int", "float", "string", "bool", "true", "integer", "boolean", "resource"])
_VAGUE = frozenset(["mixed", "object", "callable"])
_LONGEST = 400


class Tag(NamedTuple):
    tag: str
    type: str
    #: What follows the type.
    rest: str


def lookup_name(w: PhpWalker, written: str, kind: str = "class") -> Expr:
    """What a name means in the current namespace."""
    if kind == "class" and written.lower() in ("self", "static", "parent"):
        return w.make.class_of(w.base if written.lower() == "parent" else w.this())
    first, sign, rest = written.partition("\\")
    if not first:
        return w.make.module(f"{kind} {rest}")
    if used := w.used.get(("class" if sign else kind, first.lower())):
        return w.make.module(f"{kind} {used}{sign}{rest}")
    own = f"{w.namespace}\\{rest if first == 'namespace' else written}".lstrip("\\")
    falls_back = kind != "class" and not sign and w.namespace
    return w.make.module(f"{kind} {own} {written}" if falls_back else f"{kind} {own}")


def class_named(w: PhpWalker, node: Node) -> Expr:
    """A class, by its name or as an expression gives it."""
    if node.type not in ("name", "qualified_name", "relative_name", "relative_scope"):
        return w.visit(node)
    return w.site(REFERS, lookup_name(w, w.text(node)), last_name(node))


def read_annotation(w: PhpWalker, node: Node | None, documented: str = "") -> Expr:
    """A declared type, or the type in the PHPDoc comment if that is more exact."""
    declared = UNKNOWN
    if node is not None:
        for part in (node, *parts(node)):
            if part.type == "named_type" and (inner := parts(part)):
                class_named(w, inner[0])
        declared = parse_type(w, w.text(node))
    says_more = not declared or re.search(r"[<\[(]|\$this|static|^[A-Z]$|^T[A-Z]", documented)
    return (parse_type(w, documented) if says_more else UNKNOWN) or declared


def parse_type(w: PhpWalker, text: str) -> Expr:
    text = text.strip().lstrip("?")
    if not text or len(text) > _LONGEST:
        return UNKNOWN
    if called := _CALLABLE.fullmatch(text):
        taken = [parse_type(w, item.partition("$")[0]) for item in split(called[1], ",")]
        return w.make.function(taken, parse_type(w, called[2] or ""))
    for sign, join in (("|", w.make.union), ("&", w.make.merged)):
        if len(options := list(split(text, sign))) > 1:
            return join([parse_type(w, option) for option in options])
    if text.endswith("[]"):
        return w.make.library("array", parse_type(w, text[:-2]))
    if text[0] == "(":
        return parse_type(w, text[1:-1])
    name, _, inner = text.partition("<")
    return _named_instance(w, name, [parse_type(w, item) for item in split(inner[:-1], ",")])


def _named_instance(w: PhpWalker, name: str, arguments: list[Expr]) -> Expr:
    if name in ("$this", "self", "static"):
        return w.this()
    if name in ("null", "void", "never", "false"):
        return w.make.null()
    if name == "class-string":
        return w.make.class_of(arguments[0])
    if _SEQUENCES.fullmatch(name.lstrip("\\")) and (name.islower() or any(arguments)):
        return w.make.library("array", arguments[:2][-1])
    if name in _VAGUE or not _NAME.fullmatch(name):
        return UNKNOWN
    if name in _SCALARS or "-" in name:
        return w.make.library(name)
    if w.scopes.holder("<" + name):
        return w.scopes.lookup("<" + name)
    return w.make.typed(lookup_name(w, name), arguments if any(arguments) else ())


def tags_above(w: PhpWalker, node: Node) -> list[Tag]:
    """The tags of the PHPDoc comment just before a node."""
    if not w.source[max(0, node.start_byte - 80) : node.start_byte].rstrip().endswith(b"*/"):
        return []
    comment = node.prev_sibling
    return tags_in(w.text(comment)) if comment and comment.type == "comment" else []


def is_object(w: PhpWalker, value: Expr) -> bool:
    return isinstance(w.terms[value], (op.New, op.Typed))


def tags_in(comment: str) -> list[Tag]:
    found = []
    for tag, text in _TAG.findall(comment.removesuffix("*/")):
        written = next(split(re.sub(r"(?<=\)): +", ":", text[:_LONGEST]), " \t"))
        rest = re.sub(r"(?<=\)): +", ":", text)[len(written) :]
        found.append(Tag(tag, written, rest.strip()))
    return found


def type_in(tags: list[Tag], tag: str, variable: str = "") -> str:
    """The last tag counts, as those for static analysers follow the plain ones."""
    for found in reversed(tags):
        named = re.match(r"[&.]*(\$\w+)", found.rest)
        if found.tag == tag and (named[1] == variable if named and variable else tag != "param"):
            return found.type
    return ""


def split(text: str, signs: str) -> Iterator[str]:
    """The pieces between any of these signs outside brackets."""
    depth = start = 0
    for at, char in enumerate(text):
        depth += (char in "<({[") - (char in ">)}]")
        if char in signs and not depth:
            yield text[start:at]
            start = at + 1
    yield text[start:]


def last_name(node: Node) -> Node:
    return (parts(node) or [node])[-1]
