"""Django's settings and Flask's configuration, each of which a variable in capitals defines."""

import re

from codecairn.facts.symbols import HIDDEN, LOCAL, VALUE_KINDS
from codecairn.facts.syntax import Kind
from codecairn.frameworks.settings.environment import CAPITALS
from codecairn.languages.keys import KeyReader, Keys, KeySpace, Span

DJANGO = KeySpace("django setting", "setting", "django setting", is_settable=True, is_open=True)
FLASK = KeySpace("flask config", "setting", "flask config", is_settable=True, is_open=True)

_IMPORT = re.compile(rb"from django\.conf import [^\n]*\bsettings\b(?! as)")
_SETTING = re.compile(
    rb"""settings(?<![\w.]settings)(?:\.([A-Z][A-Z0-9_]+)\b( *=(?!=))?"""
    rb"""|, ["']([A-Z][A-Z0-9_]+)["'])"""
)
#: Django has defaults for these, so that a project need not set them.
_BUILT_IN = re.compile(
    r"(?:ADMINS|ALLOWED_HOSTS|APPEND|AUTH|AUTHENTICATION|CACHES?|CSRF|DATABASES?|DATA_UPLOAD|DATE"
    r"|DATETIME|DEBUG|DEFAULT_(?:AUTO|CHARSET|FILE|FROM)|EMAIL|FILE_UPLOAD|FIRST_DAY|FORCE_SCRIPT"
    r"|INSTALLED_APPS|INTERNAL_IPS|LANGUAGES?|LOCALE_PATHS|LOGGING|LOGIN|LOGOUT|MANAGERS|MEDIA"
    r"|MIDDLEWARE|PASSWORD|SECURE|SERVER_EMAIL|SESSION|STATIC|STATICFILES|STORAGES|TEMPLATES"
    r"|TIME|USE_(?:I18N|L10N|TZ|X|THOUSAND)|X_FRAME)(?:_\w+)?"
)
_CONFIG = re.compile(
    rb"""app\.config(?:\[|\.get\(|\.setdefault\()["']([A-Z]\w+)["'](\] *=(?!=))?"""
)


def _read_definitions(keys: Keys) -> None:
    has_classes = "settings" not in keys.path and not keys.path.endswith("defaults.py")
    for index, symbol in enumerate(keys.symbols[:]):
        is_variable = symbol.kind in VALUE_KINDS and not symbol.flags & (HIDDEN | LOCAL)
        if is_variable and CAPITALS.fullmatch(symbol.name):
            if not symbol.parent and not has_classes:
                keys.alias(DJANGO, symbol.name, keys.span_of(symbol), index)
            elif has_classes or "Config" in keys.symbols[symbol.parent].name:
                keys.alias(FLASK, symbol.name, keys.span_of(symbol), index)


def _read_uses(keys: Keys) -> None:
    for found in keys.scan(_SETTING) if _IMPORT.search(keys.source) else ():
        part = 1 if found[1] else 3
        name, is_write = found[part].decode(), bool(found[2])
        is_required = part == 1 and not is_write and not _BUILT_IN.fullmatch(name)
        keys.use(DJANGO, name, Span(*found.span(part)), is_write=is_write, is_required=is_required)


def _read_overrides(keys: Keys) -> None:
    for call in keys.calls("override_settings", "modify_settings", "settings"):
        for pair in call.all("argument"):
            if pair.kind == Kind.PAIR and CAPITALS.fullmatch(pair.name):
                keys.use(DJANGO, pair.name, pair, is_write=True)


def _read_config(keys: Keys) -> None:
    for found in keys.scan(_CONFIG):
        is_write = bool(found[2]) or b"setdefault" in found[0]
        keys.use(FLASK, found[1].decode(), Span(*found.span(1)), is_write=is_write)


DEFINITIONS = KeyReader(
    read=_read_definitions,
    languages=("python",),
    paths=r"(?:^|/)(?:settings/\w+|(?:\w+_)?settings(?:_\w+)?|defaults|config)\.py$",
    scans=True,
)
USES = KeyReader(read=_read_uses, languages=("python",), needs="django.conf import", scans=True)
OVERRIDES = KeyReader(
    read=_read_overrides, languages=("python",), hints=("_settings(", "self.settings(")
)
CONFIG = KeyReader(read=_read_config, languages=("python",), needs="app.config", scans=True)
