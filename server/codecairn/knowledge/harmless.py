"""Which literals may be published. Any other is withheld, whatever it is called."""

import re

from codecairn.base.words import split_words, word_set
from codecairn.facts.syntax import Kind, Node
from codecairn.knowledge.redaction import names_a_secret, redact_route

_LIMITS = word_set(
    "age attempts backoff burst capacity concurrency deadline debounce delay expiration expire "
    "expires expiry interval lifetime limit max maximum min minimum quota retries retry size "
    "threshold throttle timeout tries ttl workers"
)
#: Words that mark a length of time, in the names of functions, constants and keywords.
TIME_WORDS = word_set(
    "day days duration hour hours microsecond millis millisecond milliseconds minute minutes ms "
    "second seconds secs span timedelta weeks"
)
_QUANTITIES = _LIMITS | TIME_WORDS | {"count", "len", "length", "period", "port", "range", "status"}
_BOUNDS = frozenset(["ge", "gt", "le", "lt"])
_CONVERSIONS = frozenset(["int", "float", "str", "Number", "parseInt", "into", "to_string"])
_ROUTE_WORDS = frozenset(["endpoint", "path", "pathname", "route"])
# Booleans as text, and the members of enumerations that all programs share.
_COMMON_WORDS = word_set(
    "true false yes no on off none null auto get head post put patch delete options http https "
    "debug info warn warning error critical development staging production localhost utf-8 utf8 "
    "ascii json undefined function object string number boolean symbol bigint"
)
_NUMBER = r"(?:0[xob][\da-f_]+|\d[\d_]*(?:\.\d*)?(?:e-?\d+)?|\.\d+)"
_QUANTITY = re.compile(
    rf"(?i)[\s(+-]*{_NUMBER}(?:[\s()*<+/-]+{_NUMBER})*_? ?[a-z]{{0,3}}(?:32|64|ze)?\)*"
)
_SMALL = re.compile(r"(?i)-?(?:\d{1,2}(?:\.\d{1,2})?|100)[ulf]{0,2}|'(?:\\?.)'")
_ORDERING = re.compile(r"(?:[<>]=? ?)+")
_SYMBOL = re.compile(r":+[a-z_]+[?!=]?")
_SETTING_KEY = re.compile(r"[A-Z]+(?:_[A-Z]+)*|__[a-z_]+__")
#: What takes the name of a permission, of middleware or of another model.
_NAMING = re.compile(
    r"(?i).*(?:permissions?(?:_?or\w*|_required)?|middleware)|roles?|rolesallowed|secured"
    r"|foreign_?key|relationship|back_populates|class_name|related_name|manytomanyfield|mappedby"
    r"|fields|unique_together"
)
_NAME = re.compile(r"[A-Za-z]+(?:[-_.:][A-Za-z]+)*(?::\d{1,3},\d{1,2})?")
_ACCESS_RULE = re.compile(
    r"(?:(?:has|is|permit|deny)[A-Za-z]+\((?:'[A-Za-z_.:-]+',? ?)*\)(?: and | or )?)+"
)
_SETTINGS = re.compile(r"(?i)config|setting|env|attr")


def is_harmless(literal: Node, text: str, about: str = "") -> bool:
    """`text` is the literal without its quotes. `about` names the setting that it is a value of."""
    if _SMALL.fullmatch(text) or len(text) < 3 or re.fullmatch(r"(?:[\W_]|\\[nrt]){1,3}", text):
        return True
    if literal.children:
        return False
    place, names = _context(literal)
    if literal.kind == Kind.STRING and (_is_setting_key(literal) or _is_a_name(literal)):
        return True
    if any(map(names_a_secret, names := [*names, about])):
        return False
    words = {word for name in names for word in split_words(name)}
    if _QUANTITY.fullmatch(text):
        is_bound = place.kind == Kind.OPERATION and _ORDERING.fullmatch(place.text)
        return bool(
            is_bound
            or words & _QUANTITIES
            or _BOUNDS.intersection(names)
            or any(map(is_limit, names))
        )
    if text.startswith("/") and words & _ROUTE_WORDS:
        return redact_route(text) == text
    # A member of an enumeration repeats its name, as in `RED = "red"`.
    is_member = place.kind == Kind.ASSIGNMENT and split_words(place.name) == split_words(text)
    # So does a symbol, `:red`, or a key that is written without quotes.
    is_symbol = _SYMBOL.fullmatch(":" * (literal.role == "key") + literal.written)
    return bool(is_member or is_symbol) or text.lower() in _COMMON_WORDS


def is_harmless_value(text: str, about: str) -> bool:
    """For a value in a configuration file, where `about` is its key."""
    if _SMALL.fullmatch(text) or text.lower() in _COMMON_WORDS:
        return not names_a_secret(about)
    is_quantity = _QUANTITY.fullmatch(text) and _QUANTITIES.intersection(split_words(about))
    return bool(is_quantity) and not names_a_secret(about)


def is_limit(name: str) -> bool:
    return not _LIMITS.isdisjoint(split_words(name)) or name.startswith("MAX")


def _context(literal: Node) -> tuple[Node, list[str]]:
    """What takes the literal, past any arithmetic or conversion, and the names met on the way."""
    names: list[str] = []
    inner = literal
    for outer in literal.ancestors():
        if outer.kind == Kind.OPERATION:
            names += [
                name for other in outer.children if other is not inner for name in _names(other)
            ]
            if outer.text not in ("*", "**", "+", "-", "/", "<<", "or", "||", "??", "?:"):
                return outer, names
        elif outer.kind == Kind.CALL:
            names += _names(outer) if outer.arguments[:1] != [inner] else [outer.name]
            if outer.name not in _CONVERSIONS:
                return outer, names
        elif outer.kind in (Kind.PAIR, Kind.ASSIGNMENT):
            return outer, [*names, outer.name] if inner.role == "value" else []
        elif outer.kind == Kind.SWITCH and inner.kind == Kind.CASE:
            return outer, [name for subject in outer.all("subject") for name in _names(subject)]
        elif outer.kind != Kind.MEMBER and inner.role != "label":
            return outer, names
        inner = outer
    return inner, names


def _names(node: Node) -> list[str]:
    """What an expression is called: `a.b`, `a["b"]` and `get("b")` are all called b."""
    keys = [*node.all("key"), *node.arguments[:1]]
    own = [node.name] if node.kind != Kind.STRING else []
    return own + [key.text for key in keys if key.kind == Kind.STRING]


def _is_a_name(string: Node) -> bool:
    """As in `checkPermission("book-update")`, `middleware(["auth"])` and `ForeignKey("Order")`."""
    given = string.parent if string.role == "item" and string.parent else string
    taker = given.parent
    if _ACCESS_RULE.fullmatch(string.text):
        return True
    if taker is None or not _NAME.fullmatch(string.text) or given.role == "key":
        return False
    is_first = given.role == "value" or taker.arguments[:1] == [given]
    return is_first and _NAMING.fullmatch(taker.name) is not None


def _is_setting_key(string: Node) -> bool:
    """The name of a setting or an attribute, as in `config["SECRET_KEY"]`."""
    lookup = string.parent
    if lookup is None or not _SETTING_KEY.fullmatch(string.text):
        return False
    is_key = lookup.kind == Kind.INDEX or lookup.arguments[:1] == [string]
    is_key = is_key or (lookup.name in ("getattr", "hasattr") and lookup.arguments[1:2] == [string])
    holder = lookup.child("object") or lookup.child("callee")
    return is_key and holder is not None and _SETTINGS.search(holder.written[-40:]) is not None
