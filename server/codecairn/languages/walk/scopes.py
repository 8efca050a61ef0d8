"""Local variables, followed through blocks, closures and branches as the source is walked.

Names at the top level and in classes are symbols, which the resolver finds; they are not here.
"""

from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.languages.walk.terms import Terms

#: A variable: its scope and its name.
_Slot = tuple["Scope", str]


class Scope:
    __slots__ = ("declared", "hoisted", "is_function", "is_local", "names", "parent", "pending")

    def __init__(self, parent: "Scope | None", is_function: bool, is_local: bool) -> None:
        self.parent = parent
        #: False in a class or namespace, where only type parameters are bound.
        self.is_local = is_local
        self.is_function = is_function
        #: What each variable holds now.
        self.names: dict[str, Expr] = {}
        #: The declared types, which outlast assignments.
        self.declared: dict[str, Expr] = {}
        #: The definitions, which in some languages can be used above where they are written.
        self.hoisted: dict[str, Expr] = {}
        #: Placeholders for names that this scope may still bind. The key is the name, whether a
        #: closure uses it, and the context of the use.
        self.pending: dict[tuple[str, bool, int], Expr] = {}


class Scopes:
    """The open scopes. `HandlerTable` explains `hoists` and `late_binding`."""

    def __init__(self, make: Terms, hoists: bool, late_binding: bool) -> None:
        self.make = make
        self.hoists = hoists
        self.late_binding = late_binding
        self.current: Scope | None = None
        #: The symbol from which the resolver starts to look for a name that is not local.
        self.context = 0
        #: The variables of each scope that has been left.
        self.closed: list[dict[str, Expr]] = []
        #: Each binding so far, with the value that it replaced, so that a branch can be undone.
        self.journal: list[tuple[Scope, str, Expr | None]] = []

    def block(self, *, is_function: bool = False, is_local: bool = True) -> "_Block":
        """A scope for local names, to be used in a `with` statement. A lambda's is a function's."""
        return _Block(self, Scope(self.current, is_function, is_local))

    def close(self, scope: Scope) -> None:
        """Leave the innermost scope, settling the uses that waited for its bindings."""
        self.current = scope.parent
        self.closed.append(scope.names)
        for (name, in_closure, context), waiting in scope.pending.items():
            late = in_closure and self.late_binding
            value = (scope.names if late else scope.hoisted).get(name)
            if value is None:
                value = self._free(name, in_closure or scope.is_function, context)
            self.make.settle(waiting, value)

    def bind(self, name: str, value: Expr) -> None:
        """Make or replace a variable of the innermost scope."""
        if (scope := self.current) is not None:
            self.journal.append((scope, name, scope.names.get(name)))
            scope.names[name] = value

    def assign(self, name: str, value: Expr) -> bool:
        """Give an existing local a new value. False if there is no such local."""
        if (scope := self.holder(name)) is None:
            return False
        self.journal.append((scope, name, scope.names[name]))
        scope.names[name] = value
        return True

    def holder(self, name: str) -> Scope | None:
        scope = self.current
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope

    def lookup(self, name: str) -> Expr:
        """What a name means here. It leaves no site."""
        scope = self.current
        while scope is not None:
            value = scope.names.get(name)
            if value is not None:
                return value
            scope = scope.parent
        return self._free(name, False, self.context)

    def outer(self, name: str) -> Expr:
        """A name that no local variable can hide."""
        return self.make.term(op.Name(name, self.context))

    def fork(self) -> "Fork":
        return Fork(self)

    def _free(self, name: str, in_closure: bool, context: int) -> Expr:
        scope = self.current
        while scope is not None:
            if scope.is_local and (self.hoists or (in_closure and self.late_binding)):
                break
            in_closure = in_closure or scope.is_function
            scope = scope.parent
        if scope is None:
            return self.make.term(op.Name(name, context))
        waiting = scope.pending.get((name, in_closure, context))
        if waiting is None:
            waiting = scope.pending[name, in_closure, context] = self.make.placeholder()
        return waiting


class _Block:
    """This is a class because a `contextmanager` takes several times as long to enter."""

    __slots__ = ("_scope", "_scopes")

    def __init__(self, scopes: Scopes, scope: Scope) -> None:
        self._scopes = scopes
        self._scope = scope

    def __enter__(self) -> None:
        self._scopes.current = self._scope

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        if error is None:
            self._scopes.close(self._scope)


class Fork:
    """Alternative branches. Call `end` after walking each of them, and `join` after the last.

    In a `with` statement it is a single branch, which may be skipped.
    """

    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._mark = len(scopes.journal)
        self._narrowed: set[tuple[str, Expr]] = set()
        self._outcomes: list[dict[_Slot, Expr]] = []

    def __enter__(self) -> "Fork":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        self.end()
        self.join()

    def narrow(self, name: str, value: Expr) -> None:
        """Within this branch, a test has shown more about a local's type."""
        if value and self._scopes.assign(name, value):
            self._narrowed.add((name, value))

    def end(self, *, falls_through: bool = True) -> None:
        """Undo a branch's bindings. They count in `join` unless the branch jumps away."""
        journal = self._scopes.journal
        outcome: dict[_Slot, Expr] = {}
        while len(journal) > self._mark:
            scope, name, before = journal.pop()
            outcome.setdefault((scope, name), scope.names[name])
            if before is None:
                del scope.names[name]
            else:
                scope.names[name] = before
        if falls_through:
            self._outcomes.append(outcome)

    def join(self, *, exhaustive: bool = False) -> None:
        """Each variable now holds whatever any branch, or skipping them all, left in it."""
        if not any(self._outcomes):
            return
        outcomes = self._outcomes if exhaustive else [*self._outcomes, {}]
        for slot in dict.fromkeys(slot for outcome in outcomes for slot in outcome):
            scope, name = slot
            before = scope.names.get(name)
            values = [outcome.get(slot, before) for outcome in outcomes]
            if len(values) > 1:
                values = [before if (name, v) in self._narrowed else v for v in values]
            self._scopes.journal.append((scope, name, before))
            scope.names[name] = self._scopes.make.union(v for v in values if v is not None)
