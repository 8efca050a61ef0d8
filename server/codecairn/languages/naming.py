"""What a rename must know of a language's names. `packs.namings` has each language's."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from codecairn.base.words import word_set


class Shorthand(NamedTuple):
    """An attribute in markup that is written once, for its own name and for its value."""

    #: Patterns for what stands just before and just after the name.
    before: str
    after: str
    #: The attribute in full, with KEY and VALUE.
    spelt_out: str
    #: How many characters on each side of the name `spelt_out` replaces too.
    margin: int = 0


@dataclass(frozen=True, kw_only=True)
class Naming:
    """Patterns match a whole name, without its sigil."""

    name: str = r"[^\W\d]\w*"
    #: For a type or a module, where that differs.
    type_name: str = ""
    #: Characters that open a name and stay when it is renamed.
    sigils: str = ""
    #: Spaced words that nothing may be called.
    reserved: str = ""
    members_may_be_reserved: bool = False
    #: Members and functions that the language or its standard library looks for by name.
    special_members: str = ""
    special_functions: str = ""
    #: Standard types that a definition of the same name adds to.
    open_types: str = ""
    #: Found where code asks for the name of its own class.
    own_type_name: str = ""
    #: Found in a definition's heading, decorators included, if it overrides something.
    override_mark: str = ""
    #: Bases from the standard library that bring no members of their own.
    plain_bases: str = ""
    #: Names that other files or folders cannot use.
    private: str = ""
    private_to: Literal["file", "folder"] = "file"
    #: A reader, its writer and the variable behind them are one attribute.
    has_accessors: bool = False
    #: An object fits wherever its members are enough, whatever its class.
    duck_typed: bool = False
    #: The endings of the files that must be called as their type is.
    files_named_for_types: tuple[str, ...] = ()
    #: What libraries put between the names of fields to make a path of them, in one word.
    path_joiner: str = ""
    #: Matches a statement that lists, in strings, the names which a module exports.
    export_list: str = ""

    def stem(self, name: str) -> str:
        """The part of a name that a rename replaces."""
        bare = name.lstrip(self.sigils)
        return bare.removesuffix("=") if self.has_accessors and bare[:1].isidentifier() else bare

    def is_reserved(self, name: str) -> bool:
        return name in word_set(self.reserved)
