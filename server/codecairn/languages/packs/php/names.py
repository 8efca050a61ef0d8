"""PHP's names, and its types as declarations and PHPDoc comments write them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts.expressions import UNKNOWN, Expr
from codecairn.facts.symbols import REFERS
from codecairn.languages.rules import Rules
from codecairn.languages.walk.walker import Walker, parts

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


class Names(Walker):
    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self.namespace = ""
        #: What `use` declares, by kind and lower-case name.
        self.used: dict[tuple[str, str], str] = {}
        #: An instance of the class that the innermost one extends.
        self.base = UNKNOWN

    def named(self, written: str, kind: str = "class") -> Expr:
        """What a name means in the current namespace."""
        if kind == "class" and written.lower() in ("self", "static", "parent"):
            return self.class_of(self.base if written.lower() == "parent" else self.this())
        first, sign, rest = written.partition("\\")
        if not first:
            return self.module(f"{kind} {rest}")
        if used := self.used.get(("class" if sign else kind, first.lower())):
            return self.module(f"{kind} {used}{sign}{rest}")
        own = f"{self.namespace}\\{rest if first == 'namespace' else written}".lstrip("\\")
        falls_back = kind != "class" and not sign and self.namespace
        return self.module(f"{kind} {own} {written}" if falls_back else f"{kind} {own}")

    def class_named(self, node: Node) -> Expr:
        """A class, by its name or as an expression gives it."""
        if node.type not in ("name", "qualified_name", "relative_name", "relative_scope"):
            return self.visit(node)
        return self.site(REFERS, self.named(self.text(node)), last_name(node))

    def annotation(self, node: Node | None, documented: str = "") -> Expr:
        """A declared type. A comment's counts where it says more."""
        declared = UNKNOWN
        if node is not None:
            for part in (node, *parts(node)):
                if part.type == "named_type" and (inner := parts(part)):
                    self.class_named(inner[0])
            declared = self.written(self.text(node))
        says_more = not declared or re.search(r"[<\[(]|\$this|static|^[A-Z]$|^T[A-Z]", documented)
        return (self.written(documented) if says_more else UNKNOWN) or declared

    def written(self, text: str) -> Expr:
        text = text.strip().lstrip("?")
        if not text or len(text) > _LONGEST:
            return UNKNOWN
        if called := _CALLABLE.fullmatch(text):
            taken = [self.written(item.partition("$")[0]) for item in split(called[1], ",")]
            return self.function(taken, self.written(called[2] or ""))
        for sign, join in (("|", self.union), ("&", self.merged)):
            if len(options := list(split(text, sign))) > 1:
                return join([self.written(option) for option in options])
        if text.endswith("[]"):
            return self.library("array", self.written(text[:-2]))
        if text[0] == "(":
            return self.written(text[1:-1])
        name, _, inner = text.partition("<")
        return self._instance(name, [self.written(item) for item in split(inner[:-1], ",")])

    def _instance(self, name: str, arguments: list[Expr]) -> Expr:
        if name in ("$this", "self", "static"):
            return self.this()
        if name in ("null", "void", "never", "false"):
            return self.null()
        if name == "class-string":
            return self.class_of(arguments[0])
        if _SEQUENCES.fullmatch(name.lstrip("\\")) and (name.islower() or any(arguments)):
            return self.library("array", arguments[:2][-1])
        if name in _VAGUE or not _NAME.fullmatch(name):
            return UNKNOWN
        if name in _SCALARS or "-" in name:
            return self.library(name)
        if self.holder("<" + name):
            return self.lookup("<" + name)
        return self.typed(self.named(name), arguments if any(arguments) else ())

    def tags(self, node: Node) -> list[Tag]:
        """The tags of the PHPDoc comment just before a node."""
        if not self.source[max(0, node.start_byte - 80) : node.start_byte].rstrip().endswith(b"*/"):
            return []
        comment = node.prev_sibling
        return tags_in(self.text(comment)) if comment and comment.type == "comment" else []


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
