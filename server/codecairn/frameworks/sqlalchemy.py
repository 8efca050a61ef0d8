"""The rows that SQLAlchemy's and SQLModel's sessions and queries give."""

from codecairn.base.words import word_set
from codecairn.facts.edges import FRAMEWORK, READ, WRITE, via_named
from codecairn.facts.symbols import Symbol
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.records import RecordConvention, argument_value, chain_of, type_of
from codecairn.resolve.conventions import Called, Meaning, Word
from codecairn.resolve.values import Class, Instance, Library, Named, Value, doubt

_NAMED = via_named("field name")

#: A session's methods that take a model and a key.
_GETS = word_set("get get_one get_or_404")
#: The last call of a query, if it gives one row or several.
_GIVES_ROW = word_set(
    "first one one_or_none first_or_404 one_or_404 scalar scalar_one scalar_one_or_none"
)
_GIVES_ROWS = word_set("all scalars exec")
#: Calls that start a query for a model, and those that run one.
_STARTS = word_set("query select update insert delete")
_RUNS = word_set("exec execute scalar scalars")
#: Calls whose keywords name columns.
_KEYWORDS = {"filter_by": READ, "values": WRITE}
_BASES = ("sqlalchemy.", "sqlmodel.", "flask_sqlalchemy.")


class SqlAlchemy(RecordConvention):
    functions = _GETS | _GIVES_ROW | _GIVES_ROWS
    takers = frozenset(_KEYWORDS)

    def returned(self, call: Called) -> Value:
        if call.is_bare or type(call.callee) is Named:
            return None
        chain = chain_of(call)
        names = {step.name for step in chain}
        if call.name in _GETS and call.argument(1):
            model = _class_given(call)
        elif "execute" in names and not any(name.startswith("scalar") for name in names):
            return None  # its rows are tuples
        else:
            model = _queried(chain)
        if model is None or not self._is_model(model):
            return None
        row = Instance(model)
        return doubt(Library("list", (row,)) if call.name in _GIVES_ROWS else row, FRAMEWORK)

    def word(self, word: Word) -> Meaning | None:
        chain = chain_of(word.call)
        # After a join, a keyword is of the model that was joined.
        if not word.is_key or word.site.slot or any("join" in step.name for step in chain):
            return None
        found = None if word.site.before else self.own_member(_queried(chain), word.site.name)
        return Meaning(doubt(found, _NAMED), _KEYWORDS[word.taker])

    def _is_model(self, owner: Symbol) -> bool:
        is_derived = any(name.startswith(_BASES) for name in self.base_names(owner))
        return is_derived or self.own_member(owner, "__tablename__") is not None


def _class_given(call: Called) -> Symbol | None:
    given = argument_value(call, 0)
    return type_of(given) if type(given) is Class else None


def _queried(chain: list[Called]) -> Symbol | None:
    """The model of `session.query(User)`, `session.exec(select(User))` or `User.query`."""
    for step in chain:
        if step.name in _STARTS:
            return None if step.argument(1) else _class_given(step)
        if step.name in _RUNS and 0 < step.argument(0) < step.expr:
            return _queried(chain_of(Called(step.evaluator, step.argument(0))))
    return type_of(chain[-1].before("query")) if chain else None


SQLALCHEMY = Framework(name="sqlalchemy", family="python", conventions=(SqlAlchemy,))
