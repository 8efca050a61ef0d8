"""Works out a template's expressions, from what the code that renders it gives it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codecairn.facts import expressions as op
from codecairn.facts import templates
from codecairn.facts.edges import via_named
from codecairn.facts.expressions import Expr
from codecairn.facts.files import File
from codecairn.facts.roles import role_by_place
from codecairn.facts.spaces import private_space
from codecairn.facts.symbols import MIXIN
from codecairn.languages.registry import packs
from codecairn.resolve.evaluator import Evaluator
from codecairn.resolve.templates.convention import Views
from codecairn.resolve.templates.files import ROOT, notes, templates_named
from codecairn.resolve.templates.guesses import Receiver, guessed_member
from codecairn.resolve.values import (
    AS_TYPE,
    AS_VALUE,
    NULL,
    Instance,
    Library,
    Named,
    Value,
    alternatives,
    concrete,
    doubt,
    unite,
)

if TYPE_CHECKING:
    from codecairn.resolve.resolver import Resolver

CONTEXT = via_named("context")

#: How many templates a macro is sought in, each extending the next.
_LONGEST_LINEAGE = 10

#: The file that renders a template, and what it gives.
_Rendering = tuple[File, dict[str, Expr]]


class TemplateEvaluator(Evaluator):
    __slots__ = ()

    def value(self, expr: Expr) -> Value:
        term = self.terms[expr]
        if term == templates.GIVEN:
            return self.given(templates.WHOLE, AS_VALUE)
        if type(term) is op.Call and (variable := self._variable(term)) is not None:
            return variable
        return super().value(expr)

    def callee(self, term: op.Call | op.New) -> Value:
        if type(term) is op.Call and self._variable(term) is not None:
            return Library("variable")
        return super().callee(term)

    def find(self, expr: Expr, want: int) -> Value:
        slot, term = expr * 3 + want, self.terms[expr]
        if slot not in self._found and isinstance(term, op.Attr | op.Within | op.Name):
            self._found[slot] = self._find(expr, term, want)
        return super().find(expr, want)

    def given(self, name: str, want: int) -> Value:
        return self._resolver.lookup.remember(
            (self.file.path, name, want, "given"), _given, self._resolver, self.file, name, want
        )

    def _find(self, expr: Expr, term: op.Attr | op.Within | op.Name, want: int) -> Value:
        if isinstance(term, op.Name):
            found = super().find(expr, want)
            return found if _is_known(found) else self._by_convention(term.name, want) or found
        owner = self.terms[term.owner]
        if type(owner) is op.Module and owner.specifier.startswith(templates.IMPORTED):
            return self._imported(owner.specifier.removeprefix(templates.IMPORTED), term.name)
        if owner == templates.GIVEN:
            found = self.given(term.name, want) or self._by_convention(term.name, want)
            if found is None and isinstance(term, op.Within):
                return self.find(term.fallback, want)
            return found
        if want == AS_TYPE or isinstance(term, op.Within):
            return super().find(expr, want)
        capital = term.name[:1].upper() + term.name[1:]
        spellings = [*(g + capital for g in packs()[self.file.language].getters), term.name]
        value, members = self.value(term.owner), self._resolver.members
        for name in spellings:
            if _is_known(found := members.attribute(value, name, want, self.file.path)):
                return found
        if self._is_rendered():
            terms = self.file.declarations.terms
            read = {t.name for t in terms if type(t) is op.Attr and t.owner == term.owner}
            receiver = Receiver(value, list(self._names(term.owner)), read)
            for name in spellings:
                if guess := guessed_member(self._resolver, self.file, receiver, name):
                    return guess
        return found

    def _by_convention(self, name: str, want: int) -> Value:
        rules = (rule for rule in self._resolver.conventions if isinstance(rule, Views))
        return next(filter(None, (rule.given(self.file, name, want) for rule in rules)), None)

    def _variable(self, call: op.Call) -> Value:
        """In Ruby, a variable that a template is given looks like a call."""
        named = self.terms[call.callee]
        if call.arguments or type(named) is not op.Within:
            return None
        found = self.given(named.name, AS_VALUE)
        return None if any(type(item) is Named for item in alternatives(found)) else found

    def _imported(self, key: str, name: str) -> Value:
        """A macro or a block of another template, or of one that that extends."""
        lookup, file = self._resolver.lookup, self.file
        for _ in range(_LONGEST_LINEAGE):
            tops = templates_named(self._resolver, file, key) if key else file.symbols[:1]
            if not tops:
                break
            file = lookup.tables.file_of(tops[0])
            members = lookup.members(private_space(file.path), name)
            if found := [member for member in members if member.kind != "element"]:
                named = Named((found[0],))
                return doubt(named, via_named(templates.VIA)) if key else named
            if not (key := next(iter(notes(lookup, file, templates.EXTENDS)), "")):
                break
        return Library(name)

    def _is_rendered(self) -> bool:
        """Whether the project's code renders it, and not a browser or a site generator."""
        path = self.file.path
        if ROOT.search(path) and role_by_place(path) not in ("docs", "assets", "vendored"):
            return True
        return bool(_renderings(self._resolver, self.file))

    def _names(self, expr: Expr, suffix: str = "") -> Iterator[str]:
        """What a value is called. An item of `orders` is called `orders[]`."""
        match self.terms[expr]:
            case op.Attr(_, name) | op.Within(_, name) | op.Name(name):
                yield name + suffix
            case op.Call(callee):
                yield from self._names(callee, suffix)
            case op.Element(inner) | op.Index(inner) if not suffix:
                yield from self._names(inner, "[]")
            case op.First(options):
                yield from self._names(options[-1], suffix)
            case op.Library(_, (item,)) if suffix:
                yield from self._names(item)


def _given(resolver: "Resolver", template: File, name: str, want: int) -> Value:
    values = []
    for file, given in _renderings(resolver, template):
        evaluator = resolver.evaluator(file)
        holder = given.get(templates.WHOLE)
        holder = given.get(templates.FIELDS) if name.startswith(templates.FIELDS) else holder
        if holder and name not in given:
            if evaluator.terms[holder] != templates.GIVEN:
                for item in alternatives(evaluator.value(holder)):
                    values.append(_member(resolver, item, name, want))
            elif isinstance(evaluator, TemplateEvaluator):
                values.append(evaluator.given(name, want))
        elif name in given:
            values.append(evaluator.value(given[name]) or Library(name, opaque=True))
    known = [item for value in values for item in alternatives(value) if _is_known(item)]
    if known:
        return unite(known, CONTEXT)
    return Library(name, opaque=True) if any(values) else None


def _member(resolver: "Resolver", holder: Value, name: str, want: int) -> Value:
    """A class's own instance variable comes before one that a module of helpers sets too."""
    members = resolver.members
    for ancestor in members.ancestors(holder) if name.startswith(templates.FIELDS) else ():
        is_class = type(ancestor) is Instance and not ancestor.type.flags & MIXIN
        if is_class and members.own(ancestor, name):
            return members.declared(ancestor, name, want)
    return members.declared(holder, name, want)


def _renderings(resolver: "Resolver", template: File) -> list[_Rendering]:
    question = (template.path, "renderings")
    return resolver.lookup.remember(question, _find_renderings, resolver, template) or []


def _find_renderings(resolver: "Resolver", template: File) -> list[_Rendering]:
    lookup, found = resolver.lookup, []
    names = [template.path, *notes(lookup, template, templates.DEFINES)]
    for slot in dict.fromkeys(map(templates.slot_of, names)):
        for rendering in lookup.members(templates.RENDERINGS, slot):
            file = lookup.tables.file_of(rendering)
            terms = lookup.body(file).terms
            record = terms[lookup.detail(rendering).type]
            if packs()[file.language].rules is resolver.rules and type(record) is op.Record:
                given = dict(zip(record.names, record.values, strict=True))
                key = terms[given.pop(templates.KEY)]
                tops = templates_named(resolver, file, key.text) if type(key) is op.String else ()
                if any(top.file == template.path for top in tops):
                    found.append((file, given))
    return [(file, given) for file, given in found if template.is_test or not file.is_test]


def _is_known(value: Value) -> bool:
    """Whether it is more than a library's value whose parts are unknown."""
    items = map(concrete, alternatives(value))
    return any(
        bool(item.arguments) if type(item) is Library else item not in (None, NULL)
        for item in items
    )
