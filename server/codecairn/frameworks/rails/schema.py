"""The tables and columns of `db/schema.rb`, as symbols."""

from codecairn.base.inflection import class_name
from codecairn.facts import expressions as op
from codecairn.facts.syntax import Kind
from codecairn.languages.keys import KeyReader, Keys, KeySpace

TABLES = KeySpace("rails table", "table", "schema")
COLUMNS = KeySpace("rails column", "field", "schema")
#: By a model's name, the table that it names for itself.
TABLE_NAMES = KeySpace("rails table name", "table", "schema")

_NOT_COLUMNS = ("index", "check_constraint", "unique_constraint", "exclusion_constraint")


def _read(keys: Keys) -> None:
    for table in keys.calls("create_table"):
        name, block = next(iter(table.arguments), None), table.child("block")
        if name is None or name.kind != Kind.STRING or block is None:
            continue
        place = len(keys.symbols)
        keys.define(TABLES, name.text, name, end=table.end)
        if len(keys.symbols) == place:
            continue
        for call in block.walk():
            is_column = call.kind == Kind.CALL and call.receiver and call.name not in _NOT_COLUMNS
            if is_column and call.arguments and (column := call.arguments[0]).kind == Kind.STRING:
                # A column is asked for by its model's name, as in `Story.title`.
                value = keys.term(op.Library(call.name.title(), ()))
                keys.member(COLUMNS, class_name(name.text), column, place, value)


def _read_table_names(keys: Keys) -> None:
    for node in keys.syntax.of_kind(Kind.ASSIGNMENT):
        name, model = node.child("value"), keys.owner(node)
        if node.name == "table_name" and name and name.kind == Kind.STRING and model:
            value = keys.term(op.String(name.text))
            keys.alias(TABLE_NAMES, keys.symbols[model].name, name, model, value)


NAMED_TABLES = KeyReader(read=_read_table_names, languages=("ruby",), hints=("self.table_name =",))
SCHEMA = KeyReader(read=_read, languages=("ruby",), paths=r"(?:^|/)db/\w*schema\.rb$")
