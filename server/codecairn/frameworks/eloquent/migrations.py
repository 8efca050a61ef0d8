"""The columns that Laravel's migrations add, as symbols."""

from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.kit.inflection import class_name
from codecairn.languages.keys import KeyReader, Keys, KeySpace
from codecairn.languages.vocabulary import word_set

TABLES = KeySpace("laravel table", "table", "schema")
COLUMNS = KeySpace("laravel column", "field", "schema")

_NOT_COLUMNS = word_set(
    "index unique primary foreign fullText spatialIndex comment engine charset collation "
    "renameIndex morphs nullableMorphs uuidMorphs"
)


def _read(keys: Keys) -> None:
    for table in keys.calls("create", "table"):
        is_undoing = any(outer.name == "down" for outer in table.ancestors())
        if is_undoing or len(table.arguments) != 2 or "Schema" not in table.written[:60]:
            continue
        name, block = table.arguments
        place = len(keys.symbols)
        keys.define(TABLES, keys.text(name), name, end=table.end, is_repeated=True)
        for call in block.walk() if len(keys.symbols) > place else ():
            if column := _column_added_by(call):
                keys.member(COLUMNS, class_name(keys.text(name)), column, place, UNKNOWN)


def _column_added_by(call: Node) -> Node | None:
    if call.kind != Kind.CALL or not call.receiver or call.receiver.kind != Kind.NAME:
        return None
    if call.name in _NOT_COLUMNS or call.name.startswith("drop") or call.receiver.name[0] != "$":
        return None
    if any(outer.name == "change" for outer in call.ancestors()):
        return None
    names = call.arguments[call.name == "renameColumn" :]
    return names[0] if names and names[0].kind == Kind.STRING and not names[0].children else None


MIGRATIONS = KeyReader(read=_read, languages=("php",), paths=r"(?:^|/)[mM]igrations/")
