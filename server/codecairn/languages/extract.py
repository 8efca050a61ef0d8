"""The extractor: a file's text in, its facts out."""

import re
from collections.abc import Sequence
from itertools import chain

from tree_sitter import Node, Tree

from codecairn.facts.symbols import Facts
from codecairn.facts.syntax import Syntax, pack_syntax
from codecairn.languages.hints import find_hints
from codecairn.languages.keys import KeyReader, Keys, Parsed
from codecairn.languages.pack import Pack
from codecairn.languages.parsing import errors_in, parse, parse_past_gaps, recover
from codecairn.languages.registry import packs
from codecairn.languages.syntax.reader import read_syntax

_TEXT = re.compile(r"comment|string_(?:content|fragment)|raw_string|heredoc_content")


def extract(
    language: str, source: bytes, readers: Sequence[KeyReader] = (), path: str = ""
) -> Facts:
    """`source` is UTF-8 with `\\n` line ends. Only the readers of keys are told the path."""
    pack = packs()[language]
    written = source
    grammar, source, tree = parse_as(pack, source)
    errors = syntax_errors(pack, source, tree)
    if errors and pack.recover:
        source, tree = recover(grammar, source, tree)
    if pack.walk_written:
        facts = pack.walk_written(grammar, source, pack.rules, tree.root_node, written)
    else:
        facts = pack.walker(grammar, source, pack.rules, tree.root_node)
    if readers:
        # The text around a template's code holds no keys.
        written = source if pack.is_template else written
        _add_keys(facts, pack, written, source, tree, readers, path)
    if errors:
        facts.head.errors = len(errors)
        cause = "syntax error" if pack.recover else "syntax error, or syntax the grammar lacks,"
        facts.head.problem = f"{cause} near line {errors[0].start_point[0] + 1}"
    return facts


def extract_syntax(language: str, source: bytes) -> bytes:
    """The packed `Syntax` of the same tree that `extract` walks."""
    pack = packs()[language]
    grammar, source, tree = parse_as(pack, source)
    if tree.root_node.has_error and pack.recover:
        source, tree = recover(grammar, source, tree)
    return pack_syntax(*read_syntax(tree.root_node, source, pack.syntax))


def syntax_errors(pack: Pack, source: bytes, tree: Tree) -> list[Node]:
    """Those worth reporting, given what `parse_as` gave."""
    return [e for e in errors_in(tree) if not (pack.is_excused and pack.is_excused(e, source))]


def parse_as(pack: Pack, source: bytes) -> tuple[str, bytes, Tree]:
    """The grammar used, the source as it was parsed, and the tree."""
    grammar, source = prepared(pack, source)
    if not pack.parsed:
        return grammar, source, parse(grammar, b"")
    return grammar, *parse_past_gaps(grammar, source)


def prepared(pack: Pack, source: bytes) -> tuple[str, bytes]:
    """The grammar for a source, and the text to give it."""
    grammar = pack.choose_grammar(source) if pack.choose_grammar else pack.grammar or pack.name
    return grammar, pack.prepare(source) if pack.prepare else source


def _add_keys(
    facts: Facts,
    pack: Pack,
    source: bytes,
    parsed: bytes,
    tree: Tree,
    readers: Sequence[KeyReader],
    path: str,
) -> None:
    wanted = tuple(reader for reader in readers if reader.needs.encode() in source)
    found = find_hints(wanted, source)
    readers = [reader for reader in wanted if found[reader] or not reader.hints]
    if not readers:
        return
    root = tree.root_node

    def syntax() -> Syntax:
        asking = [found[reader] for reader in readers if not reader.scans]
        near = sorted(chain(*asking)) if all(asking) else []
        return Syntax(*read_syntax(root, parsed, pack.syntax, near), parsed)

    def is_text(offset: int) -> bool:
        if pack.is_configuration:
            return source[source.rfind(b"\n", 0, offset) + 1 : offset].lstrip().startswith(b"#")
        node = root.descendant_for_byte_range(offset, offset + 1)
        return node is not None and _TEXT.search(node.type) is not None

    keys = Keys(facts, source, path, Parsed(syntax, is_text))
    for reader in readers:
        reader.read(keys)
    keys.finish()
