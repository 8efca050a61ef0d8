"""The extractor: a file's text in, its facts out."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec.msgpack import encode
from tree_sitter import Node, Tree

from codecairn.facts.symbols import Facts
from codecairn.facts.syntax import Syntax, pack_syntax
from codecairn.languages.hints import Hinted, hinted
from codecairn.languages.keys import KeyReader, Keys, Parsed
from codecairn.languages.pack import Pack
from codecairn.languages.parsing import errors_in, parse, parse_past_gaps, recover
from codecairn.languages.registry import packs
from codecairn.languages.reuse.pieces import LARGE_BYTES, Pieces
from codecairn.languages.reuse.unchanged import Unchanged
from codecairn.languages.reuse.walking import walk_pieces
from codecairn.languages.syntax.reader import read_syntax

_TEXT = re.compile(r"comment|string_(?:content|fragment)|raw_string|heredoc_content")


class Earlier(NamedTuple):
    """Another version of a file, in the same language. Extraction uses its facts up."""

    source: bytes
    facts: Facts


def extract(
    language: str,
    source: bytes,
    readers: Sequence[KeyReader] = (),
    path: str = "",
    earlier: Earlier | None = None,
) -> Facts:
    """`source` is UTF-8 with `\\n` line ends. Only the readers of keys are told the path.

    An earlier version spares work, and has no bearing on the result.
    """
    pack, written = packs()[language], source
    in_pieces = has_pieces(language, source)
    if in_pieces and earlier and earlier.facts.body.pieces:
        wanted = hinted(readers, source)
        unchanged = Unchanged(source, wanted.near, *earlier)
        tree = unchanged.parse(prepared(pack, source)[0])
        if facts := _read_pieces(pack, source, tree, wanted, path, unchanged):
            return facts
    grammar, source, tree = parse_as(pack, source)
    is_sound = in_pieces and source is written and not tree.root_node.has_error
    if is_sound and (facts := _read_pieces(pack, source, tree, hinted(readers, source), path)):
        return facts
    errors = syntax_errors(pack, source, tree)
    if errors and pack.recover:
        source, tree = recover(grammar, source, tree)
    root = tree.root_node
    if pack.walk_written:
        facts = pack.walk_written(grammar, source, pack.rules, root, written)
    else:
        facts = pack.walker(grammar, source, pack.rules, root)
    # The text around a template's code holds no keys.
    written = source if pack.is_template else written
    wanted = hinted(readers, written)
    is_text = partial(_is_commented, written) if pack.is_configuration else partial(_is_text, root)
    parsed = Parsed(partial(_syntax, pack, root, source, wanted.near), is_text)
    _add_keys(facts, written, path, wanted.readers, parsed)
    if errors:
        facts.head.errors = len(errors)
        cause = "syntax error" if pack.recover else "syntax error, or syntax the grammar lacks,"
        facts.head.problem = f"{cause} near line {errors[0].start_point[0] + 1}"
    return facts


def has_pieces(language: str, source: bytes) -> bool:
    """Whether an earlier version of a source can be of use."""
    return len(source) >= LARGE_BYTES and packs()[language].piecewise is not None


def extract_syntax(language: str, source: bytes) -> bytes:
    """The packed `Syntax` of the same tree that `extract` walks."""
    pack = packs()[language]
    grammar, source, tree = parse_as(pack, source)
    if tree.root_node.has_error and pack.recover:
        source, tree = recover(grammar, source, tree)
    return pack_syntax(*read_syntax(tree.root_node, source, pack.syntax))


def syntax_errors(pack: Pack, source: bytes, tree: Tree) -> list[Node]:
    """The errors that are worth reporting. The source and the tree come from `parse_as`."""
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


def _read_pieces(
    pack: Pack,
    source: bytes,
    tree: Tree,
    wanted: Hinted,
    path: str,
    unchanged: Unchanged | None = None,
) -> Facts | None:
    """Read a large file piece by piece, copying the facts of those that have not changed.

    The tree may then lack their insides. None if the whole file must be read after all.
    """
    assert pack.piecewise
    grammar, root = prepared(pack, source)[0], tree.root_node
    if root.has_error:
        return None
    candidates = {found.node.start_byte: found for found in pack.piecewise.candidates(root)}
    if unchanged and not unchanged.are_among(candidates):
        return None
    walker = pack.piecewise.handlers.walker(grammar, source, pack.rules)
    pieces = walk_pieces(walker, root, candidates, unchanged)
    facts: Facts = walker.finish()
    whole = cache(lambda: parse(grammar, source).root_node if unchanged else root)
    answers: dict[int, bool] = {}

    def syntax() -> Syntax:
        return _syntax(pack, root if wanted.near else whole(), source, wanted.near)

    def is_text(offset: int) -> bool:
        if unchanged is None or (before := unchanged.earlier_offset(offset)) is None:
            answer = _is_text(root, offset)
        elif (known := unchanged.was_text(before)) is None:
            answer = _is_text(whole(), offset)
        else:
            answer = known
        return answers.setdefault(offset, answer)

    key_sites = _add_keys(facts, source, path, wanted.readers, Parsed(syntax, is_text))
    if not facts.head.problem:
        variables = dict(sorted(facts.locals.items()))
        facts.body.pieces = encode(Pieces(pieces, variables, key_sites, answers))
    return facts


def _add_keys(
    facts: Facts, source: bytes, path: str, readers: list[KeyReader], parsed: Parsed
) -> list[int]:
    """Run the readers of keys, and give the positions of the sites that they added."""
    if not readers:
        return []
    keys = Keys(facts, source, path, parsed)
    for reader in readers:
        reader.read(keys)
    return keys.finish()


def _syntax(pack: Pack, root: Node, source: bytes, near: list[int]) -> Syntax:
    return Syntax(*read_syntax(root, source, pack.syntax, near), source)


def _is_text(root: Node, offset: int) -> bool:
    node = root.descendant_for_byte_range(offset, offset + 1)
    return node is not None and _TEXT.search(node.type) is not None


def _is_commented(source: bytes, offset: int) -> bool:
    return source[source.rfind(b"\n", 0, offset) + 1 : offset].lstrip().startswith(b"#")
