"""A definition that a string or a configuration file names by its dotted path."""

import re

from codecairn.facts import expressions as op
from codecairn.facts.spaces import namespace
from codecairn.facts.symbols import REFERS
from codecairn.languages.keys import KeyReader, Keys, Span
from codecairn.languages.packs.configuration import DEPLOYMENT, SPRING

_VIA = "dotted path"
#: Two plain words with a dot are too often something else, such as a file's name.
_PATH = (
    rb"[a-z_]\w*+(?:(?:\.\w++){2,}+(?::\w+)?|\.[A-Z]\w*[a-z]\w*+|\.\w++:\w++|:(?:app|application))"
)
_QUOTED = re.compile(b'"(%s)"' % _PATH)
_BARE = re.compile(rb"""(?<![^\s"'=,\[])(%s)(?=["',\]]|\s(?!\s*[=:])|\Z)""" % _PATH)
_RUBY_CLASS = re.compile(rb"""\bclass: *["']?([A-Z]\w*(?:::\w+)*)(?![\w:.-])""")


def _refer(keys: Keys, found: re.Match[bytes], language: str) -> None:
    first, *rest = re.split(r"[.:]+", found[1].decode())
    value = keys.term(op.Module(first))
    for name in rest:
        value = keys.term(op.Attr(value, name))
    end = found.end(1)
    at = Span(end - len([first, *rest][-1]), end)
    keys.imply(REFERS, value, _VIA, at, language)


def _read_python(keys: Keys) -> None:
    # A pattern seeks one kind of quotation mark several times as quickly as either of two.
    for found in keys.scan(_QUOTED, keys.source.replace(b"'", b'"')):
        _refer(keys, found, "")


def _read_configuration(keys: Keys) -> None:
    language = "java" if re.search(SPRING, keys.path) else "python"
    for found in keys.scan(_BARE):
        _refer(keys, found, language)
    for found in keys.scan(_RUBY_CLASS):
        around, _, name = found[1].decode().rpartition("::")
        key = op.Key(namespace("ruby", around.replace("::", ".")), name, _VIA)
        keys.site(REFERS, key, Span(found.end(1) - len(name), found.end(1)))


PYTHON = KeyReader(read=_read_python, languages=("python",), scans=True)
CONFIGURATION = KeyReader(
    read=_read_configuration, languages=("yaml", "properties"), paths=rf"{DEPLOYMENT}|{SPRING}\."
)
COMMANDS = KeyReader(read=_read_configuration, languages=("dockerfile", "dotenv"))
