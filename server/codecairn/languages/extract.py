"""The extractor: a file's text in, its facts out."""

from collections.abc import Iterator, Sequence

from tree_sitter import Tree

from codecairn.facts.symbols import Facts
from codecairn.facts.syntax import Syntax
from codecairn.languages.keys import KeyReader, Keys
from codecairn.languages.pack import Pack
from codecairn.languages.parsing import errors_in, parse, parse_past_gaps, recover
from codecairn.languages.registry import packs
from codecairn.languages.syntax.reader import read_syntax


def extract(
    language: str, source: bytes, readers: Sequence[KeyReader] = (), path: str = ""
) -> Facts:
    """`source` is UTF-8 with `\\n` line ends. Only the readers of keys are told the path."""
    pack = packs()[language]
    grammar, source, tree = parse_as(pack, source)
    errors = errors_in(tree)
    if errors and pack.recover:
        source, tree = recover(grammar, source, tree)
    facts = pack.walker(grammar, source, pack.rules, tree.root_node)
    if readers:
        _add_keys(facts, pack, source, tree, readers, path)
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
    return read_syntax(tree.root_node, source, pack.syntax)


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
    facts: Facts, pack: Pack, source: bytes, tree: Tree, readers: Sequence[KeyReader], path: str
) -> None:
    found = {r: [at for hint in r.hints for at in _offsets(source, hint)] for r in readers}
    readers = [reader for reader in readers if found[reader] or not reader.hints]

    def read() -> Syntax:
        is_whole = not all(reader.hints for reader in readers)
        near = [] if is_whole else sorted(at for offsets in found.values() for at in offsets)
        return Syntax(read_syntax(tree.root_node, source, pack.syntax, near), source)

    keys = Keys(facts, source, path, read)
    for reader in readers:
        reader.read(keys)
    keys.finish()


def _offsets(source: bytes, hint: str) -> Iterator[int]:
    at, wanted = -1, hint.encode()
    while (at := source.find(wanted, at + 1)) >= 0:
        yield at
