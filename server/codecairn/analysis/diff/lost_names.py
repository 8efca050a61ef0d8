"""The names that files have lost, and where their uses are to be sought."""

from collections.abc import Iterator

from codecairn.analysis.diff.spellings import Spellings
from codecairn.facts import expressions as op
from codecairn.facts.files import File
from codecairn.facts.symbols import CALLABLE_KINDS, COMPONENT, KEYED, REFERS, Symbol, is_type
from codecairn.resolve.inspection import Inspection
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


def leading_keys(old: File, lost: list[Symbol], changed: set[int], marks: Inspection) -> set[int]:
    """Those of a file's changed keys whose readers may have used what it lost, without naming it.

    A use that still leads to a lost definition asks for it, or for an alias that has changed. The
    other keys are of values that flow on, and of lists by name, which only that name reaches.
    """
    if not lost[0].index or _is_handed_on(old, lost, marks):
        return changed
    return changed & {key(symbol.space, slot_name(symbol)) for symbol in old.symbols}


def _is_handed_on(old: File, lost: list[Symbol], marks: Inspection) -> bool:
    """Whether the file took one as a value, or gave it to a decorator of the project's own."""
    owners = {symbol.index for symbol in lost}
    outermost = (symbol for symbol in lost if symbol.parent not in owners)
    held = [symbol for symbol in outermost if symbol.kind in CALLABLE_KINDS or is_type(symbol)]
    names = {symbol.name for symbol in held}
    decorators = (expr for symbol in held for expr in old.body.details[symbol.index].decorators)
    return any(site.kind == REFERS and site.name in names for site in old.body.sites) or not all(
        map(marks.library_name, decorators)
    )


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
