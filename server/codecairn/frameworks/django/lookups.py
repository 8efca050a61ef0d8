"""The fields that Django names in keywords and strings: in queries, `Meta` and admin classes."""

import re

from codecairn.base.words import split_words, word_set
from codecairn.facts.edges import READ, WRITE, via_named
from codecairn.facts.roles import role_by_place
from codecairn.facts.symbols import Symbol
from codecairn.frameworks.django.models import ModelConvention
from codecairn.frameworks.kit.records import argument_value, chain_of
from codecairn.resolve.by_name import members_named
from codecairn.resolve.conventions import Called, Meaning, Word
from codecairn.resolve.values import (
    AS_VALUE,
    Class,
    Instance,
    Library,
    Named,
    Value,
    alternatives,
    doubt,
    unite,
)

_QUERY, _LIST = via_named("query"), via_named("field list")

# Calls whose keywords name fields.
_FILTERS = word_set(
    "filter exclude get aget get_or_create aget_or_create update_or_create aupdate_or_create "
    "get_object_or_404 aget_object_or_404 get_list_or_404 Q When"
)
_WRITERS = word_set("create acreate update aupdate")
# Calls whose strings do: all that are given by position, or only the first.
_SELECTORS = word_set(
    "order_by values values_list only defer distinct select_related prefetch_related latest "
    "earliest Coalesce Concat Greatest Least"
)
_FUNCTIONS = word_set(
    "F Count Sum Avg Min Max Lower Upper Length Cast Prefetch Trunc TruncDate TruncDay TruncWeek "
    "TruncMonth TruncYear ExtractYear ExtractMonth dates datetimes"
)
#: Calls that take a list of fields, and the slots in which they do.
_LISTING = {
    "save": ("update_fields",),
    "asave": ("update_fields",),
    "bulk_update": ("1", "fields"),
    "bulk_create": ("update_fields", "unique_fields"),
    "refresh_from_db": ("fields",),
    "Index": ("fields", "include"),
    "UniqueConstraint": ("fields", "include"),
    "UniqueTogetherValidator": ("fields",),
    "display": ("ordering",),
}
#: Class attributes that list fields, and those that map each field to something.
_LISTS = word_set(
    "fields exclude ordering unique_together index_together get_latest_by order_with_respect_to "
    "read_only_fields list_display list_display_links list_editable list_filter search_fields "
    "readonly_fields raw_id_fields autocomplete_fields filter_horizontal filter_vertical "
    "date_hierarchy list_select_related sortable_by fk_name filterset_fields ordering_fields "
    "lookup_field slug_field fieldsets add_fieldsets USERNAME_FIELD EMAIL_FIELD REQUIRED_FIELDS"
)
_MAPS = word_set(
    "widgets labels help_texts field_classes extra_kwargs prepopulated_fields radio_fields "
    "fields filterset_fields"
)
#: A serializer's or a filter's fields, which can say where their value comes from.
_SOURCED = word_set(
    "CharField IntegerField BooleanField DateField DateTimeField DecimalField FloatField "
    "EmailField URLField UUIDField ReadOnlyField PrimaryKeyRelatedField SlugRelatedField "
    "StringRelatedField CharFilter NumberFilter BooleanFilter DateFilter DateTimeFilter"
)
_NAMED_FOR_MODEL = re.compile(r"(\w+?)(?:Model)?(?:Admin|QuerySet|Queryset|Manager)")
_STEP = re.compile(r"__|\.")


class DjangoLookups(ModelConvention):
    takers = _FILTERS | _WRITERS | _SELECTORS | _FUNCTIONS | {*_LISTING} | _LISTS | _MAPS | _SOURCED
    taker_endings = ("_fields",)

    def word(self, word: Word) -> Meaning | None:
        if not word.site.call:
            return self._listed(word)
        if not (access := _access(word)) or role_by_place(word.owner.file) == "migrations":
            return None
        model = self._queried(word)
        if model is None and word.taker not in _SOURCED:
            model = self._guessed(word)
        return Meaning(doubt(self._follow(model, word), _QUERY), access)

    def _listed(self, word: Word) -> Meaning | None:
        """A name in a class's attribute means the model's field, or a member of the class."""
        slot = "fields" if word.taker.endswith("fieldsets") else ""
        is_list = word.taker in _LISTS or word.taker.endswith(self.taker_endings)
        if word.site.slot != slot or not (word.taker in _MAPS if word.is_key else is_list):
            return None
        holder = self.lookup.parent(word.owner)
        if (model := self._model_for(holder)) is None:
            return None
        holder = self.lookup.parent(holder) if holder.name == "Meta" else holder
        own = None if word.site.before else self.own_member(holder, word.site.name)
        found = [each for each in (own, self._follow(model, word)) if each is not None]
        return Meaning(unite(found, _LIST), READ)

    def _follow(self, model: Symbol | None, word: Word) -> Named | None:
        """Cross the relations that come before the word, as `owner` does in `owner__email`."""
        for step in _steps(word)[:-1]:
            field = model and self.field(model, step)
            if model and field is None:  # a reverse relation, by its default name
                model = self.model_named(step, model.file)
            else:
                model = self.related(field.symbols[0]) if field else None
        if model is None:
            return None
        # Only a query is limited to fields.
        takes_any = not word.site.call or word.taker in _SOURCED
        found = self.field(model, word.site.name)
        return found or (self.own_member(model, word.site.name) if takes_any else None)

    def _queried(self, word: Word) -> Symbol | None:
        call = word.call
        if word.taker == "display":
            admin = self.class_around(word.owner)
            return admin and self._model_for(admin)
        if word.taker[0].isupper():
            if not word.site.outer:
                owner = word.owner
                return self._model_for(self.lookup.parent(owner)) if owner.kind == "field" else None
            call = Called(call.evaluator, word.site.outer)
        if call.name.endswith("_404"):
            return self.model_of(argument_value(call, 0))
        if model := self.model_of(call.receiver):
            return model
        # A view's or a manager's own query set is of the model that its class is for.
        first = chain_of(call)[-1:]
        around = self.class_around(word.owner)
        is_own = first and first[0].name == "get_queryset"
        is_own = is_own or any(self.derives(call.receiver, n) for n in ("QuerySet", "Manager"))
        is_own = is_own and first and first[0].is_on_self
        return self._model_for(around) if around and is_own else None

    def _guessed(self, word: Word) -> Symbol | None:
        """The only model with a field of this name, if the name has several words."""
        name = _steps(word)[0]
        if len(split_words(name)) < 2 or word.taker in ("get", "create", "update"):
            return None
        if any(type(v) is Library and not v.opaque for v in alternatives(word.call.receiver)):
            return None
        members = members_named(self.resolver, name, word.owner.file)
        owners = [self.lookup.parent(s) for s in members if s.kind == "field"]
        models = [owner for owner in owners[:20] if self.derives(Instance(owner), "Model")]
        return models[0] if len(models) == 1 else None

    def _model_for(self, owner: Symbol) -> Symbol | None:
        """The model that a class is, or that it shows, edits or queries."""
        if owner.kind != "class":
            return None
        return self.lookup.remember((owner, "model for"), self._find_model_for, owner)

    def _find_model_for(self, owner: Symbol) -> Symbol | None:
        if self.derives(Instance(owner), "Model"):
            return owner
        own: Value = Class(Instance(owner))
        for holder in (own, self._attribute(own, "Meta")):
            for name in ("model", "queryset"):
                if model := self.model_of(self._attribute(holder, name)):
                    return model
        if owner.name == "Meta":
            return self._model_for(self.lookup.parent(owner))
        evaluator = self.resolver.evaluator(self.lookup.tables.file_of(owner))
        for mark in (Called(evaluator, expr) for expr in self.lookup.detail(owner).decorators):
            if mark.name == "register":
                return self.model_of(argument_value(mark, 0))
        named = _NAMED_FOR_MODEL.fullmatch(owner.name)
        return self.model_named(named[1], owner.file) if named else None

    def _attribute(self, value: Value, name: str) -> Value:
        return self.resolver.read(self.resolver.members.declared(value, name, AS_VALUE))


def _steps(word: Word) -> list[str]:
    return _STEP.split(word.site.before.lstrip("-+^=@$") + word.site.name)


def _access(word: Word) -> int:
    """READ or WRITE if the word stands where its call takes a field's name, and otherwise 0."""
    taker, slot = word.taker, word.site.slot
    if word.is_key:
        if slot in ("defaults", "create_defaults") and taker.endswith("_or_create"):
            return WRITE
        return 0 if slot else READ if taker in _FILTERS else WRITE if taker in _WRITERS else 0
    if slot in _LISTING.get(taker, ()):
        return WRITE if "update" in slot + taker else READ
    if taker in _SOURCED:
        return READ if slot in ("source", "field_name") else 0
    is_name = (taker in _SELECTORS and slot.isdigit()) or (taker in _FUNCTIONS and slot == "0")
    return READ if is_name else 0
