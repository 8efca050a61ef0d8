"""The columns of SQL's `CREATE TABLE`, as fields."""

import re
from collections.abc import Iterator

from codecairn.base.inflection import class_name
from codecairn.facts.expressions import UNKNOWN
from codecairn.frameworks.rails.schema import COLUMNS as RAILS_COLUMNS
from codecairn.languages.keys import KeyReader, Keys, KeySpace, Span

_COLUMNS = KeySpace("sql column", "field", "schema")
_OPENING = re.compile(rb"""["`\]]?\s*\(""")
_TOKEN = re.compile(rb"""--[^\n]*|/\*.*?(?:\*/|\Z)|'[^']*'|["`\[]?(\w+)|[(),;]""", re.DOTALL)
_CONSTRAINT = re.compile(
    rb"(?i)(?:constraint|primary|foreign|unique|check|exclude|like|fulltext|spatial)\b"
    rb"|(?:index|key)\b\s*(?!(?:var)?char\b)\S*\s*\("
)


def _read(keys: Keys) -> None:
    # Rails' models take their attributes from this file where there is no `schema.rb`.
    is_rails = keys.path.endswith("structure.sql")
    for index, table in enumerate(keys.symbols[:]):
        if table.kind == "table":
            owner = class_name(table.name) if is_rails else table.name
            for name in _columns(keys.source, keys.span_of(table).end):
                keys.member(RAILS_COLUMNS if is_rails else _COLUMNS, owner, name, index, UNKNOWN)


def _columns(source: bytes, start: int) -> Iterator[Span]:
    opening, depth, is_first = _OPENING.match(source, start), 1, True
    for token in _TOKEN.finditer(source, opening.end()) if opening else ():
        depth += (token[0] == b"(") - (token[0] == b")")
        if depth == 0 or token[0] == b";":
            return
        if token[1] and is_first and not _CONSTRAINT.match(source, token.start()):
            yield Span(*token.span(1))
        is_first = (token[0] == b"," and depth == 1) or (is_first and not token[1])


SCHEMA = KeyReader(read=_read, languages=("sql",), paths=r"\.sql$", scans=True)
