"""Finds a name through scopes, imports and modules."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from codecairn.base.paths import shared_depth
from codecairn.facts import expressions as op
from codecairn.facts.edges import INFERRED
from codecairn.facts.files import File
from codecairn.facts.spaces import WILDCARD, inside, namespace, private_space
from codecairn.facts.symbols import (
    CALLABLE_KINDS,
    DECLARATION,
    TYPES_ONLY,
    UNEXPORTED,
    VALUE_KINDS,
    Symbol,
    is_type,
)
from codecairn.languages.platforms import is_flagged, usual_twins
from codecairn.languages.rules import Located
from codecairn.resolve.spaces import inner_space
from codecairn.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    AS_VALUE,
    Class,
    Instance,
    Library,
    Named,
    Space,
    Value,
    alternatives,
    doubt,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver


class Names:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookup = resolver.lookup
        self._rules = resolver.rules

    def lexical(self, file: File, context: int, name: str, want: int) -> Value:
        """A bare name, from the innermost enclosing class or namespace outwards."""
        fallback: Value = None
        scope = file.symbols[context]
        while scope.index:
            found = self._in_scope(file, scope, name, want, scope.index == context)
            if found is not None:
                if self._suits(found, want):
                    return found
                fallback = fallback or found
            scope = file.symbols[scope.parent]
        found = self._in_file(file, name, want)
        if want == AS_CALLEE and fallback is not None and type(found) is Library:
            # With no function of the name, a field is meant if its value can be called.
            is_callable = self._resolver.calls.stand_in(self._resolver.read(fallback)) is not None
            return fallback if is_callable else found
        return found if fallback is None or self._suits(found, want) else fallback

    def module(self, file: File, specifier: str) -> Value:
        located = self._rules.locate(self._lookup, file.path, specifier)
        if located is None:
            return self._resolver.library(specifier)
        return self._located(located)

    def _located(self, located: Located) -> Value:
        value: Value = Space(located.space)
        for name in located.names:
            value = self._resolver.members.attribute(self._resolver.read(value), name, AS_TYPE)
        return value if located.sure else doubt(value)

    def export(self, space: Space, name: str, want: int, asker: str = "") -> Value:
        """A member of a module, as seen from outside it."""
        if space.key[0] not in "nd" or not self._is_contested(space.key, name):
            asker = ""
        question = (space, name, want, asker)
        found = self._lookup.remember(question, self._export, *question)
        # A package that imports its own submodule asks this very question again.
        return found or self._submodule(space.key, name)

    def called(self, space: Space, want: int) -> Value:
        """What a module stands for when it is called or constructed."""
        member = self._rules.call_member
        return self.export(space, member, want) if member else None

    def select(self, symbols: Sequence[Symbol], want: int, asker: str = "") -> Value:
        """What the symbols of one name mean, for one use."""
        if self._rules.conditional:
            symbols = self.in_force(symbols, asker)
            if self._rules.guesses_build and self._rules.is_doubtful(symbols, asker):
                return doubt(self._nearest(prefer(symbols, want), asker))
        if len(symbols) == 1:
            symbol = symbols[0]
            return self._follow(symbol, want) if symbol.kind == "import" else Named((symbol,))
        aliases = [self._follow(s, want) for s in symbols if s.kind == "import"]
        known = [a for a in aliases if a is not None]
        defined = [s for s in symbols if s.kind != "import"]
        if not defined:
            return unite([a for a in known if self._suits(a, want)] or known)
        chosen = self._nearest(prefer(defined, want), asker)
        inner = [a for a in known if type(a) is not Library and self._suits(a, want)]
        if not self._suits(chosen, want):
            return unite(inner) or chosen
        return unite([*inner, chosen], INFERRED) if inner and inner != [chosen] else chosen

    def in_force(self, symbols: Sequence[Symbol], asker: str) -> Sequence[Symbol]:
        """Of one name's symbols, those that are compiled along with the asking file."""
        if self._rules.conditional_macros:
            return usual_twins(symbols, asker, self._is_left_out)
        return self._rules.in_force(self._lookup, symbols, asker)

    def _is_left_out(self, symbol: Symbol) -> bool:
        return is_flagged(symbol) or bool(
            self._lookup.remember((symbol, "left out"), self._is_in_failing_macro, symbol)
        )

    def _is_in_failing_macro(self, symbol: Symbol) -> bool:
        terms = self._lookup.body(self._lookup.tables.file_of(symbol)).terms
        # The other decorators are attributes, each of which is a call.
        macros = (
            e for e in self._lookup.detail(symbol).decorators if type(terms[e]) is not op.Call
        )
        found = (v for e in macros for v in alternatives(self._resolver.evaluate(symbol, e)))
        return any(type(v) is Named and all(map(is_flagged, v.symbols)) for v in found)

    def sees(self, path: str, function: Symbol) -> bool:
        """Whether a file has a function in scope, or the class that holds it."""
        file = self._lookup.tables.files.get(path)
        if file is None or function.file == path:
            return True
        holder = self._lookup.parent(function)
        symbol, want = (holder, AS_TYPE) if is_type(holder) else (function, AS_CALLEE)
        found = alternatives(self._in_file(file, symbol.name, want))
        return any(type(v) is Named and v.symbols[0].space == symbol.space for v in found)

    def _suits(self, found: Value, want: int) -> bool:
        if want == AS_VALUE or found is None:
            return found is not None
        if type(found) is Named:
            return self.suits(found.symbols[0], want)
        if type(found) is Space and want == AS_CALLEE and self._rules.separate_names:
            return False
        return any(
            type(v) is not Named or self.suits(v.symbols[0], want) for v in alternatives(found)
        )

    def suits(self, symbol: Symbol, want: int) -> bool:
        """Whether a search for a name should stop at this symbol."""
        if want == AS_TYPE:
            return symbol.kind not in CALLABLE_KINDS and not (
                self._rules.separate_names and symbol.kind in VALUE_KINDS
            )
        return not (want == AS_CALLEE and self._rules.separate_names and symbol.kind == "field")

    def _in_scope(self, file: File, scope: Symbol, name: str, want: int, innermost: bool) -> Value:
        if is_type(scope) or scope.kind == "extension":
            # What a type mixes in is not sought among its ancestors, which rest on the answer.
            if want == AS_TYPE and innermost and self._is_mixed_in(file, scope, name):
                return self._direct(inner_space(scope), name, want, file.path)
            if self._rules.implicit_members:
                members = self._resolver.members
                return members.declared(members.receiver(scope), name, want, file.path)
            if not innermost or scope.kind == "extension":
                return None
        elif scope.kind != "module":
            return None
        space = inner_space(scope)
        return self._direct(space, name, want, file.path) or self._wildcards([space], name, want)

    def _is_mixed_in(self, file: File, scope: Symbol, name: str) -> bool:
        """Whether a base that the type's own body adds, as Ruby's `include` does, starts so."""
        terms, waiting = self._lookup.body(file).terms, [*self._lookup.detail(scope).bases]
        while waiting:
            match terms[waiting.pop()]:
                case op.Typed(inner) | op.Attr(inner):
                    waiting.append(inner)
                case op.First(options):
                    waiting += options
                case op.Name(first, context) if (first, context) == (name, scope.index):
                    return True
        return False

    def _in_file(self, file: File, name: str, want: int) -> Value:
        path = file.path
        own = (private_space(path), file.symbols[0].space)
        fallback: Value = None
        for space in own:
            found = self._direct(space, name, want, path)
            if self._suits(found, want):
                return found
            fallback = fallback or found
        if (found := self._wildcards(own, name, want, path)) is not None:
            return found
        for space in self._rules.ambient(self._lookup, path, file.package):
            found = self._direct(space, name, want, path) or self._wildcards([space], name, want)
            if found is not None:
                return found
        located = self._rules.unimported(self._lookup, path, name) if want == AS_TYPE else None
        if located and (found := self._located(located)) is not None:
            return found
        if (found := self._direct(self._resolver.prelude, name, want)) is not None:
            return found
        for convention in self._resolver.conventions if fallback is None else ():
            if (found := convention.free_name(file, name, want)) is not None:
                return found
        return fallback or (Library(name) if self._rules.complete_scopes else None)

    def _direct(self, space: str, name: str, want: int, asker: str = "") -> Value:
        symbols = self._lookup.members(space, name)
        found = self.select(symbols, want, asker) if symbols else None
        may_be_space = self._rules.has_namespaces and not self._suits(found, want)
        if may_be_space and self._lookup.is_namespace(inside(space, name)):
            dotted = inside(space, name).partition(">")[2].replace(">", ".")
            return Space(inside(space, name), dotted if space[0] == "n" else "")
        return found

    def _export(self, space: Space, name: str, want: int, asker: str) -> Value:
        found = self._direct(space.key, name, want, asker)
        found = found or self._submodule(space.key, name)
        if found is None and self._rules.exports(name):
            found = self._wildcards([space.key], name, want)
        if found is None and (space.dotted or space.key == namespace(self._rules.family)):
            return self._resolver.library(f"{space.dotted}.{name}".lstrip("."))
        return found

    def _submodule(self, space: str, name: str) -> Value:
        found = self._rules.submodule(self._lookup, space, name)
        return None if found is None else Space(found)

    def _wildcards(self, spaces: Sequence[str], name: str, want: int, asker: str = "") -> Value:
        """Breadth first, so that modules which import each other wholesale end the search."""
        queue, seen = list(spaces), set(spaces)
        unexported: Value = None
        for space in queue:
            for wildcard in self._lookup.members(space, WILDCARD):
                for source in alternatives(self._follow(wildcard, AS_TYPE)):
                    found: Value = None
                    if type(source) is not Space:
                        found = self._static(source, name, want)
                        if wildcard.flags & TYPES_ONLY and type(found) is Named:
                            found = found if is_type(found.symbols[0]) else None
                    elif source.key not in seen and self._rules.exports(name):
                        seen.add(source.key)
                        queue.append(source.key)
                        found = self._direct(source.key, name, want, asker)
                        if self._suits(found, want) and self._is_unexported(source.key, name):
                            unexported, found = unexported or found, None
                            queue.pop()  # it still hides what its own module imports
                    if self._suits(found, want):
                        return found
        return unexported

    def _is_unexported(self, space: str, name: str) -> bool:
        symbols = self._lookup.members(space, name)
        return bool(symbols) and all(symbol.flags & UNEXPORTED for symbol in symbols)

    def _static(self, source: Value, name: str, want: int) -> Value:
        """A wildcard import of a type's members, or of an object's."""
        value = self._resolver.read(source)
        if type(value) is Class and self._rules.impls:
            variant = self._resolver.members.declared(value, name, want)
            return (
                variant if type(variant) is Named and variant.symbols[0].kind == "variant" else None
            )
        if type(value) in (Class, Instance):
            return self._resolver.members.declared(value, name, want)
        if type(value) is Library:
            return None
        return self._resolver.members.attribute(value, name, want)

    def _follow(self, alias: Symbol, want: int) -> Value:
        return self._lookup.remember((alias, want), self._target, alias, want)

    def _target(self, alias: Symbol, want: int) -> Value:
        evaluator = self._resolver.evaluator(self._lookup.tables.file_of(alias))
        return evaluator.find(self._lookup.detail(alias).type, want)

    def _is_contested(self, space: str, name: str) -> bool:
        symbols = self._lookup.members(space, name)
        return len(symbols) > 1 and symbols[0].file != symbols[-1].file

    def _nearest(self, symbols: list[Symbol], asker: str) -> Value:
        """Where files define one name more than once, as separate programs in a repository do."""
        bodies = [s for s in symbols if not s.flags & DECLARATION]
        if len({s.file for s in bodies}) < 2:
            return Named(tuple(symbols))
        rivals = bodies
        if self._rules.overloads and symbols[0].kind in CALLABLE_KINDS:
            shapes = Counter(map(self._lookup.shape, bodies))
            rivals = [s for s in bodies if shapes[s.shape] > 1]
        depths = [shared_depth(s.file, asker) for s in rivals]
        deepest = max(depths, default=0)
        best = [s.file for s, depth in zip(rivals, depths, strict=True) if depth == deepest]
        losers = {s.id for s in rivals if s.file != best[0]}
        chosen = Named(tuple(s for s in symbols if s.id not in losers))
        certain = len(set(best)) < 2 or is_type(symbols[0])
        return chosen if certain else doubt(chosen)


def prefer(symbols: Sequence[Symbol], want: int) -> list[Symbol]:
    """Of symbols that share a name, those of the one sort that best suits the use."""
    if len(symbols) == 1:
        return list(symbols)
    functions = [s for s in symbols if s.kind in CALLABLE_KINDS]
    functions = [s for s in functions if s.kind != "macro"] or functions
    values = [s for s in symbols if s.kind in VALUE_KINDS]
    types = sorted(
        filter(is_type, symbols), key=lambda s: (s.kind == "type", s.flags & DECLARATION)
    )
    if want == AS_TYPE:
        return types or values or list(symbols)
    if want == AS_CALLEE:
        return functions or values or types or list(symbols)
    return values or types or functions or list(symbols)
