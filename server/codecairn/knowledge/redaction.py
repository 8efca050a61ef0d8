"""Keeping values that look like secrets out of facts, which get published."""

import re
from itertools import pairwise

from codecairn.base.words import split_words

REDACTED = "[redacted]"

_SECRET_WORDS = frozenset(
    "password passwords passwd pwd pass passphrase secret secrets token credential credentials "  # noqa: SIM905
    "apikey salt pin dsn sas authorization bearer webhook".split()
)
_KINDS_OF_KEY = frozenset(
    "api access account app auth client encryption hmac jwt license master private shared sign "  # noqa: SIM905
    "signing ssh".split()
)
_KNOWN_SHAPES = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)"
    r"|\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[srp]k[_-](?:live|test|proj|ant)[_-]|whsec_"
    r"|AIza|pypi-Ag|SG\.)[\w.-]{8,}"
    r"|\bsk-\w{16,}|\b(?:AKIA|ASIA)[A-Z0-9]{12,}|\beyJ[\w-]{8,}\.[\w.-]{8,}"
    r"|(?<=hooks\.slack\.com/)[\w/]+",
    re.DOTALL,
)
_IN_ADDRESS = re.compile(r"(://[^/\s:@]{0,200}:)[^\s]{1,200}(?=@[\w\[])")
_AFTER_SCHEME = re.compile(r"\b((?:Bearer|Basic) )(?=[\w+/.-]{0,200}[\d=])[\w+/=.-]{8,}")
_LONG_RUN = re.compile(r"[A-Za-z0-9+/_=-]{20,}")
_ASSIGNED = re.compile(
    r"""\b([A-Za-z_][\w-]{1,60})(["'`]?(?: ?[=:] ?| is | defaults to ))"""
    r"""("[^"\s]{1,200}"|'[^'\s]{1,200}'|[^\s"'`,;&()\[\]{}=]{4,200}(?=[\s"'`,;&)]|$))"""
)
_LITERAL = re.compile(
    r""""{3}.*?(?:"{3}|$)|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|`[^`]*`?|\b\d{4,}\b"""
)
_NAME = re.compile(r"[A-Za-z_][\w-]*")
_CLAUSE_END = re.compile(r",|&&|\band\b|;")
_LOOKUP = re.compile(r"(?:[\w)\]]\[|(?:[Gg]et\w*|pop|fetch|[Ee]nv|var|has\w*)\()\s*$")


def is_secret_name(name: str) -> bool:
    words = split_words(name)
    return (
        not _SECRET_WORDS.isdisjoint(words)
        or (name.isupper() and words[-1:] == ["key"])
        or any(kind in _KINDS_OF_KEY and word in ("key", "keys") for kind, word in pairwise(words))
    )


def redact(text: str) -> str:
    """For prose, and as a last check on anything."""
    text = _KNOWN_SHAPES.sub(REDACTED, text)
    text = _IN_ADDRESS.sub(rf"\1{REDACTED}", text)
    text = _AFTER_SCHEME.sub(rf"\1{REDACTED}", text)
    text = _LONG_RUN.sub(lambda run: REDACTED if _looks_random(run[0]) else run[0], text)
    return _ASSIGNED.sub(_without_value, text)


def redact_code(code: str) -> str:
    """Also hides any literal that is given to, or compared with, something named like a secret."""

    def literal(found: re.Match[str]) -> str:
        before, after = code[max(found.start() - 200, 0) : found.start()], code[found.end() :]
        is_key = _LOOKUP.search(before) or re.match(r"\s*(?::\s|(?:not )?in\b)", after)
        if is_key or not found[0].strip("\"'`"):
            return found[0]
        clauses = _CLAUSE_END.split(before)
        near = "".join(clauses[-1:] if _NAME.search(clauses[-1].rstrip("bfru")) else clauses[-2:])
        if compared := re.match(r"\s*(?:[!=]==?|\.equals\w*\()[^,&|]{1,80}", after):
            near += compared[0]
        names = [name for name in _NAME.findall(near) if is_secret_name(name)]
        if found[0].isdigit():
            # TOKEN_TTL = 3600 is a limit; PIN = 1234 and `len(token) > 4096` differ likewise.
            is_bound = re.search(r"[<>]=?\s*$", before)
            names = [n for n in names if split_words(n)[-1] in _SECRET_WORDS and not is_bound]
        return REDACTED if names else found[0]

    return redact(_LITERAL.sub(literal, code))


def _without_value(found: re.Match[str]) -> str:
    name, joint, value = found.groups()
    is_setting = joint == "=" and value.lower() not in ("none", "null", "true", "false")
    is_value = (
        value[0] in "\"'" or is_setting or re.search(r"[A-Za-z]\d|\d[A-Za-z!]|\w[!@#$]", value)
    )
    last = split_words(name)[-1:]
    names_one = name.lower() == "sig" or (
        is_secret_name(name) and {*last} <= {*_SECRET_WORDS, "key"}
    )
    is_type = joint == ": " and re.fullmatch(r"(?:[A-Z][a-z]+\d*){2,}", value)
    if names_one and is_value and not is_type and REDACTED not in value:
        return f"{name}{joint}{REDACTED}"
    # The value may itself be a name with a value, as in `dsn: password=...`.
    return f"{name}{joint}{_ASSIGNED.sub(_without_value, value)}"


def _looks_random(run: str) -> bool:
    """Names and paths are made of words; keys keep switching between digits and letter cases."""
    for piece in [run, *re.split(r"[/_=-]", run)]:
        parts = split_words(piece)
        letters = sum(map(len, parts))
        numbers = sum(part.isdigit() for part in parts)
        if letters >= 20 and numbers >= 3 and letters / len(parts) < 3.4:
            return True
        if letters >= 24 and letters / len(parts) < 2.6:
            return True
    return re.fullmatch(r"[0-9a-fA-F]{32,}", run) is not None
