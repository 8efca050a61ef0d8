"""The environment variables that code reads and sets."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from codecairn.facts.symbols import VALUE_KINDS
from codecairn.facts.syntax import Kind, Node, Syntax
from codecairn.languages.keys import KeyReader, Keys, KeySpace, Span

ENVIRONMENT = KeySpace("env", "setting", "environment", is_settable=True, is_open=True)
#: How a variable is spelled where nothing else says that it is one.
CAPITALS = re.compile(r"[A-Z][A-Z0-9_]+")

_TABLE = re.compile(r"(?:process|import\.meta|Deno|Bun)\.env")
_OTHER_TABLE = re.compile(r"(?:\w+\.)?env")
_READER = re.compile(
    r"(?:.*\W)?(?:[gG]etenv|LookupEnv|GetEnvironmentVariable|get_env|fetch_env|env::var(?:_os)?)"
    rf"|(?:os\.environ|ENV|\$_ENV|{_TABLE.pattern}|(?P<imported>environ))"
    r"(?:\.(?:get|fetch|setdefault|set|key\?|has_key\?|include\?))?"
)
#: A library's or the project's own wrapper: `env.int`, `envbool`, `mustGetEnv`, `env::set_var`.
_WRAPPER = re.compile(
    r"(?:.*\W)?(?:\w*(?:(?<![a-zA-Z])(?:[gGsS]et|[pP]ut|[uU]nset|del|must)?env|Env)"
    r"(?!iron\b|elope|oy|y)\w*|[eE]nv(?:\.|::)\w+)|(?:this\.)?configService\.get\w*"
)
_SETTER = re.compile(r"(?i)(?:(?:set|put|stub)_?env\w*|\.set|set_var)$")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]{1,100}")
_DECOUPLED = re.compile(rb"(?m)^from (?:decouple|starlette\.config) import")
_TAG = re.compile(rb"""\b(?:env|envconfig):"([A-Z][A-Z0-9_]+)""")
_EXPANSION = re.compile(rb"\$(?<!\$\$)\{?([A-Z][A-Z0-9_]+)\b")
_ASSIGNED = re.compile(rb"(?:(\bexport +)|(?<![$\w{]))([A-Z][A-Z0-9_]+)(?:\+?=| in\b)")
_OF_THE_SHELL = re.compile(rb"BASH\w*|IFS|OPT(?:ARG|IND)|RANDOM|LINENO|REPLY|(?:OLD)?PWD|E?UID")


class Use(NamedTuple):
    node: Node
    #: Where the name is written.
    at: Node
    name: str
    #: As given in the use itself.
    default: Node | None = None
    is_write: bool = False


def environment_uses(syntax: Syntax, text_of: Callable[[Node], str]) -> Iterator[Use]:
    """`text_of` gives the string that a literal or a constant holds."""
    for node in syntax.of_kind(Kind.CALL, Kind.INDEX, Kind.MEMBER, Kind.ASSIGNMENT):
        table = node.child("callee") or node.child("object") or node.child("value")
        if table is None or table.end - table.start > 60 or node.role == "callee":
            continue
        written, is_write = table.written, node.role == "target"
        if node.kind in (Kind.CALL, Kind.INDEX):
            keys = node.all("key") + node.arguments
            if keys and _is_reader(syntax, written, name := text_of(keys[0])):
                default = node.keyword("default") or next(iter(keys[1:]), None)
                yield Use(node, keys[0], name, default, is_write or bool(_SETTER.search(written)))
        elif (is_sure := _TABLE.fullmatch(written)) or _OTHER_TABLE.fullmatch(written):
            # `const { PORT = 3000, HOST: host } = process.env`
            items = [item for target in node.all("target") for item in target.all("item")]
            for item in [node] if node.kind == Kind.MEMBER else items:
                if (_VARIABLE if is_sure else CAPITALS).fullmatch(item.name):
                    has_default = item.written[len(item.name) :].lstrip().startswith("=")
                    default = item.child("value") if has_default else None
                    yield Use(item, item, item.name, default, is_write)


def read_expansions(keys: Keys, skipped: frozenset[bytes] = frozenset()) -> None:
    """Each `$NAME` and `${NAME}`."""
    for found in keys.scan(_EXPANSION):
        if found[1] not in skipped and not _OF_THE_SHELL.fullmatch(found[1]):
            keys.use(ENVIRONMENT, found[1].decode(), Span(*found.span(1)))


def _is_reader(syntax: Syntax, reader: str, name: str) -> bool:
    # A request has a table of this name too, with its headers.
    if not _VARIABLE.fullmatch(name) or re.search(r"\b(?:request|req)\.env\b", reader):
        return False
    if found := _READER.fullmatch(reader):
        # A bare `environ` may be a WSGI request's.
        imported = rb"(?m)^from os import .*\benviron\b"
        return not found["imported"] or re.search(imported, syntax.source) is not None
    if not CAPITALS.fullmatch(name):
        return False
    if reader == "config":
        return _DECOUPLED.search(syntax.source) is not None
    return _WRAPPER.fullmatch(reader) is not None


def _read_code(keys: Keys) -> None:
    for use in environment_uses(keys.syntax, keys.text):
        keys.use(ENVIRONMENT, use.name, use.at, is_write=use.is_write)


def _read_tags(keys: Keys) -> None:
    for found in _TAG.finditer(keys.source):
        if keys.symbols[keys.owner(at := Span(*found.span(1)))].kind in VALUE_KINDS:
            keys.use(ENVIRONMENT, found[1].decode(), at)


def _read_script(keys: Keys) -> None:
    assigned = list(keys.scan(_ASSIGNED))
    for found in assigned:
        if found[1]:
            keys.use(ENVIRONMENT, found[2].decode(), Span(*found.span(2)), is_write=True)
    # `PORT=${PORT:-80}` does take the variable from outside.
    own = (m[2] for m in assigned if not m[1] and b"${%s:" % m[2] not in keys.source)
    read_expansions(keys, frozenset(own))


def _read_settings_classes(keys: Keys) -> None:
    """Each field of a subclass of pydantic's `BaseSettings` reads the variable of its name."""
    for found in keys.syntax.of_kind(Kind.CLASS):
        bases = (child.name for child in found.children if not child.role)
        if "BaseSettings" not in bases or (body := found.child("body")) is None:
            continue
        prefix = re.search(r"""env_prefix\s*=\s*["'](\w*)""", found.written)
        for field in (node for node in body.children if node.kind == Kind.ASSIGNMENT):
            if field.name.startswith("_") or field.name == "model_config":
                continue
            value = field.child("value")
            alias = value.keyword("validation_alias", "alias", "env") if value else None
            if alias and alias.kind == Kind.STRING:
                keys.use(ENVIRONMENT, alias.text.upper(), alias)
            elif not alias:
                keys.use(ENVIRONMENT, ((prefix[1] if prefix else "") + field.name).upper(), field)


CODE = KeyReader(read=_read_code, hints=("env", "Env", "ENV", "config(", "configService.get"))
TAGS = KeyReader(read=_read_tags, languages=("go",), hints=('env:"', 'envconfig:"'), scans=True)
SCRIPTS = KeyReader(read=_read_script, languages=("bash",), scans=True)
PYDANTIC = KeyReader(read=_read_settings_classes, languages=("python",), needs="BaseSettings")
