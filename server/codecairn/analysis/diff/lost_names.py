"""The names that files have lost, and where their uses are to be sought."""

from collections.abc import Iterator

from codecairn.analysis.diff.spellings import Spellings
from codecairn.facts import expressions as op
from codecairn.facts.files import File
from codecairn.facts.symbols import (
    ASSIGNED,
    CALLABLE_KINDS,
    COMPONENT,
    HIDDEN,
    KEYED,
    LOCAL,
    Symbol,
)
from codecairn.resolve.keys import key
from codecairn.resolve.spaces import rules_of, slot_name, types_space


def lost_symbols(old: File, new: File | None) -> list[Symbol]:
    kept = {symbol.id for symbol in new.symbols} if new else set()
    return [symbol for symbol in old.symbols if symbol.id not in kept]


def is_data(file: File, field: Symbol) -> bool:
    """Whether it is a field of the type's own, and not an option that a library's base has too."""
    if field.kind != "field" or field.name == "id":
        return False
    body = file.body
    made = type(body.terms[body.details[field.index].value]) is op.Call
    return made or bool(field.flags & (KEYED | COMPONENT))


def are_spelt(file: File, lost: list[Symbol]) -> bool:
    """Whether each is used only where its name is written, or that of an alias or of its type."""
    rules, gone = rules_of(file), set(lost)
    implicit = {rules.call_member, rules.index_method, rules.delegate_method, *rules.constructors}
    implicit.update(*rules.iteration)

    def is_spelt(symbol: Symbol) -> bool:
        if not symbol.index or symbol.flags & KEYED or symbol.name == "default":
            return False
        if symbol.kind == "field" and not symbol.flags & (ASSIGNED | LOCAL):
            # A framework may give a model's field other names.
            return symbol.name != "id" and not is_data(file, symbol)
        if symbol.kind == "constructor" or symbol.name in implicit or symbol.name[:2] == "__":
            return file.symbols[symbol.parent] in gone
        is_named = symbol.kind == "import" or not symbol.flags & HIDDEN
        return is_named and symbol.name.lstrip("$@#").rstrip("?!=").isidentifier()

    return all(map(is_spelt, lost))


class Sought:
    """What has been lost, parted by where it may have been used."""

    def __init__(self) -> None:
        self.ids: set[int] = set()
        #: Of the definitions whose owners are still there.
        self.names = Spellings()
        #: The members that have gone with their types.
        self.removed = Spellings(may_qualify=False)
        #: The members of renamed types. Only a file that has read one of the keys can lack them.
        self.renamed = Spellings(may_qualify=False)
        self.renamed_keys: set[int] = set()

    def add(self, old: File, new: File | None, lost: list[Symbol]) -> None:
        """`old` must have been placed."""
        self.ids.update(symbol.id for symbol in lost)
        gained = {symbol.name for symbol in lost_symbols(new, old)} if new else set()
        for symbol in lost:
            owner = old.symbols[symbol.parent]
            if owner.id not in self.ids:
                self.names.add(old, [symbol])
            elif owner.kind in CALLABLE_KINDS:
                continue
            elif symbol.name not in gained:
                self.removed.add(old, [symbol])
            else:
                # Code that has the type by its new name has this member too.
                self.renamed.add(old, [symbol])
                self.renamed_keys.update(self._keys(old, owner))

    def _keys(self, old: File, owner: Symbol) -> Iterator[int]:
        """What is read in looking for a lost type, or for one around it, by its name."""
        while owner.id in self.ids:
            yield key(owner.space, slot_name(owner))
            yield key(types_space(rules_of(old).family), owner.name.lower())
            owner = old.symbols[owner.parent]
