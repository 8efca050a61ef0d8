"""The fields that Spring Data's repositories name: in a method's name, and in its `@Query`."""

import re

from codecairn.facts import expressions as op
from codecairn.facts.edges import READ
from codecairn.facts.syntax import Kind
from codecairn.languages.keys import KeyReader, Keys, Span

_VIA = "query"
_FINDER = re.compile(r"(?:find|read|get|query|search|stream|count|exists|delete|remove)\w*?By")
_CONDITION = re.compile(
    r"(?:OrderBy|And|Or)?([A-Z]\w*?)"
    r"(?:(?:Is)?(?:Not)?(?:Equals|Between|(?:Less|Greater)Than(?:Equal)?|After|Before|Null|Like"
    r"|(?:Start|End)(?:ing|s)With|Contain(?:ing|s)|In|True|False|Empty)?"
    r"(?:(?:All)?Ignor(?:e|ing)Case)?)(?:(?=(?:And|Or)[A-Z]|OrderBy)|(?:Asc|Desc)(?![a-z])|$)"
)
_ALIAS = re.compile(rb"(?i:from|join|update)\s+([A-Z]\w*)\s+(?:(?i:as)\s+)?(\w+)")
_PATH = re.compile(rb"(?<![\w.:#])(\w+)((?:\.\w+)+)")


def _read(keys: Keys) -> None:
    queried = _read_queries(keys)
    for index, method in enumerate(keys.symbols):
        finder = _FINDER.match(method.name) if method.kind == "method" else None
        if finder is None or index in queried or not (entity := _entity(keys, method.parent)):
            continue
        start = keys.span_of(method).start
        for condition in _CONDITION.finditer(method.name, finder.end()):
            at = Span(start + condition.start(1), start + condition.end(1))
            _refer(keys, entity, [s[:1].lower() + s[1:] for s in condition[1].split("_")], at)


def _entity(keys: Keys, interface: int) -> op.Expr:
    """The `Owner` of `extends JpaRepository<Owner, Integer>`."""
    terms = keys.body.terms
    for base in (terms[expr] for expr in keys.body.details[interface].bases):
        if (
            type(base) is op.Typed
            and base.arguments
            and keys.symbols[interface].kind == "interface"
        ):
            named = terms[base.type]
            if isinstance(named, op.Name | op.Attr) and named.name.endswith("Repository"):
                return base.arguments[0]
    return op.UNKNOWN


def _read_queries(keys: Keys) -> set[int]:
    """Gives the indexes of the methods that have one."""
    queries = [call for call in keys.calls("Query") if call.kind == Kind.DECORATOR]
    for query in queries:
        aliases = {
            m[2]: m[1].decode() for m in _ALIAS.finditer(keys.source, query.start, query.end)
        }
        for path in _PATH.finditer(keys.source, query.start, query.end):
            if path[1] in aliases and not query.keyword("nativeQuery"):
                entity = keys.term(op.Typed(keys.term(op.Name(aliases[path[1]], 0)), ()))
                names, start = path[2].decode().split(".")[1:], path.start(2)
                for count, name in enumerate(names, 1):
                    _refer(keys, entity, names[:count], Span(start + 1, start + 1 + len(name)))
                    start += 1 + len(name)
    return set(map(keys.symbol_after, queries))


def _refer(keys: Keys, value: op.Expr, names: list[str], at: Span) -> None:
    for name in names:
        value = keys.term(op.Attr(value, name))
    keys.touch(value, READ, _VIA, at)


REPOSITORIES = KeyReader(read=_read, languages=("java",), needs="Repository<")
