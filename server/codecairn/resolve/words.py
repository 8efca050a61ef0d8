"""What a keyword, or a name in a string, stands for."""

from codecairn.facts.edges import WRITE
from codecairn.facts.symbols import DECLARATION, KEYWORD, PARAMETER, REST_KEYWORDS, Site
from codecairn.resolve.conventions import Called, Convention, Meaning, Word
from codecairn.resolve.evaluator import Evaluator
from codecairn.resolve.resolver import Resolver
from codecairn.resolve.values import (
    AS_VALUE,
    Class,
    Instance,
    Named,
    Several,
    Value,
    class_of,
    concrete,
    each,
)

_Taker = tuple[str, list[Convention]]
_NO_FIELD = Meaning(None, WRITE)


class Words:
    """Serves one file."""

    def __init__(self, resolver: Resolver, evaluator: Evaluator) -> None:
        self._resolver = resolver
        self._evaluator = evaluator
        self._takers: dict[int, _Taker] = {}
        #: By call, the classes that it may construct.
        self._made: dict[int, Value] = {}
        self._fields: dict[tuple[Value, str], Value] = {}

    def meaning(self, site: Site) -> Meaning | None:
        name, conventions = self._takers.get(site.call or -site.owner) or self._taker(site)
        for convention in conventions:
            owner = self._evaluator.file.symbols[site.owner]
            meaning = convention.word(Word(site, name, Called(self._evaluator, site.call), owner))
            if meaning and meaning.target is not None:
                return meaning
        if site.kind != KEYWORD or not site.call or site.slot or site.before:
            return None
        if site.call not in self._made:
            self._made[site.call] = self._class_called(Called(self._evaluator, site.call), name)
        if (made := self._made[site.call]) is None:
            return _NO_FIELD
        if (made, site.name) not in self._fields:
            self._fields[made, site.name] = self._initialised(made, site.name)
        return Meaning(self._fields[made, site.name], WRITE)

    def _class_called(self, call: Called, name: str) -> Value:
        callee = self._resolver.read(call.callee)
        # A record's generated `copy` takes what its constructor does.
        if type(callee) is Named and callee.symbols[0].flags & DECLARATION and name == "copy":
            callee = class_of(call.receiver)
        return callee if type(callee) is Class or type(callee) is Several else None

    def _taker(self, site: Site) -> _Taker:
        """The name of what a word is given to, and the conventions that know that name."""
        conventions = self._resolver.conventions
        if site.call:
            name = Called(self._evaluator, site.call).name
            is_known = name in self._resolver.conventional_takers
            conventions = [c for c in conventions if name in c.takers] if is_known else []
        else:
            name = self._evaluator.file.symbols[site.owner].name
            conventions = [
                c for c in conventions if name in c.takers or name.endswith(c.taker_endings)
            ]
        self._takers[site.call or -site.owner] = name, conventions
        return name, conventions

    def _initialised(self, callee: Value, name: str) -> Value:
        """The field that a constructor's keyword fills, unless a written parameter takes it."""
        if type(callee) is Several:
            return each(callee, self._initialised, name)
        made = concrete(callee.instance) if type(callee) is Class else None
        if type(made) is not Instance:
            return None
        found = self._resolver.members.declared(made, name, AS_VALUE)
        if type(found) is not Named or found.symbols[0].kind != "field":
            # A property of the keyword's name often stands before a private field.
            others = (c.filled(made.type, name) for c in self._resolver.conventions)
            if (other := next(filter(None, others), None)) is not None:
                return other
        if type(found) is not Named or found.symbols[0].kind not in ("field", "property"):
            return None
        constructor = self._resolver.members.constructor(made)
        if constructor is None or found.symbols[0].flags & PARAMETER:
            return found
        parameters = self._resolver.lookup.parameters(constructor.symbols[0])
        is_open = any(p.flags & REST_KEYWORDS for p in parameters)
        return found if is_open and all(p.name != name for p in parameters) else None
