"""Background jobs in Python and Ruby: Celery, RQ, Dramatiq, Active Job, Sidekiq, mailers."""

import builtins
import sys

from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import CALLABLE_KINDS, CALLS, Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.jobs import JOB
from codecairn.frameworks.kit.framework import Framework
from codecairn.languages.keys import KeyReader, Keys, KeySpace
from codecairn.resolve.conventions import Convention
from codecairn.resolve.values import Class, Library, Named, Value, alternatives

_NAMED_TASK = KeySpace("task", "job", JOB)
#: The project's functions that make tasks, as a decorator of its own does.
_MAKERS = KeySpace("task maker", "job", JOB)
_MAKES_TASK = word_set("task shared_task periodic_task db_task actor job")
_TASK = "task"
#: A task's own methods. `_Tasks` tells whether the function is one.
_OF_TASK = word_set(
    "delay delay_on_commit apply_async apply_async_on_commit s si enqueue send send_with_options "
    "defer_async kiq"
)
#: Calls that are given the function, with its position.
_TAKES_TASK = {
    **dict.fromkeys(word_set("enqueue enqueue_call add_task async_task add_job"), 0),
    **dict.fromkeys(word_set("enqueue_at enqueue_in"), 1),
}
_PERFORMS = word_set("perform_later perform_now perform_async perform_in perform_at perform_bulk")


class _Tasks(Convention):
    def confirms(self, role: str, symbol: Symbol) -> bool:
        return role == _TASK and any(map(self._may_make_task, self.decorators(symbol)))

    def _may_make_task(self, decorator: Value) -> bool:
        """Any but the standard library's may, unless the project defines it and makes none."""
        for option in alternatives(decorator):
            if type(option) is Library:
                package = option.name.partition(".")[0]
                return package not in sys.stdlib_module_names and not hasattr(builtins, package)
            if type(option) is Class:
                return False
            if type(option) is Named and (own := option.symbols[0]).kind in CALLABLE_KINDS:
                makers = self.lookup.members(key_space(_MAKERS.name), own.name)
                return any(maker.file == own.file for maker in makers)
        return True


def _read_makers(keys: Keys) -> None:
    for call in keys.calls(*_MAKES_TASK):
        for outer in (node for node in call.ancestors() if node.kind == Kind.FUNCTION):
            if index := keys.symbol_of(outer):
                keys.alias(_MAKERS, outer.name, outer, index)


def _read_python(keys: Keys) -> None:
    _read_makers(keys)
    for call in keys.calls(*_OF_TASK):
        if (task := call.receiver) and task.dotted and task.kind != Kind.CALL:
            keys.imply(CALLS, keys.expr(task), JOB, task, role=_TASK)
    for call in keys.calls(*_TAKES_TASK):
        for task in call.arguments[_TAKES_TASK[call.name] :][:1]:
            if task.kind in (Kind.NAME, Kind.MEMBER):
                keys.imply(CALLS, keys.expr(task), JOB, task)
    for call in keys.calls("task", "shared_task"):
        if call.kind == Kind.DECORATOR and (name := call.keyword("name")):
            keys.alias(_NAMED_TASK, keys.text(name), name, keys.symbol_after(call))
    for call in keys.calls("send_task"):
        for name in call.arguments[:1]:
            keys.call(_NAMED_TASK, keys.text(name), name)
    for pair in keys.syntax.of_kind(Kind.PAIR):
        if pair.name == "task" and (name := pair.child("value")):
            keys.call(_NAMED_TASK, keys.text(name), name)  # an entry of a schedule


def _read_ruby(keys: Keys) -> None:
    for call in keys.syntax.of_kind(Kind.CALL):
        owner = _past_options(call.receiver)
        if owner is None or owner.kind == Kind.CALL or not owner.name[:1].isupper():
            continue
        is_mail = owner.name.endswith("Mailer") and call.name not in ("with", "new")
        if (call.name in _PERFORMS or is_mail) and (named := keys.expr(owner)):
            method = op.Attr(keys.term(op.Typed(named, ())), call.name if is_mail else "perform")
            keys.imply(CALLS, keys.term(method), JOB, call)


def _past_options(node: Node | None) -> Node | None:
    while node and node.kind == Kind.CALL and node.name in ("set", "with"):
        node = node.receiver
    return node


PYTHON = KeyReader(
    read=_read_python,
    languages=("python",),
    hints=(
        *(".delay", ".apply_async", ".s(", ".si(", ".enqueue"),
        *(".send(", ".send_with", ".defer_async", ".kiq("),
        *("task(", "actor(", "job(", '"task":', "'task':"),
    ),
)
TASKS = Framework(name="tasks", family="python", conventions=(_Tasks,))
RUBY = KeyReader(read=_read_ruby, languages=("ruby",), hints=(".perform_", "Mailer"))
