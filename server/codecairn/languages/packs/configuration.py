"""Files that set variables, configure a framework, hold its texts or describe an API.

These packs define nothing themselves: what an entry means depends on where its file lies, and is
told by the readers in `frameworks.settings`. Of translations only the English are taken, so that
forty locales cost no more than one. Other data files are searched as text.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from codecairn.facts.symbols import Facts
from codecairn.languages.comparison.layout import Layout
from codecairn.languages.conventions import Conventions
from codecairn.languages.keys import Span
from codecairn.languages.pack import Pack
from codecairn.languages.packs.declarations import RULES
from codecairn.languages.parsing import parse
from codecairn.languages.rules import Rules
from codecairn.languages.walk.builder import Builder

#: Follows the name of a folder of translations, as far as an English file's extension.
ENGLISH = r"(?:[^/]+/)*?(?:(?:[\w-]+\.)?en(?:[_-]US)?|en(?:[_-]US)?/(?P<group>[\w/-]+))"
LOCALES = r"(?:^|/)(?:locales?|i18n|langs?|languages|translations?|messages)/" + ENGLISH
SPRING = r"(?:^|/)(?:application|bootstrap)(?:-[\w-]+)?"
MESSAGES = r"(?:^|/)(?:[mM]essages|ValidationMessages)(?:_en(?:_US)?)?\.properties$"
APP_SETTINGS = r"(?:^|/)appsettings(?:\.\w+)?\.json$"
DEPLOYMENT = (
    r"(?:^|/)(?:[^/]*compose[^/]*|\.gitlab-ci|\.travis|app|render|serverless|cloudbuild|logging"
    r"|values[^/]*|config/[^/]+|(?:\.github/(?:workflows|actions)|\.circleci|[^/]*compose|k8s"
    r"|kubernetes|kustomize|helm|charts?|deploy|deployments?|manifests)/.+)"
    r"\.ya?ml(?:\.(?:example|sample|dist))?$"
)

#: Files that may describe an API, as far as the extension.
_OPENAPI = (
    r"(?:^|/)(?:(?:[^/]*[._-])?(?:openapi|swagger)[^/]*|api|api-docs|spec"
    r"|(?:openapi|swagger)/[^/]+)"
)
_DOTENV = (
    r"(?:^|/)(?:\.env(?:[._-][^/]*)?|[^/]*\.env(?:\.(?:example|sample|dist|template|local))?"
    r"|\.envs/.+|\.flaskenv|\.dev\.vars|env[.-](?:example|sample)[\w-]*)$"
    r"(?<!\.[jt]s)(?<!\.[cm][jt]s)(?<!\.py)(?<!\.sh)(?<!\.md)(?<!\.php)(?<!\.json)"
)
_DOCKERFILE = (
    r"(?:^|/)(?:(?:Docker|Container)file(?:[.-](?!dockerignore$|md$)[\w-]+)?|[^/]+\.[Dd]ockerfile)$"
)
_PROPERTY = re.compile(
    rb"^[ \t]*([^\s#!=:][^\s=:]*)[ \t]*[=:]?[ \t]*((?:.*\\\n)*.*)",
    re.MULTILINE,
)
_PAIRS = frozenset({"block_mapping_pair", "flow_pair", "pair"})
_LISTS = frozenset({"block_sequence", "flow_sequence", "array"})
_MAPS = frozenset({"block_mapping", "flow_mapping", "object"})
_SCALARS = frozenset({"plain_scalar", "single_quote_scalar", "double_quote_scalar", "string"})
# Indentation has a meaning, so each line is one word.
_LAYOUT = Layout(words=re.compile(rb"(?P<comment>^[ \t]*#.*)|^.*\S", re.MULTILINE))


class Entry(NamedTuple):
    """A key with its value, or an item of a list."""

    #: The keys from the top of the file. An item's last is "-".
    path: tuple[str, ...]
    #: Of an item, its text.
    key: Span
    #: Without quotes. None unless it is one plain value.
    value: Span | None
    end: int
    #: Its value is a map.
    has_keys: bool = False


@lru_cache(maxsize=1)
def entries_in(language: str, source: bytes) -> list[Entry]:
    """Of YAML, JSON or Java properties, outer before inner."""
    if language != "properties":
        return list(_entries(parse(language, source).root_node, source))
    return [
        Entry((m[1].decode(),), Span(*m.span(1)), Span(*m.span(2)), m.end())
        for m in _PROPERTY.finditer(source)
    ]


def entries_in_data(path: str, source: bytes) -> list[Entry]:
    """Of a JSON or YAML file that no pack need take as its own."""
    return entries_in("json" if path.lower().endswith(".json") else "yaml", source)


def _entries(root: Node, source: bytes) -> Iterator[Entry]:
    stack: list[tuple[Node, tuple[str, ...]]] = [(root, ())]
    while stack:
        node, path = stack.pop()
        if node.type in _PAIRS:
            key = _scalar(_content(node.child_by_field_name("key")))
            value = _content(node.child_by_field_name("value"))
            if key is not None:
                path = (*path, source[key.start : key.end].decode(errors="replace"))
                has_keys = value is not None and value.type in _MAPS
                end = node.start_byte + len(source[node.start_byte : node.end_byte].rstrip())
                yield Entry(path, key, _scalar(value), end, has_keys)
                stack += [(value, path)] if value and value.type not in _SCALARS else []
        elif text := _scalar(node):
            if path:
                yield Entry(path, text, text, text.end)
        else:
            path = (*path, "-") if node.type in _LISTS else path
            stack += [(child, path) for child in reversed(node.named_children)]


def _content(node: Node | None) -> Node | None:
    """A value without the nodes that wrap it, its anchor and its tag."""
    if node is not None and node.type in ("block_node", "flow_node") and node.named_children:
        return node.named_children[-1]
    return node


def _scalar(node: Node | None) -> Span | None:
    if node is None or node.type not in _SCALARS:
        return None
    quote = node.type != "plain_scalar"
    return Span(node.start_byte + quote, node.end_byte - quote)


def _define_nothing(grammar: str, source: bytes, rules: Rules, root: Node) -> Facts:
    return Builder(source, rules).finish()


def _pack(name: str, paths: str) -> Pack:
    return Pack(
        name=name,
        conventions=Conventions(is_markup=True),
        level=4,
        extensions=(),
        paths=paths,
        walker=_define_nothing,
        rules=RULES,
        grammar="yaml" if name == "yaml" else "json",
        parsed=False,
        is_markup=True,
        is_configuration=True,
        layout=_LAYOUT,
    )


PACKS = (
    _pack("dotenv", _DOTENV),
    _pack("dockerfile", _DOCKERFILE),
    _pack("properties", rf"{SPRING}\.properties$|{MESSAGES}"),
    _pack("yaml", rf"{DEPLOYMENT}|(?:{SPRING}|{LOCALES}|{_OPENAPI})\.ya?ml$"),
    _pack("json", rf"(?:{LOCALES}|{_OPENAPI})\.json$|{APP_SETTINGS}"),
)
