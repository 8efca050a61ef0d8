"""Variables as they are set outside code: dotenv files, Dockerfiles, compose, CI, Kubernetes."""

import re

from codecairn.frameworks.settings.environment import CAPITALS, ENVIRONMENT, read_expansions
from codecairn.languages.keys import KeyReader, Keys, KeySpace, Span
from codecairn.languages.packs.configuration import DEPLOYMENT, entries_in

_DOTENV = re.compile(
    rb"""^[ \t]*(?:export +)?([A-Za-z_]\w*)[ \t]*=(?:"[^"]*"|'[^']*')?.*""", re.MULTILINE
)
_INSTRUCTION = re.compile(rb"^[ \t]*(?:ENV|ARG)[ \t]+(\w+)((?:.*\\\n)*.*)", re.MULTILINE)
_FURTHER = re.compile(rb"""(?:"[^"]*"|'[^']*')|\s(\w+)=""")
_HOLDS_VARIABLES = re.compile(r"(?:\w+E|e)nv(?:s|Vars|ironment|_?[vV]ariables)?|variables")
_HOLDS_CAPITALS = ("args", "data", "stringData", "literals", "build-args")
_NAME = re.compile(rb"[A-Za-z_]\w*(?==|$)")
#: For a chart's templates, which are not YAML until they are rendered.
_NAMED_ITEM = re.compile(rb"""- name: ["']?([A-Z][A-Z0-9_]+)["']?\s+value(?:From)?:""")
_REFERENCE = re.compile(rb"""(?:\benv\.|ENV(?:\[|\.fetch[( ])["'])([A-Z][A-Z0-9_]+)""")
_VALUE = re.compile(rb"\.Values\.(\w+(?:\.\w+)*)")
_MAY_LACK = re.compile(rb"\b(?:if|with|range|default|coalesce|or|and|empty|hasKey)\b")
_IN_CHART = re.compile(r"(?:(.*)/)?(?:(values)[^/]*|templates/.+)")


def _read_dotenv(keys: Keys) -> None:
    for found in _DOTENV.finditer(keys.source):
        keys.define(ENVIRONMENT, found[1].decode(), Span(*found.span(1)), end=found.end())
    read_expansions(keys)


def _read_dockerfile(keys: Keys) -> None:
    for found in _INSTRUCTION.finditer(keys.source):
        further = _FURTHER.finditer(keys.source, *found.span(2)) if found[2][:1] == b"=" else ()
        for name in (name for name in (found, *further) if name[1]):
            keys.define(ENVIRONMENT, name[1].decode(), Span(*name.span(1)))
    read_expansions(keys)


def _read_yaml(keys: Keys) -> None:
    places = {found.span(1): 0 for found in keys.scan(_NAMED_ITEM)}
    for entry in entries_in("yaml", keys.source):
        path, at = ("", "", *entry.path), entry.key
        if path[-2:] in (("-", "name"), ("-", "key")) and entry.value:
            path, at = path[:-1], entry.value
        if not entry.has_keys and (name := _NAME.match(keys.source, *at)):
            is_capitals = CAPITALS.fullmatch(name[0].decode())
            is_held = _HOLDS_VARIABLES.fullmatch(path[-2])
            # A plain word under `env` may be a chart's or a tool's own option.
            is_named = is_capitals or b"_" in name[0]
            if (is_held and is_named) or (is_capitals and path[-2] in _HOLDS_CAPITALS):
                places[name.span()] = entry.end
    for (start, end), last in sorted(places.items()):
        keys.define(ENVIRONMENT, keys.source[start:end].decode(), Span(start, end), end=last)
    # A step's script has variables of its own.
    assigned = set(re.findall(rb"(?m)^[ \t]*(?:for )?([A-Z][A-Z0-9_]+)(?:=| in )", keys.source))
    read_expansions(keys, frozenset(assigned - {keys.source[a:b] for a, b in places}))
    for found in keys.scan(_REFERENCE):
        keys.use(ENVIRONMENT, found[1].decode(), Span(*found.span(1)))
    if chart := _IN_CHART.fullmatch(keys.path):
        space = KeySpace(f"chart {chart[1]}", "setting", "helm value", is_settable=True)
        for entry in entries_in("yaml", keys.source) if chart[2] else ():
            if "-" not in entry.path and entry.key not in places:
                keys.define(space, ".".join(entry.path), entry.key, end=entry.end)
        for found in keys.scan(_VALUE):
            action = keys.source[keys.source.rfind(b"{{", 0, found.start()) : found.end() + 200]
            is_required = not _MAY_LACK.search(action.partition(b"}}")[0])
            keys.use(space, found[1].decode(), Span(*found.span(1)), is_required=is_required)


DOTENV = KeyReader(read=_read_dotenv, languages=("dotenv",))
DOCKERFILE = KeyReader(read=_read_dockerfile, languages=("dockerfile",))
YAML = KeyReader(read=_read_yaml, languages=("yaml",), paths=DEPLOYMENT)
