"""Keeping secrets out of prose, routes and addresses. Code passes through `quoting` instead.

Prose has no syntax that tells a value from a word, so secrets are recognised by their shapes.
"""

import re

from codecairn.base.words import split_words, word_set

REDACTED = "[redacted]"
#: Stands for a literal that is not published.
WITHHELD = "…"

_SECRET_WORDS = word_set(
    "password passwords passwd pw pwd pass passphrase secret secrets token credential credentials "
    "apikey salt pin dsn sas authorization bearer webhook"
)
_KINDS_OF_KEY = word_set(
    "api access account app auth client encryption hmac jwt license master private shared sign "
    "signing ssh"
)
_KNOWN_SHAPES = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)"
    r"|\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[srp]k[_-](?:live|test|proj|ant)[_-]|whsec_"
    r"|AIza|pypi-Ag|SG\.)[\w.-]{8,}"
    r"|\bsk-\w{16,}|\b(?:AKIA|ASIA)[A-Z0-9]{12,}|\beyJ[\w-]{8,}\.[\w.-]{8,}"
    r"|(?<=hooks\.slack\.com/)[\w/]+",
    re.DOTALL,
)
_IN_ADDRESS = re.compile(r"(://)(?:[^/\s:@]{0,200}:\S{1,200}|[^/\s]{1,200})(?=@[\w\[])")
_AFTER_SCHEME = re.compile(r"\b((?:Bearer|Basic) )(?=[\w+/.-]{0,200}[\d=])[\w+/=.-]{8,}")
_LONG_RUN = re.compile(r"[A-Za-z0-9+/_=-]{20,}")
_ASSIGNED = re.compile(
    r"""\b([A-Za-z_][\w-]{1,60})(["'`]?(?: ?[=:] ?| is | defaults to ))"""
    r"""("[^"\s]{1,200}"|'[^'\s]{1,200}'|[^\s"'`,;&()\[\]{}=]{4,200}(?=[\s"'`,;&)]|$))"""
)
_QUERY_VALUE = re.compile(r"(://[^\s?]{1,300}\?)[^\s\"'`)]{1,1000}")
_RUN = re.compile(r"[A-Za-z0-9]+")
_FEW_DIGITS = re.compile(r"[A-Za-z]*(?:\d{1,4}(?:[A-Z][A-Za-z]*|[a-z]{3}[A-Za-z]*)?)?")


def names_a_secret(name: str) -> bool:
    """`API_TOKEN` does, and `TOKEN_TTL` does not."""
    words = split_words(name)
    if words[-1:] == ["key"]:
        return name.isupper() or not _KINDS_OF_KEY.isdisjoint(words[-2:-1])
    return bool(words) and words[-1] in _SECRET_WORDS


def is_wordlike(run: str) -> bool:
    """Whether letters and digits read as words, as `oauth2` and `byUserId` do."""
    if len(run) <= 4 or not run.isascii():
        return True
    return bool(_FEW_DIGITS.fullmatch(run)) and len(run) / len(split_words(run)) >= 2.5


def redact(text: str) -> str:
    """For prose, and as a last check on anything."""
    text = _KNOWN_SHAPES.sub(REDACTED, text)
    text = _IN_ADDRESS.sub(rf"\1{REDACTED}", text)
    text = _QUERY_VALUE.sub(rf"\1{REDACTED}", text)
    text = _AFTER_SCHEME.sub(rf"\1{REDACTED}", text)
    text = _LONG_RUN.sub(lambda run: REDACTED if _looks_random(run[0]) else run[0], text)
    return _ASSIGNED.sub(_without_value, text)


def redact_message(text: str) -> str:
    """An error's message keeps only what reads as words."""
    return _RUN.sub(lambda run: run[0] if is_wordlike(run[0]) else WITHHELD, redact(text))


def redact_route(path: str) -> str:
    """A segment that does not read as words becomes a parameter, which still matches others."""

    def segment(text: str) -> str:
        is_plain = all(map(is_wordlike, _RUN.findall(text))) and redact(text) == text
        return text if is_plain else "{}"

    return "/".join(map(segment, path.split("/")))


def redact_address(name: str) -> str:
    """For an import or a requirement, which can be an address with a credential in it."""
    return redact_route(re.sub(r"(?<=://).*@|[?#].*", "", name)) if "://" in name else name


def _without_value(found: re.Match[str]) -> str:
    name, joint, value = found.groups()
    is_setting = joint == "=" and value.lower() not in ("none", "null", "true", "false")
    is_value = (
        value[0] in "\"'" or is_setting or re.search(r"[A-Za-z]\d|\d[A-Za-z!]|\w[!@#$]", value)
    )
    names_one = name.lower() == "sig" or names_a_secret(name)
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
