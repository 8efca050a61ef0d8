"""The renames that are refused before any edit is tried."""

import re
from collections.abc import Iterable

from codecairn.analysis.keys import KEY_KINDS
from codecairn.analysis.rename.family import (
    Family,
    Heirs,
    detail_of,
    is_member,
    namesakes,
    owner_of,
    share_a_scope,
)
from codecairn.analysis.rename.places import Place
from codecairn.analysis.roles import in_tests
from codecairn.base.errors import InvalidArgument, RenameRefused
from codecairn.base.paths import folder_of
from codecairn.base.words import word_set
from codecairn.facts import expressions as op
from codecairn.facts.symbols import (
    ASSIGNED,
    CALLABLE_KINDS,
    EXTENDS,
    PRIVATE,
    Symbol,
    is_type,
)
from codecairn.frameworks.overridables import is_overridable
from codecairn.index.graph import Graph
from codecairn.languages.registry import packs

ANOTHER_NAME = "Choose another name."
_KEEP_IT = "It has to keep its name."
_KEY = r"[\w][\w.-]*"


def check_renamable(graph: Graph, symbol: Symbol) -> None:
    pack = packs()[graph.files[symbol.file].language]
    if (
        not symbol.index
        or symbol.kind == "route"
        or (pack.is_markup and symbol.kind not in KEY_KINDS)
    ):
        kind = symbol.kind if symbol.index else "file"
        raise RenameRefused(
            f"{symbol.name} is a {kind}, and only a definition in code can be renamed",
            "Name a function, type, field or variable.",
        )


def checked_name(graph: Graph, family: Family, given: str) -> str:
    """The new name without its sigil."""
    symbol, naming = family.symbols[0], family.naming
    new = naming.stem(given.strip())
    pattern = (is_type(symbol) and naming.type_name) or naming.name
    if symbol.kind in KEY_KINDS:
        pattern = _KEY
    language = graph.files[symbol.file].language
    if not re.fullmatch(pattern, family.name):
        raise RenameRefused(f"{symbol.name} is not a plain name", _KEEP_IT)
    if not re.fullmatch(pattern, new):
        raise InvalidArgument(
            f"{given[:100]!r} is not a valid name for a {symbol.kind} in {language}",
            "Give the new name alone, without its class or module.",
        )
    member = is_member(graph, symbol)
    if naming.is_reserved(new) and not (member and naming.members_may_be_reserved):
        raise InvalidArgument(f"`{new}` is a reserved word in {language}", ANOTHER_NAME)
    if new == family.name:
        raise InvalidArgument(f"{symbol.qualified} has that name already", ANOTHER_NAME)
    if is_type(symbol) and symbol.qualified in word_set(naming.open_types):
        raise RenameRefused(f"{symbol.name} only adds to {language}'s own type", _KEEP_IT)
    if is_type(symbol) and not symbol.parent and new in word_set(naming.open_types):
        raise RenameRefused(f"`{new}` would collide with {language}'s own type", ANOTHER_NAME)
    special = naming.special_members if member else naming.special_functions
    for name, advice in ((family.name, _KEEP_IT), (new, ANOTHER_NAME)):
        is_field = symbol.kind == "field" and family.rules.structural
        if re.fullmatch(special, name) and not (is_field or is_type(symbol)):
            raise RenameRefused(
                f"{language} or its standard library looks for `{name}` by that name", advice
            )
    return new


def check_collisions(graph: Graph, family: Family, new: str) -> None:
    heirs = Heirs(graph)
    for other in namesakes(graph, new, family.naming):
        for symbol in family.symbols:
            is_spelt_alike = symbol.name.replace(family.name, new) == other.name
            if is_spelt_alike and share_a_scope(graph, heirs, symbol, other):
                raise collision(new, other)


def collision(new: str, other: Symbol) -> RenameRefused:
    what = "an import" if other.kind == "import" else f"the {other.kind} {other.qualified}"
    return RenameRefused(
        f"`{new}` would collide with {what} at {other.file}:{other.line}", ANOTHER_NAME
    )


def check_visibility(family: Family, new: str, places: Iterable[Place]) -> None:
    """In some languages the name itself says who may use it."""
    naming = family.naming
    if not re.fullmatch(naming.private, new) or re.fullmatch(naming.private, family.name):
        return

    def home(path: str) -> str:
        return folder_of(path) if naming.private_to == "folder" else path

    for place in places:
        if home(place.path) != home(family.symbols[0].file):
            raise RenameRefused(
                f"`{new}` would be private to its {naming.private_to}, and "
                f"{place.path}:{place.at.line} uses it from outside",
                ANOTHER_NAME,
            )


def check_not_a_librarys(graph: Graph, family: Family, is_used: bool) -> list[str]:
    """Refuse an override of a library's member. Gives the libraries' types that may yet have it.

    Libraries are not indexed, so the evidence is in the project: a mark, a call of the base's
    method, or a public member that nothing here uses.
    """
    unseen: list[str] = []
    heirs = Heirs(graph)
    for symbol in family.symbols:
        if is_type(symbol) or not is_member(graph, symbol):
            continue
        types = sorted(heirs.of(symbol), key=lambda heir: (heir.file, heir.index))
        bases = _library_bases(graph, family, types)
        is_root = not graph.ancestors(symbol)
        if is_root and (why := _why_overriding(graph, family, symbol, bases)):
            base = f"a member of {bases[0]}" if bases else "a library's member"
            raise RenameRefused(f"{symbol.qualified} overrides {base}: {why}", _KEEP_IT)
        if bases and _may_be_a_hook(graph, symbol) and not family.rules.structural:
            unseen += bases
    if unseen and not is_used:
        raise RenameRefused(
            f"{family.symbols[0].qualified} probably overrides a member of {unseen[0]}, "
            "as nothing in the project uses it",
            "If it does not, change the name by hand: there is no use to follow.",
        )
    return list(dict.fromkeys(unseen))


def _why_overriding(graph: Graph, family: Family, symbol: Symbol, bases: list[str]) -> str:
    file, parent = graph.files[symbol.file], graph.parent(symbol)
    if family.rules.impls and parent and parent.kind == "extension":
        is_of_trait = bool(detail_of(graph, parent).bases)
        return "it implements a trait that is not the project's" * is_of_trait
    above = file.text.split("\n")[symbol.start_line - 1 : symbol.line - 1]
    heading = "\n".join([*above, symbol.signature]).replace(family.name, "")
    is_alone = len(family.symbols) == 1 or symbol.kind in CALLABLE_KINDS
    if is_alone and family.naming.override_mark and re.search(family.naming.override_mark, heading):
        return "it is marked as an override"
    if bases and symbol.flags & EXTENDS:
        return "it calls the base's method of that name"
    if any(is_overridable(base, symbol.name) for base in bases):
        return "the library calls it by that name"
    owner = owner_of(graph, symbol)
    if owner and graph.inspect(owner.file).inherits_from_library(owner, symbol.name):
        return "the standard library declares it"
    return ""


def _library_bases(graph: Graph, family: Family, types: list[Symbol]) -> list[str]:
    plain = word_set(family.naming.plain_bases)
    found = (base for each in types for base in graph.inspect(each.file).ancestry(each))
    names = (base for base in found if isinstance(base, str))
    return list(dict.fromkeys(name for name in names if name.rpartition(".")[2] not in plain))


def _may_be_a_hook(graph: Graph, symbol: Symbol) -> bool:
    """Whether a library's base could have a member like this, to be overridden or set."""
    if symbol.flags & (PRIVATE | ASSIGNED) or symbol.kind in ("constant", "variant"):
        return False
    if symbol.kind in CALLABLE_KINDS or symbol.kind == "property":
        return not (in_tests(graph, symbol) and symbol.name.lower().startswith("test"))
    # A field that is declared, or made by a call, is the class's own: a model's column, say.
    detail = detail_of(graph, symbol)
    is_made = type(graph.files[symbol.file].body.terms[detail.value]) in (op.Call, op.New)
    return not (is_made or (detail.type and not detail.value))
