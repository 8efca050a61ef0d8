"""Translation keys, as the English catalogue defines them, and the calls that name one."""

import re

from codecairn.languages.keys import KeyReader, Keys, KeySpace, Span
from codecairn.languages.packs.configuration import LOCALES, MESSAGES, entries_in

TRANSLATION = KeySpace("translation", "translation", "translation")

_PLURALS = ("zero", "one", "two", "few", "many", "other")
_PLURAL_ENDING = re.compile(rf"_(?:ordinal_)?(?:{'|'.join(_PLURALS)}|plural)$")
_KEY = rb"""(?P<quote>["'])(?P<key>[^"'\n#${}\\]+)(?P=quote)"""
_END = rb"(?=\s*[,)]| *(?:-?%>|\}|#|$|if |unless ))"
_RUBY = re.compile(
    rb"(?:\bI18n\.|\bhelpers\.|(?<![\w.:@]))(?:t!?|translate|l)(?:\(\s*| )"
    rb"(?::(?P<symbol>\w+)|" + _KEY + b")" + _END,
    re.MULTILINE,
)
#: Redmine and others pass a key to a helper that translates it.
_RUBY_OPTION = re.compile(rb"\b(?:label|caption)(?::| *=>) *:(?P<key>[a-z]+_\w+)")
_SCOPE = re.compile(r"""scope(?::| *=>) *(\[[^]]*\]|["'][\w.]+["']|\S+)""")
_SCRIPT = re.compile(
    rb"(?=[$t.ik])"  # most places are ruled out by this alone
    rb"(?:(?<![\w$])(?:\$?t[ce]?|\$_|translate)\(\s*|\.instant\(|(?:i18nKey|keypath)=)" + _KEY
    + rb"(?!\s*\+)"
)  # fmt: skip
_NAMESPACE = re.compile(
    rb"""\b(?:use|get|with)Translations?\(\s*\[?(?:["']([\w./-]+)["'])?"""
    rb"""(?:[^)]*keyPrefix: *["']([\w.-]+))?"""
)
_PHP = re.compile(
    rb"(?:(?<![\w>:$])(?:__|trans|trans_choice|lang|choice)|Lang::(?:get|choice))\(\s*"
    + _KEY
    + rb"(?=\s*[,)])"
)
_JAVA = re.compile(rb"""(?:getMessage\(\s*"|message *= *"\{)(?P<key>[\w.-]+)(?=\}?"\s*[,)])""")
_THYMELEAF = re.compile(rb"#\{(?P<key>[\w.-]+)[(}]")
_LAZY = (
    r"(?:^|/)app/(?:views/(.*/)_?([^/.]+)\.[^/]*"
    r"|(?:controllers|mailers)/(.+?)(?:_controller)?\.rb)$"
)
_OPTIONAL = re.compile(rb"""\s*,\s*["']|[^\n]*\bdefault""")


def _read_catalogue(keys: Keys) -> None:
    language = "json" if keys.path.endswith(".json") else "yaml"
    entries = entries_in(language, keys.source)
    place = re.search(LOCALES + r"\.\w+$", keys.path)
    # Rails puts the locale above its keys, and i18next has a file for each namespace.
    has_locale = all(re.fullmatch(r"en(?:[_-]US)?", entry.path[0]) for entry in entries)
    group = (place["group"] or "") if place and not has_locale else ""
    prefix = () if group in ("", "translation", "translations", "index", "default") else (group,)
    plural = {entry.path[:-1] for entry in entries if entry.path[-1] == "other"}
    plural -= {entry.path[:-1] for entry in entries if entry.path[-1] not in _PLURALS}
    for entry in entries:
        path = entry.path[has_locale:]
        is_whole = not entry.has_keys or entry.path in plural
        if path and is_whole and "-" not in path and entry.path[:-1] not in plural:
            key = ".".join(path)
            if (ending := _PLURAL_ENDING.search(key)) and _has_plural(keys, key[: ending.start()]):
                key = key[: ending.start()]
            keys.define(TRANSLATION, ".".join((*prefix, key)), entry.key, end=entry.end)


def _has_plural(keys: Keys, key: str) -> bool:
    """A key may end in `_other` or `_one` without being a plural."""
    last = key.rpartition(".")[2].encode()
    return b'"%s_plural"' % last in keys.source or all(
        b'"%s_%s"' % (last, form) in keys.source for form in (b"one", b"other")
    )


def _read_messages(keys: Keys) -> None:
    for entry in entries_in("properties", keys.source):
        keys.define(TRANSLATION, entry.path[0], entry.key, end=entry.end)


def _use(keys: Keys, found: re.Match[bytes], key: str = "", part: str = "key") -> None:
    is_required = not _OPTIONAL.match(keys.source, found.end())
    at = Span(*found.span(part))
    keys.use(TRANSLATION, key or found[part].decode(), at, is_required=is_required)


def _read_ruby(keys: Keys) -> None:
    for found in keys.scan(_RUBY):
        part = "symbol" if found["symbol"] else "key"
        key, rest = found[part].decode(), keys.source[found.end() : found.end() + 200]
        options = re.split(r"\)|(?<!,)\n", rest.decode(errors="ignore"))[0]
        if scope := _SCOPE.search(options):
            is_literal = re.fullmatch(r"""(?:[][, ]|:\w+|["'][\w.]+["'])+""", scope[1])
            key = ".".join([*re.findall(r"[\w.]+", scope[1]), key]) if is_literal else "."
        if not key.startswith("."):
            _use(keys, found, key, part)
    for found in keys.scan(_RUBY_OPTION):
        keys.use(TRANSLATION, found["key"].decode(), Span(*found.span("key")))


def _read_lazy(keys: Keys) -> None:
    """Rails completes `t(".title")` from the view's path, or from the controller's and action's."""
    place = re.search(_LAZY, keys.path)
    for found in keys.scan(_RUBY):
        if place and (found["key"] or b"").startswith(b"."):
            action = keys.symbols[keys.owner(Span(*found.span()))].name
            scope = f"{place[3]}/{action}" if place[3] else place[1] + place[2]
            _use(keys, found, scope.replace("/", ".") + found["key"].decode())


def _read_script(keys: Keys) -> None:
    scopes = list(keys.scan(_NAMESPACE)) if b"Translation" in keys.source else []
    for found in keys.scan(_SCRIPT):
        key = found["key"].decode()
        scope = next((s for s in reversed(scopes) if s.start() < found.start()), None)
        prefix = [part.decode() for part in scope.groups() if part] if scope else []
        if named := re.fullmatch(r"([\w/-]+):(\S+)", key):
            prefix, key = [named[1]], named[2]
        _use(keys, found, ".".join([*(p for p in prefix if p != "translation"), key]))


def _reader(language: str, pattern: re.Pattern[bytes], needs: str = "") -> KeyReader:
    def read(keys: Keys) -> None:
        for found in keys.scan(pattern):
            _use(keys, found)

    return KeyReader(read=read, languages=(language,), needs=needs, scans=True)


CATALOGUES = KeyReader(read=_read_catalogue, languages=("yaml", "json"), paths=LOCALES + r"\.\w+$")
BUNDLES = KeyReader(read=_read_messages, languages=("properties",), paths=MESSAGES)
RUBY = KeyReader(read=_read_ruby, languages=("ruby",), scans=True)
LAZY = KeyReader(read=_read_lazy, languages=("ruby",), paths=_LAZY, scans=True)
SCRIPT = KeyReader(read=_read_script, languages=("typescript",), scans=True)
PHP = _reader("php", _PHP)
JAVA = _reader("java", _JAVA, "essage")
THYMELEAF = _reader("html", _THYMELEAF, "th:")
