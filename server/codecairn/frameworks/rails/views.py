"""Rails' views: which one an action renders, and their partials, locals and helpers."""

import re
from collections.abc import Sequence

from codecairn.base.inflection import plural, singular
from codecairn.facts import expressions as op
from codecairn.facts import templates
from codecairn.facts.edges import via_named
from codecairn.facts.files import File
from codecairn.facts.symbols import MIXIN, STATIC, Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.kit import rendering
from codecairn.frameworks.kit.rendering import FUNCTIONS, literal
from codecairn.languages.keys import KeyReader, Keys, Span
from codecairn.resolve.by_name import UNIQUE_NAME, members_named, sole_member, types_named
from codecairn.resolve.templates.convention import Views
from codecairn.resolve.values import Instance, Named, Value, doubt

_HELPER = via_named("helper")
_RENDERERS = ("Controller", "Mailer")
_FOLDER = re.compile(
    r"(?:^|/)app/(?:views/(.+)/[^/]+|(?:controllers|mailers|models|helpers)/(.+?)"
    r"(?:_controller|_helper)?\.rb)$"
)
#: An action with one of these may do without its view.
_ANSWERS = re.compile(rb"\b(?:render|redirect_|respond_|send_(?:data|file)|head\b|template_name)")
_LOCAL = re.compile(rb":?(?P<name>\w+)(?:\s*=>|:(?!:))\s*")


class ActionView(Views):
    def nearby(self, file: File) -> Sequence[str]:
        return (_folder(file), "application")

    def given(self, template: File, name: str, want: int) -> Value:
        """An instance variable of the folder's controller, or a helper."""
        members, path = self.resolver.members, template.path
        own = _folder(template).rpartition("/")[2].replace("_", "")
        if name.startswith("@"):
            for owner in types_named(self.resolver, f"{own}controller", path):
                if owner.file.endswith(f"{_folder(template)}_controller.rb"):
                    return doubt(members.declared(Instance(owner), name, want), _HELPER)
            return None
        for module in (f"{own}helper", "applicationhelper"):
            for owner in types_named(self.resolver, module, path):
                if found := members.declared(Instance(owner), name, want):
                    return doubt(found, _HELPER)
        offered = {s.file for s in self.lookup.members(templates.FUNCTIONS, name)}
        named = members_named(self.resolver, name, path)
        helpers = [s for s in named if s.file in offered or self._is_helper(s)]
        owners = {self.lookup.parent(helper).qualified for helper in helpers}
        if len(owners) == 1:
            return doubt(Named((helpers[0],)), _HELPER)
        # Any module may have been added to the views, as a plugin's are.
        sole = sole_member(self.resolver, name, path) if name.count("_") > 1 else None
        is_mixed_in = sole is not None and self.lookup.parent(sole).flags & MIXIN
        return doubt(Named((sole,)), UNIQUE_NAME) if sole and is_mixed_in else None

    def _is_helper(self, member: Symbol) -> bool:
        owner = self.lookup.parent(member)
        is_mixed_in = member.kind == "method" and owner.flags & MIXIN and not member.flags & STATIC
        return bool(is_mixed_in) and owner.name.endswith(("Helper", "Helpers"))


def _folder(file: File) -> str:
    """Of the views that belong with a view, a controller, a mailer or a helper."""
    found = _FOLDER.search(file.path)
    return found[1] or found[2] if found else ""


def _read_actions(keys: Keys) -> None:
    for action in keys.symbols[:]:
        is_action = action.kind == "method" and action.name.isidentifier()
        if is_action and keys.symbols[action.parent].name.endswith(_RENDERERS):
            given = {templates.FIELDS: keys.term(op.Self(action.parent))}
            key = templates.NEARBY + action.name
            answers = _ANSWERS.search(keys.source, *rendering.span_of(keys, action))
            at = rendering.start_of(keys, action)
            rendering.render(keys, at, key, given, is_required=not answers)


def _read_calls(keys: Keys) -> None:
    for call in keys.calls("render", "render_to_string", "partial!", "array!"):
        if call.receiver is None or call.name.endswith("!"):
            _read_render(keys, call)
    for call in keys.calls("layout"):
        if call.arguments and (name := literal(call.arguments[0])):
            keys.use(rendering.TEMPLATES, f"layouts/{name}", call.arguments[0])
    for call in keys.calls("helper_method"):
        for method in filter(literal, call.arguments):
            keys.alias(FUNCTIONS, method.text, method, keys.owner(call))


def _read_render(keys: Keys, call: Node) -> None:
    owner = rendering.type_around(keys, call)
    is_action = keys.symbols[owner].name.endswith(_RENDERERS)
    given = {templates.FIELDS: keys.term(op.Self(owner) if owner else templates.GIVEN)}
    first = next(iter(call.arguments), None)
    partial = call.keyword("partial") or (None if is_action else first or call.keyword("layout"))
    if is_action and (layout := call.keyword("layout")) and literal(layout):
        keys.use(rendering.TEMPLATES, f"layouts/{layout.text}", layout)
    named = partial or call.keyword("template", "action") or first
    if named is None:
        return
    folder, _, name = literal(named).lstrip("/").rpartition("/")
    at: Node | Span = named
    if not name:
        # `render @orders` renders `orders/_order` for each.
        if named.kind != Kind.NAME or not (name := singular(named.text.lstrip("@"))):
            return
        folder, partial, at = plural(name), named, Span(call.start, call.start)
    if listed := call.keyword("locals"):
        given |= rendering.entries(keys, listed, _LOCAL)
    elif partial is first:
        given |= rendering.entries(keys, Span(named.end, call.end), _LOCAL)
    variable = literal(call.keyword("as")) or name
    if single := call.keyword("object"):
        given[variable] = rendering.value_at(keys, single.start)
    elif several := call.keyword("collection"):
        given[variable] = keys.term(op.Element(rendering.value_at(keys, several.start)))
    rendering.render(keys, at, f"{folder or '.'}/{'_' * bool(partial)}{name}", given)


ACTIONS = KeyReader(read=_read_actions, languages=("ruby",), hints=_RENDERERS)
CALLS = KeyReader(
    read=_read_calls, languages=("ruby",), hints=("render", "partial", "layout", "helper_method")
)
