"""The description of one language."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from codecairn.facts.symbols import Facts
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.conventions import Conventions
from codecairn.languages.reuse.pieces import Piecewise
from codecairn.languages.rules import Rules
from codecairn.languages.syntax.shapes import Table, table

WalkTree = Callable[[str, bytes, Rules, Node], Facts]


@dataclass(frozen=True, kw_only=True, eq=False)
class Pack:
    name: str
    conventions: Conventions = field(default_factory=Conventions)
    #: 1: typed and measured against a compiler. 2: typed. 3: by scope. 4: definitions only.
    level: Literal[1, 2, 3, 4]
    #: Lower-case extensions with their dot, or whole file names.
    extensions: tuple[str, ...]
    #: Matches the paths of further files, which it takes whatever their extension.
    paths: str = ""
    #: Matches the names of the programs that run it, as a `#!` line gives them.
    interpreters: str = ""
    #: Extensions that other languages use too. A file with one is taken if it has the `opening`.
    shared_extensions: tuple[str, ...] = ()
    opening: str = ""
    #: Names the pack for one source, where only the content tells. "" keeps this one.
    dialect: Callable[[bytes], str] | None = None
    #: Reads a tree, given its grammar's name and its source: the `walk` of a table or description.
    walker: WalkTree
    #: Takes the place of `walker` if the source as it was before `prepare` is needed too.
    walk_written: Callable[[str, bytes, Rules, Node, bytes], Facts] | None = None
    #: With this, an edit of a large file has only the changed definitions read again.
    piecewise: Piecewise | None = None
    rules: Rules
    #: How its literals, calls and branches are read. The default knows the usual types of node.
    syntax: Table = field(default_factory=table)
    #: The grammar's name in tree-sitter-language-pack, if it is not the pack's.
    grammar: str = ""
    #: Rewrites the source before parsing, keeping every byte offset and line end: to blank out
    #: what upsets the grammar, or all but the scripts of a component file.
    prepare: Callable[[bytes], bytes] | None = None
    #: Names the grammar for one source, where an extension serves several.
    choose_grammar: Callable[[bytes], str] | None = None
    #: Whether to try leaving out lines that do not parse. It costs further parses, so it does
    #: not suit a language in which sound files often have errors.
    recover: bool = True
    #: Tells, given the source, the errors of a parse that sound code also gives.
    is_excused: Callable[[Node, bytes], bool] | None = None
    #: Which methods named `main` start a program, as functions of that name do.
    main_method: Literal["static", "any", "none"] = "static"
    #: The name of a file that is a program as a whole.
    main_file: str = ""
    #: False if the walker only scans the text, and is to be given an empty tree.
    parsed: bool = True
    #: Its headings, elements or selectors are indexed, but are seldom what is meant.
    is_markup: bool = False
    #: Code renders such a file by its name, and gives it the names that it does not define.
    is_template: bool = False
    #: What may stand before a member's name in the method that a template reads it with.
    getters: tuple[str, ...] = ()
    #: It holds values rather than code, and some may be secrets that the index must not keep.
    is_configuration: bool = False
    #: What a formatter may change, which counts as no edit.
    layout: Layout = field(default_factory=Layout)

    @property
    def has_links(self) -> bool:
        """Whether its files use definitions, as well as hold them."""
        return self.level < 4

    @property
    def may_hold_secrets(self) -> bool:
        """A template may be one of a configuration file, as `.env.j2` is."""
        return self.is_configuration or (self.is_template and self.has_links)
