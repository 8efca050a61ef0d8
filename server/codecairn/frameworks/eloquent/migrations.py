"""The columns that Laravel's migrations add and drop, as symbols."""

from codecairn.base.inflection import class_name
from codecairn.base.words import word_set
from codecairn.facts.expressions import UNKNOWN
from codecairn.facts.symbols import REMOVAL
from codecairn.facts.syntax import Kind, Node
from codecairn.languages.keys import KeyReader, Keys, KeySpace

TABLES = KeySpace("laravel table", "table", "schema")
COLUMNS = KeySpace("laravel column", "field", "schema")
DROPPED = KeySpace("laravel dropped column", REMOVAL, "schema")

_NOT_COLUMNS = word_set(
    "index unique primary foreign fullText spatialIndex comment engine charset collation "
    "renameIndex morphs nullableMorphs uuidMorphs"
)
#: Calls that drop columns, with the arguments that name them.
_DROPS = {
    "dropColumn": slice(None),
    "dropColumns": slice(1, 2),
    "dropConstrainedForeignId": slice(1),
    "renameColumn": slice(1),
}


def _read(keys: Keys) -> None:
    for table in keys.calls("create", "table", "dropColumns"):
        is_undoing = any(outer.name == "down" for outer in table.ancestors())
        if is_undoing or len(table.arguments) != 2 or "Schema" not in table.written[:60]:
            continue
        name = table.arguments[0]
        place = len(keys.symbols)
        keys.define(TABLES, keys.text(name), name, end=table.end, is_repeated=True)
        for call in table.walk() if len(keys.symbols) > place else ():
            for dropped in _columns_dropped_by(call):
                keys.alias(DROPPED, keys.text(dropped), dropped, place)
            if column := _column_added_by(call):
                keys.member(COLUMNS, class_name(keys.text(name)), column, place, UNKNOWN)


def _columns_dropped_by(call: Node) -> list[Node]:
    """A column that is renamed is dropped under its old name."""
    given = (
        call.arguments[_DROPS[call.name]] if call.kind == Kind.CALL and call.name in _DROPS else []
    )
    return [
        name for item in given for name in (item.children if item.kind == Kind.LIST else [item])
    ]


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
