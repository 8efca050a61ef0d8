"""The resolver's only way to other files: it answers, and records what was asked."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import Any, TypeVar

from codecairn.facts.expressions import Expr
from codecairn.facts.files import File
from codecairn.facts.flows import unpack_flows
from codecairn.facts.glimpses import Glimpse, glimpse_of
from codecairn.facts.symbols import Body, Detail, Parameter, Symbol
from codecairn.resolve import keys
from codecairn.resolve.givers import file_key, list_key
from codecairn.resolve.keys import key
from codecairn.resolve.spaces import inner_space, slot_name
from codecairn.resolve.tables import Tables

T = TypeVar("T")

#: Enough for the deepest question. Python 3.11 and later keep these frames off the C stack.
RECURSION_LIMIT = 20_000

_MAX_DEPTH = 60
#: How many times over one untyped value may be looked into in order to learn about another.
#: Three times over found 0.2% more edges in Django, for half as much resolving again.
_REACH = 1
_KEPT_BODIES = 1500
_KEPT_ANSWERS = 400_000
_FEW = 3
_USES, _PACKED = attrgetter("uses"), attrgetter("packed")


class TooDeep(Exception):
    """An answer rests on a longer chain of others than any sound program has."""


class _Answer:
    """A remembered result, with the keys and the other answers that it rests on."""

    __slots__ = (
        "circular",
        "depth",
        "height",
        "keys",
        "packed",
        "reach",
        "uses",
        "value",
        "wants_reach",
    )

    def __init__(self, depth: int, reach: int = _REACH) -> None:
        self.reach = reach
        self.wants_reach = False  # with more reach, it might have found more
        self.value: Any = None
        self.keys: list[int] = []
        self.packed = b""  # the keys, once it is finished
        self.uses: list[_Answer] = []
        self.depth = depth  # its place on the stack while it is being worked out, then -1
        self.height = 1
        self.circular = False

    def finish(self) -> None:
        """Every file that rests on it goes through its keys and uses, so they are made compact."""
        self.depth = -1
        if self.keys:
            self.packed = keys.pack_keys(set(self.keys))
            self.keys.clear()
        if len(self.uses) > _FEW:
            self.uses = list(set(self.uses))


class Lookup:
    """Lasts for one batch, during which the tables do not change.

    An answer that was cut short by a cycle depends on where the cycle was entered. It is kept only
    for the file being resolved, so that no file's edges depend on which files came before it.
    """

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._answers: dict[Hashable, _Answer] = {}
        #: The questions that a cycle has cut short since the file was begun.
        self.circular: list[Hashable] = []
        self._bodies: dict[str, Glimpse] = {}
        self._flows: dict[str, dict[str, list[Expr]]] = {}
        self._symbol_keys: dict[Symbol, int] = {}
        self._members: dict[tuple[str, str], tuple[int, Sequence[Symbol]]] = {}
        self._spaces: dict[Symbol, str] = {}
        self._givers: dict[tuple[str, str], list[str]] = {}
        self._passing = ""
        self._top = _Answer(0)

    def begin(self, file: File, body: Body) -> None:
        """Start on one file. Few files are read by another, so its body is not kept after that."""
        if self._bodies.setdefault(file.path, body) is body:
            self._passing = file.path

    def take_reads(self, earlier: bytes = b"") -> bytes:
        """End one file: every key that its resolution rested on, and the `earlier` ones."""
        self._bodies.pop(self._passing, None)
        self._passing = ""
        seen: set[_Answer] = set()
        level = {self._top}
        while level:
            seen |= level
            level = set().union(*map(_USES, level)) - seen
        found = {*self._top.keys, *keys.unpack_keys(b"".join([earlier, *map(_PACKED, seen)]))}
        for question in self.circular:
            self._answers.pop(question, None)
        self.circular.clear()
        if len(self._answers) > _KEPT_ANSWERS:
            self._forget_answers()
        if len(self._bodies) > _KEPT_BODIES:
            self._bodies.clear()
            self._flows.clear()
        self._top = _Answer(0)
        return keys.pack_keys(found)

    def forget(self) -> None:
        self._forget_answers()
        self._bodies.clear()
        self._flows.clear()
        self._top = _Answer(0)

    def remember(
        self, key: Hashable, compute: Callable[..., T], *arguments: object, reach: int = 0
    ) -> T | None:
        """Work something out once. A key that is used with some `reach` must include it."""
        asker = self._top
        answer = self._answers.get(key)
        if answer is None:
            answer = self._work_out(key, compute, arguments, reach)
        elif answer.depth >= 0:
            if answer is not asker:
                asker.circular = True
            return None
        else:
            asker.uses.append(answer)
            if asker.depth + answer.height > _MAX_DEPTH:
                raise TooDeep
        if answer.height >= asker.height:
            asker.height = answer.height + 1
        if answer.circular:
            asker.circular = True
        return answer.value  # type: ignore[no-any-return]

    def remember_flowing(
        self, key: Hashable, compute: Callable[..., T], *arguments: object
    ) -> T | None:
        """As `remember`, for what may depend on the types that flow in. Most answers do not."""
        value = self.remember(key, compute, *arguments)
        if self._answers[key].wants_reach and (reach := self.reach()):
            return self.remember((key, reach), compute, *arguments, reach=reach)
        return value

    def remember_apart(
        self, key: Hashable, compute: Callable[..., T], *arguments: object, cost: int
    ) -> T | None:
        """As `remember`, but as if nothing else were being worked out, so it is never circular.

        It has `cost` less reach than its asker. If it makes no use of that, it serves any reach.
        No answer of this reach or less may be in progress, unless that is one made apart too.
        """
        asker = self._top
        reach = asker.reach - cost
        answer = self._answers.get((key, "apart")) or self._answers.get((key, reach, "apart"))
        if answer is None:
            outer, self.circular = self.circular, []
            hidden = {question: self._answers.pop(question) for question in outer}
            answer = self._top = _Answer(0, reach)
            try:
                with suppress(TooDeep):
                    answer.value = compute(*arguments)
            finally:
                for question in self.circular:
                    del self._answers[question]
                self._answers.update(hidden)
                self._top, self.circular = asker, outer
            answer.finish()
            self._answers[(key, reach, "apart") if answer.wants_reach else (key, "apart")] = answer
        asker.wants_reach |= answer.wants_reach
        asker.uses.append(answer)
        return answer.value  # type: ignore[no-any-return]

    def reach(self) -> int:
        """How far the answer in hand may follow the types that flow in. At 0, not at all."""
        self._top.wants_reach = True
        return self._top.reach

    def givers(self, family: str, name: str, near: str) -> list[str]:
        """The files to read for what is given under a name, starting with `near`."""
        self._top.keys += (list_key(family, name), file_key(near, name))
        if (paths := self._givers.get((family, name))) is None:
            paths = self._givers[family, name] = self.tables.givers.chosen(family, name)
        if near in self.tables.files and self.given(near, name):
            return [near, *(path for path in paths if path != near)]
        return paths

    def given(self, path: str, name: str) -> Sequence[Expr]:
        self._top.keys.append(file_key(path, name))
        if path not in self._flows:
            self._flows[path] = unpack_flows(self.tables.files[path].flows)
        return self._flows[path].get(name, ())

    def members(self, space: str, name: str) -> Sequence[Symbol]:
        if (found := self._members.get((space, name))) is None:
            found = self._members[space, name] = key(space, name), self.tables.members(space, name)
        self._top.keys.append(found[0])
        return found[1]

    def inner_space(self, symbol: Symbol) -> str:
        """As `spaces.inner_space`, but made once."""
        if (space := self._spaces.get(symbol)) is None:
            space = self._spaces[symbol] = inner_space(symbol)
        return space

    def is_namespace(self, space: str) -> bool:
        self._top.keys.append(key(keys.NAMESPACES, space))
        return space in self.tables.namespaces

    def body(self, file: File) -> Glimpse:
        body = self._bodies.get(file.path)
        if body is None:
            body = self._bodies[file.path] = glimpse_of(file.packed.body)
        return body

    def detail(self, symbol: Symbol) -> Detail:
        """What a symbol declares. For its `value` call `inferred`, and likewise `parameters`."""
        if (own := self._symbol_keys.get(symbol)) is None:
            own = self._symbol_keys[symbol] = key(symbol.space, slot_name(symbol) + keys.DECLARED)
        self._top.keys.append(own)
        body = self._bodies.get(symbol.file) or self.body(self.tables.file_of(symbol))
        return body.details[symbol.index]

    def inferred(self, symbol: Symbol) -> int:
        self._top.keys.append(key(symbol.space, slot_name(symbol) + keys.INFERRED))
        return self.detail(symbol).value

    def shape(self, symbol: Symbol) -> int:
        self._top.keys.append(key(symbol.space, slot_name(symbol) + keys.PARAMETERS))
        return symbol.shape

    def parameters(self, symbol: Symbol) -> Sequence[Parameter]:
        self.shape(symbol)
        return self.detail(symbol).parameters or ()

    def signature(self, symbol: Symbol) -> str:
        self._top.keys.append(key(symbol.space, slot_name(symbol) + keys.WRITTEN))
        return symbol.signature

    def parent(self, symbol: Symbol) -> Symbol:
        return self.tables.file_of(symbol).symbols[symbol.parent]

    def exists(self, path: str) -> bool:
        self._top.keys.append(key(keys.PATHS, path))
        return path in self.tables.files or path in self.tables.manifests

    def has_folder(self, path: str) -> bool:
        self._top.keys.append(key(keys.PATHS, path))
        return path in self.tables.folders

    def files_named(self, name: str) -> Sequence[str]:
        self._top.keys.append(key(keys.FILE_NAMES, name))
        return self.tables.file_names.get(name, ())

    def folders_named(self, name: str) -> Sequence[str]:
        self._top.keys.append(key(keys.FOLDER_NAMES, name))
        return self.tables.folder_names.get(name, ())

    def manifest(self, path: str) -> str | None:
        self._top.keys.append(key(keys.PATHS, path))
        return self.tables.manifests.get(path)

    def manifests(self) -> Sequence[str]:
        self._top.keys.append(key(keys.MANIFESTS, ""))
        return sorted(self.tables.manifests)

    def _forget_answers(self) -> None:
        self._answers.clear()
        self._symbol_keys.clear()
        self._members.clear()
        self._spaces.clear()
        self._givers.clear()

    def _work_out(
        self,
        question: Hashable,
        compute: Callable[..., object],
        arguments: tuple[object, ...],
        reach: int,
    ) -> _Answer:
        asker = self._top
        if asker.depth >= _MAX_DEPTH:
            raise TooDeep
        answer = self._top = self._answers[question] = _Answer(asker.depth + 1, reach)
        asker.uses.append(answer)
        try:
            answer.value = compute(*arguments)
        except BaseException:
            del self._answers[question]
            raise
        finally:
            answer.finish()
            self._top = asker
        if answer.circular:
            self.circular.append(question)
        return answer
