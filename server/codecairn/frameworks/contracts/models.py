"""The types that hold an application's data: stored records, and the shapes that it exchanges."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from codecairn.base.inflection import class_name
from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts.expressions import Expr
from codecairn.facts.symbols import CALLS, STATIC, Site, Symbol, is_type
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.contracts.definitions import class_calls, definition_of
from codecairn.frameworks.kit.sources import Source, Sources

ModelKind = Literal["record", "shape"]

_RECORD_BASE = re.compile(
    r"django\.(?:db\.models|contrib\.auth\.\w+)\b.*(?:Model|User)$|ActiveRecord\W+Base$"
    r"|Eloquent\W+(?:Model|Relations\W+Pivot)$|Foundation\W+Auth\W+User$|(?:sequelize|peewee)\W+Model$"
    r"|sqlalchemy.*(?:DeclarativeBase|declarative_base\W*|\.Model)$"
)
_SHAPE_BASE = re.compile(
    r"(?:pydantic|sqlmodel)\b.*(?:BaseModel|SQLModel)$|rest_framework.*Serializer$"
    r"|(?:django\.forms|wtforms|flask_wtf).*Form$|(?:marshmallow|ninja).*Schema$"
)
_RECORD_MARKS = word_set("Entity Table Document Embeddable")
_FIELD_MARKS = re.compile(r"Is[A-Z]\w+|Not(?:Null|Blank|Empty)|Required|JsonProperty|ApiProperty")
_TAG = re.compile(r'(\w+):"([^"]*)"')
_RECORD_TAGS = word_set("gorm db bson bun xorm")
_TAG_RULE = re.compile(
    r"required|email|url|uuid|primaryKey|primary_key|unique(?:Index|_index)?|not null|autoIncrement"
    r"|(?:min|max|len|gte?|lte?)=\d{1,9}|size:\d{1,6}|type:varchar\(\d{1,6}\)"
)
_RELATING_CALLS = word_set(
    "belongs_to has_many has_one has_and_belongs_to_many belongsTo hasMany hasOne belongsToMany "
    "hasManyThrough hasOneThrough morphTo morphOne morphMany morphToMany morphedByMany"
)
_NOT_FIELDS = word_set("Meta model_config objects serialVersionUID")
_WRITING = re.compile(
    r"(?i)a?(?:save(?:All|AndFlush|OrFail|Quietly)?|(?:bulk_|get_or_|first_?or_?)?create"
    r"|update(?:_?or_?create|_all|_columns?|s)?"
    r"|(?:force_?)?delete(?:_all)?|destroy(?:_all)?|insert|upsert|persist)!?"
)
_SESSION = re.compile(r"(?i)(?:session|db|repo|repository|context|manager|tx)\b")
_LONGEST_CHAIN = 12


class Field(NamedTuple):
    #: As callers spell it.
    name: str
    symbol: Symbol
    decorators: list[Node]
    #: The constraints in its tag, or None if it has no tag.
    rules: list[str] | None


class Relation(NamedTuple):
    name: str
    call: Node


def model_kind(sources: Sources, symbol: Symbol) -> ModelKind | None:
    if symbol.kind not in ("class", "struct"):
        return None
    source, bases = sources[symbol.file], sources.library_bases(symbol)
    for ancestor in sources.lineage(symbol):
        sources.depend_on(ancestor.file)
    if any(map(_RECORD_BASE.search, bases)) or sources.decorators(symbol, _RECORD_MARKS):
        return "record"
    if any(map(_SHAPE_BASE.search, bases)):
        return "record" if "table=True" in symbol.signature else "shape"
    members = [s for s in source.file.symbols if s.parent == symbol.index and _is_field(s)]
    tags = {key for member in members for key, _ in _TAG.findall(member.signature)}
    if tags & _RECORD_TAGS:
        return "record"
    marks = (
        source.inspection.spelling(expr).removesuffix("()").rpartition(".")[2]
        for member in members
        for expr in source.body.details[member.index].decorators
    )
    return "shape" if tags & {"json", "form"} or any(map(_FIELD_MARKS.fullmatch, marks)) else None


def fields_of(sources: Sources, model: Symbol) -> list[Field]:
    """With those of its bases in the project, which come first."""
    found: dict[str, Field] = {}
    for owner in reversed(sources.lineage(model)):
        source = sources[owner.file]
        for member in source.file.symbols:
            if member.parent == owner.index and _is_field(member):
                decorators = [call.node for call in source.decorators_by_owner.get(member, ())]
                name, rules = _tagged(source, member)
                if name != "-":
                    found[member.name] = Field(name, member, decorators, rules)
    return list(found.values())


def columns_of(sources: Sources, model: Symbol) -> list[str]:
    """The names of the fields that a schema file or a list of names gives it."""
    names = []
    for path in sources.graph.tables.file_names.get("schema.rb", ()):
        symbols = sources[path].file.symbols if model.file.endswith(".rb") else []
        tables = {
            s.index for s in symbols if s.kind == "table" and class_name(s.name) == model.name
        }
        names += [s.name for s in symbols if s.parent in tables and s.kind == "field"]
    for member in sources.members(model):
        if member.name == "fillable":
            names += sources.initialiser(member).names()
    return [name for name in dict.fromkeys(names) if re.fullmatch(r"[a-z][a-z_]*\d?", name)]


def relations_of(sources: Sources, model: Symbol) -> Iterator[Relation]:
    """Those that are declared by a call, and are no fields."""
    for owner in reversed(sources.lineage(model)):
        source = sources[owner.file]
        for call in source.calls(_RELATING_CALLS):
            first = call.argument(0).node
            is_returned = any(outer.kind == Kind.RETURN for outer in call.node.ancestors())
            if call.owner is owner and first and first.written.startswith(":"):
                yield Relation(first.text, call.node)
            elif is_returned and call.owner.kind == "method" and call.owner.parent == owner.index:
                yield Relation(call.owner.name, call.node)


def validations_of(sources: Sources, model: Symbol) -> Iterator[Node]:
    source = sources[model.file]
    for call in class_calls(source, model):
        if call.name.startswith("validates") and not call.node.child("block"):
            yield call.node
    definition = definition_of(source, model)
    for node in definition.walk() if definition and source.mentions(("nique",)) else ():
        is_constraint = node.kind == Kind.CALL and node.name == "UniqueConstraint"
        if is_constraint or (node.kind == Kind.ASSIGNMENT and node.name == "unique_together"):
            yield node


def written_at(source: Source, site: Site) -> Symbol | None:
    """The record that a call saves or deletes."""
    if site.kind != CALLS or not (site.name == "add" or _WRITING.fullmatch(site.name)):
        return None
    call = source.term(site.expr)
    member = source.term(call.callee) if type(call) is op.Call else None
    if type(call) is not op.Call or type(member) is not op.Attr:
        return None
    inspection = source.inspection
    subjects = [] if site.name == "add" else inspection.symbols(member.owner)
    if site.name != "add" and (root := inspection.definition(_root(source, member.owner))):
        subjects += [root] if is_type(root) else []
    # What the project's own method does with its argument is told by that method's calls.
    is_session = call.arguments and _SESSION.search(inspection.spelling(member.owner))
    if is_session and inspection.definition(call.callee) is None:
        subjects += inspection.symbols(call.arguments[0])
    return next((s for s in subjects if model_kind(source.sources, s) == "record"), None)


def _root(source: Source, expr: Expr) -> Expr:
    """The `Order` of `Order.objects.filter()`. Past a row, the chain may lead to another type."""
    for _ in range(_LONGEST_CHAIN):
        term = source.term(expr)
        if type(term) is op.Call:
            expr = term.callee
        elif type(term) is op.Attr and term.name in (
            "objects",
            "filter",
            "exclude",
            "where",
            "query",
        ):
            expr = term.owner
        else:
            break
    return expr


def _is_field(member: Symbol) -> bool:
    is_plain = member.kind == "field" or (
        member.kind == "property" and not re.search(r"\bdef |\bget |=>", member.signature)
    )
    if not is_plain or member.name in _NOT_FIELDS or member.name.startswith("_"):
        return False
    is_shared = member.flags & STATIC and "static" in member.signature.split()
    # These configure the class in some languages, and are set by its methods in others.
    is_setup = re.match(r"(?:protected|public|private)[^=]*\$|self\.|this\.|@", member.signature)
    is_setup = is_setup or re.match(r"\w+ = (?![\w.]+[(\[])", member.signature)
    return not (is_shared or is_setup or re.match(r"[A-Z_]+(?::[^=]+)? =", member.signature))


def _tagged(source: Source, field: Symbol) -> tuple[str, list[str] | None]:
    """Its name in JSON, and the rules of its tag."""
    holder = source.syntax.at(field.line, field.column).parent
    last = holder.children[-1] if holder and holder.kind == Kind.OTHER else None
    if last is None or last.kind != Kind.STRING:
        return field.name, None
    tags = dict(_TAG.findall(last.text))
    name = tags.get("json", tags.get("form", "")).partition(",")[0]
    if name == "-" and tags.keys() & _RECORD_TAGS and tags.get("gorm") != "-":
        name = ""
    listed = ";".join(tags.get(key, "") for key in ("binding", "validate", *sorted(_RECORD_TAGS)))
    rules = (_TAG_RULE.match(rule) for rule in re.split(r"[;,]", listed))
    is_name = re.fullmatch(r"-|[A-Za-z_]{1,40}\d?", name)
    return name if is_name else field.name, [rule[0] for rule in rules if rule]
