"""Razor: the views that actions return, and the partials, layouts and components of a view."""

import re
from collections.abc import Sequence

from codecairn.base.paths import stem_of
from codecairn.facts.edges import FRAMEWORK
from codecairn.facts.files import File
from codecairn.facts.templates import ANYWHERE, NEARBY
from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.kit.rendering import TEMPLATES
from codecairn.languages.keys import KeyReader, Keys, Span
from codecairn.resolve.by_name import types_named
from codecairn.resolve.templates.convention import Views
from codecairn.resolve.values import Instance, Value, doubt

_RETURNED = re.compile(rb'(?<![.\w])(?:Partial)?View\(\s*(?:(?:"|nameof\()(?P<name>[~\w./]+))?')
_IN_VIEW = re.compile(
    rb"@\*.*?(?:\*@|\Z)|<!--.*?(?:-->|\Z)|(?<![\w.])<(?P<component>[A-Z]\w+)[\s/>]"
    rb'|(?:<partial\s[^<>]*?name=|Partial(?:Async)?\(\s*|\bLayout\s*=\s*)"(?P<name>[~\w./]+)"',
    re.DOTALL,
)


class Razor(Views):
    def nearby(self, file: File) -> Sequence[str]:
        controllers = [s.name for s in file.symbols if s.name.endswith("Controller")]
        return [*(name.removesuffix("Controller") for name in controllers), "Shared"]

    def given(self, template: File, name: str, want: int) -> Value:
        """A member of the class behind it, or a type that a file of imports brings into scope."""
        resolver, path = self.resolver, template.path
        for part in types_named(resolver, stem_of(path), path):
            is_behind = part.file == f"{path}.cs"
            if is_behind and (found := resolver.members.declared(Instance(part), name, want)):
                return found
        types = [symbol for symbol in types_named(resolver, name, path) if symbol.name == name]
        return doubt(resolver.names.select(types, want, path), FRAMEWORK) if types else None


def _key(name: bytes) -> str:
    text = name.decode()
    return ANYWHERE + text.lstrip("~/") if text[0] in "~/" else NEARBY + text


def _read_actions(keys: Keys) -> None:
    for found in _RETURNED.finditer(keys.source):
        at = Span(*found.span("name")) if found["name"] else Span(found.end(), found.end())
        if (action := keys.symbols[keys.owner(at)]).kind == "method":
            keys.use(TEMPLATES, _key(found["name"] or action.name.encode()), at)


def _read_view(keys: Keys) -> None:
    for found in _IN_VIEW.finditer(keys.source):
        if part := found.lastgroup:
            component = f"{ANYWHERE}{found[part].decode()}.razor"
            key = component if part == "component" else _key(found[part])
            keys.use(TEMPLATES, key, Span(*found.span(part)))


RAZOR = Framework(name="razor", family="csharp", conventions=(Razor,))
ACTIONS = KeyReader(read=_read_actions, languages=("csharp",), hints=("View(",))
VIEWS = KeyReader(read=_read_view, languages=("razor",), hints=("<", "@"))
