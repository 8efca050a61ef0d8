"""The columns that pieces of SQL name, as in `where("score > ? AND users.karma > 0")`."""

import re

from codecairn.base.words import word_set
from codecairn.facts.symbols import CALLS
from codecairn.languages.keys import KeyReader, Keys, Span

#: The `slot` of such a word. Its `before` is its table's or its model's name, if that is written.
IN_SQL = "in sql"
TAKE_SQL = word_set(
    "where not order reorder group having select pluck joins update_all sum minimum maximum "
    "find_by exists?"
)

_STRING = re.compile(
    rb"""[( ]\s*(?:Arel\.sql\(\s*)?(?:"((?:#\{[^{}]*+\}|[^"\\]|\\.)*+)"|'([^'\\]*+)'"""
    rb"""|<<[~-]?(?P<end>[A-Z]+)[^\n]*\n(.{0,8000}?)\n\s*(?P=end)\b)""",
    re.DOTALL,
)
_TOKEN = re.compile(
    rb"""(?:(?:\#\{(?:(\w+)\.)?(?:quoted_)?table_name\}|(\w++))\.)?([a-z_]\w*+)(?![(.])"""
    rb"""|\#\{[^{}]*\}(?:\.\w+)?|'[^']*'|(?i:as) \w+|[:\\]?\w+"""
)
_OTHER_TABLES = re.compile(rb"(?i)\b(?:from|join)\b")


def _read(keys: Keys) -> None:
    for call in [s for s in keys.body.sites if s.kind == CALLS and s.name in TAKE_SQL]:
        if not (string := _STRING.match(keys.source, keys.span_of(call).end)):
            continue
        text = Span(*string.span(string.lastindex or 0))
        if re.fullmatch(rb"\w*", keys.source[text.start : text.end]):
            continue  # a plain name has a site already
        has_others = _OTHER_TABLES.search(keys.source, *text)
        for token in _TOKEN.finditer(keys.source, *text):
            table = (token[1] or token[2] or b"").decode()
            if token[3] and (table or not has_others):
                keys.word(call, Span(*token.span(3)), IN_SQL, table)


FRAGMENTS = KeyReader(read=_read, languages=("ruby",), scans=True)
