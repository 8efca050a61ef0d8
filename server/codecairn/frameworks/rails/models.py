"""Active Record: columns, scopes in chains, and the symbols that name attributes and methods."""

import re

from codecairn.base.inflection import class_name, plural, singular, snake_case
from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts.edges import FRAMEWORK, READ, WRITE, via_named
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.records import RecordConvention, chain_of, type_of
from codecairn.frameworks.rails.fragments import IN_SQL, TAKE_SQL
from codecairn.frameworks.rails.schema import COLUMNS, TABLE_NAMES
from codecairn.resolve.by_name import types_named
from codecairn.resolve.conventions import Called, Meaning, Word
from codecairn.resolve.values import (
    AS_CALLEE,
    Class,
    Instance,
    Library,
    Named,
    Value,
    alternatives,
    concrete,
    doubt,
    unite,
)

_COLUMN, _SCOPE = via_named("column"), via_named("scope")
_QUERY, _SYMBOL = via_named("query"), via_named("symbol")

_GIVES_RELATION = word_set(
    "all where not or and order reorder reverse_order includes preload eager_load joins left_joins "
    "left_outer_joins limit offset distinct group having merge references unscope unscoped rewhere "
    "none readonly lock from page per with excluding"
)
_GIVES_ROW = word_set(
    "find find_by find_by! find_by_id first first! last take take! sole build create create! "
    "find_or_create_by find_or_create_by! find_or_initialize_by first_or_create first_or_initialize"
)
_FACTORIES = word_set("create build build_stubbed create_list build_list")
#: What Active Record generates for a column.
_GENERATED = re.compile(
    r"(?:saved_change_to_|will_save_change_to_|find_by_)?(\w+?)"
    r"(?:[=?!]|_changed\?|_previously_changed\?|_was|_change|_before_last_save|_in_database)?"
)

# Calls whose keys name attributes.
_FILTERS = word_set(
    "where not rewhere find_by find_by! exists? find_or_create_by find_or_create_by! "
    "find_or_initialize_by order reorder destroy_by delete_by"
)
_WRITERS = word_set(
    "new create create! build update update! update_all update_columns update_attributes "
    "assign_attributes build_stubbed create_list attributes_for"
)
# Calls whose symbols do: all that are given by position, or only the first.
_SELECTORS = word_set(
    "order reorder pluck pick select group sum minimum maximum average count validates "
    "validates_presence_of validates_length_of validates_uniqueness_of validates_format_of "
    "validates_inclusion_of validates_exclusion_of validates_numericality_of "
    "validates_confirmation_of validates_associated validates_each accepts_nested_attributes_for "
    "normalizes encrypts attr_readonly"
)
_READS_FIRST = word_set("read_attribute enum serialize store has_secure_token")
_WRITES_FIRST = word_set(
    "update_column update_attribute write_attribute increment increment! decrement decrement! "
    "toggle toggle! touch increment_counter decrement_counter"
)
_JOINS = word_set("includes preload eager_load joins left_joins left_outer_joins")
_PERMITS = word_set("permit expect")
_ASSOCIATIONS = word_set("belongs_to has_one has_many")
_CALLBACKS = frozenset(
    f"{time}_{event}"
    for time in ("before", "after", "around", "skip_before", "skip_after", "prepend_before")
    for event in word_set(
        "action validation save create update destroy commit create_commit update_commit "
        "destroy_commit save_commit initialize"
    )
) | {"validate", "rescue_from", "delegate"}
#: Options whose symbols name a member of the class around them.
_OWN_OPTIONS = word_set("if unless only except with to through scope uniqueness.scope")


class ActiveRecord(RecordConvention):
    """A relation is taken for an array of rows, as the pack takes `has_many` for one."""

    methods = _GIVES_RELATION | _GIVES_ROW | {"reload"}
    functions = _FACTORIES
    takers = frozenset().union(
        *(_FILTERS, _WRITERS, _SELECTORS, _READS_FIRST, _WRITES_FIRST),
        *(_JOINS, _PERMITS, _ASSOCIATIONS, _CALLBACKS, TAKE_SQL),
    )

    def member(self, value: Value, name: str, want: int) -> Value:
        if (model := self._model(value)) is None:
            return None
        if type(value) is Library:
            found = self.resolver.members.declared(Class(Instance(model)), name, want)
            if found is not None or not name.startswith("find_by_"):
                return doubt(found, _SCOPE)
        is_row = type(concrete(value)) is Instance
        if is_row == name.startswith("find_by_"):
            return None
        generated = _GENERATED.fullmatch(name)
        column = self._column(model, name) or (generated and self._column(model, generated[1]))
        return doubt(column, _COLUMN)

    def result(self, receiver: Value, method: str) -> Value:
        if method == "reload":
            return receiver if self._model(receiver) else None
        if type(concrete(receiver)) is Instance or (model := self._model(receiver)) is None:
            return None
        if self.resolver.members.declared(Class(Instance(model)), method, AS_CALLEE):
            return None
        row = Instance(model)
        return doubt(row if method in _GIVES_ROW else Library("Array", (row,)), FRAMEWORK)

    def returned(self, call: Called) -> Value:
        if (model := self._made_by_factory(call)) is None:
            return None
        row = Instance(model)
        return doubt(Library("Array", (row,)) if call.name.endswith("_list") else row, FRAMEWORK)

    def called(self, variable: str, asker: str) -> Value:
        # A name in the plural is a relation's or an array's.
        model = self._model_named(variable, asker) if singular(variable) == variable else None
        return Instance(model) if model else None

    def word(self, word: Word) -> Meaning | None:
        taker, name = word.taker, word.site.name
        if word.site.slot == IN_SQL:
            table = snake_case(word.site.before)
            model = (
                self._model_named(table, word.owner.file)
                if table
                else self._model(word.call.receiver)
            )
            access = WRITE if taker == "update_all" else READ
            return Meaning(doubt(self._column(model, name) if model else None, _QUERY), access)
        keys = [key for key in word.site.slot.split(".") if key and not key.isdigit()]
        if word.site.before or not word.site.call:
            return None
        if taker in _PERMITS:
            return Meaning(
                doubt(self._attribute(self._permitted(word, keys), name), _SYMBOL), WRITE
            )
        if word.owner.kind == "class" and keys and not word.is_key:
            is_own = ".".join(keys) in _OWN_OPTIONS or keys[-1] in ("if", "unless")
            is_own = is_own and (keys[0] != "with" or taker == "rescue_from")
            return Meaning(doubt(self._attribute(word.owner, name), _SYMBOL)) if is_own else None
        if not (access := _access(word, keys)):
            return None
        model = self._model(word.call.receiver)
        if model is None and word.owner.kind == "class" and taker.startswith("validates"):
            model = word.owner
        elif model is None and word.is_key:
            model = self._made_by_factory(word.call)
        for key in keys:
            model = model and (self._associated(model, key) or self._model_named(key, model.file))
        if model is None or (taker == "new" and self.resolver.members.constructor(Instance(model))):
            return None
        # A query reads the column, whatever method has its name.
        is_query = word.owner.kind != "class" and access == READ
        found = (is_query and self._column(model, name)) or self._attribute(model, name, access)
        return Meaning(doubt(found, _QUERY if is_query else _SYMBOL), access)

    def _made_by_factory(self, call: Called) -> Symbol | None:
        """The model of `create(:story)`."""
        if not call.text(0) or type(call.callee) is Named:
            return None
        is_factory = call.is_bare or any(
            type(v) is Library and "FactoryBot" in v.name for v in alternatives(call.receiver)
        )
        return self._model_named(call.text(0), call.evaluator.file.path) if is_factory else None

    def _attribute(self, model: Symbol | None, name: str, access: int = READ) -> Named | None:
        if model is None:
            return None
        setter = self.own_member(model, name + "=") if access == WRITE else None
        return setter or self.own_member(model, name) or self._column(model, name)

    def _associated(self, model: Symbol, name: str) -> Symbol | None:
        return self._model(self.resolver.calls.result(self.own_member(model, name)))

    def _permitted(self, word: Word, keys: list[str]) -> Symbol | None:
        """The model of `params.require(:story).permit(…)` or of `params.expect(story: […])`."""
        required = [call.text(0) for call in chain_of(word.call) if call.name == "require"]
        names = [*required[:1], *keys]
        model = self._model_named(names[0], word.owner.file) if names else None
        for name in names[1:]:
            model = model and self._associated(model, name.removesuffix("_attributes"))
        return model

    def _model_named(self, name: str, asker: str) -> Symbol | None:
        found = types_named(self.resolver, class_name(name), asker)
        models = {s.qualified: s for s in found if self._model(Instance(s))}
        return models.popitem()[1] if len(models) == 1 else None

    def _model(self, value: Value) -> Symbol | None:
        """The model that a value is, is a row of, or is a relation of."""
        options = (
            v.arguments[0] if type(v) is Library and v.name == "Array" and v.arguments else v
            for v in alternatives(value)
        )
        model = type_of(unite(options))
        return model if model and self._tables(model) is not None else None

    def _column(self, model: Symbol, name: str) -> Named | None:
        tables = self._tables(model) or ()
        for column in self.lookup.members(key_space(COLUMNS.name), name) if tables else ():
            if self.lookup.parent(column).name in tables:
                return Named((column,), Instance(model))
        return None

    def _tables(self, model: Symbol) -> tuple[str, ...] | None:
        """The names that a model's table may have. None if the class is no model."""
        return self.lookup.remember((model, "tables"), self._find_tables, model)

    def _find_tables(self, model: Symbol) -> tuple[str, ...] | None:
        if not {"ActiveRecord.Base", "ApplicationRecord"}.intersection(self.base_names(model)):
            return None
        tables: list[str] = []
        # A subclass shares its base's table.
        for ancestor in self.resolver.members.lineage(model):
            if type(ancestor) is Instance and ancestor.type.kind == "class":
                for named in self.lookup.members(key_space(TABLE_NAMES.name), ancestor.type.name):
                    return (self._text_of(named),)
                words = snake_case(ancestor.type.qualified)
                tables += (plural(words.replace(".", "_")), plural(words.rpartition(".")[2]))
        return tuple(tables)

    def _text_of(self, key: Symbol) -> str:
        term = self.lookup.body(self.lookup.tables.file_of(key)).terms[self.lookup.detail(key).type]
        return term.text if type(term) is op.String else ""


def _access(word: Word, keys: list[str]) -> int:
    """READ or WRITE if the word stands where its call takes an attribute, and otherwise 0."""
    taker, is_first = word.taker, word.site.slot == "0"
    if taker in _JOINS:
        return READ
    if word.is_key:
        return READ if taker in _FILTERS else WRITE if taker in _WRITERS and not keys else 0
    if taker in _WRITES_FIRST:
        return WRITE if is_first else 0
    return READ if (taker in _SELECTORS and not keys) or (taker in _READS_FIRST and is_first) else 0
