"""Files that hold secrets. Their values are dropped as they are read, so none can be shown."""

import re

from codecairn.facts.roles import role_by_kind, role_by_place

HIDDEN_VALUE = "[hidden]"

#: Files in which no part of a line is safe to show.
_KEY_FILE = re.compile(
    r"(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*|[._]netrc|\.pgpass|\.?htpasswd|\.git-credentials"
    r"|\.vault[_-](?:pass|token)[^/]*|\.?secrets/[^/.]+"
    r"|[^/]*\.(?:pem|key|p8|ppk|pkcs8|jwk|asc|gpg|enc|age))$",
    re.IGNORECASE,
)
_VALUES_FILE = re.compile(
    r"(?:^|/)(?:\.env(?:[._-][^/]*)?|[^/]*\.env(?:\.(?!j2$)[^/.]+)?|\.envrc|\.flaskenv|\.dev\.vars"
    r"|\.npmrc|\.yarnrc\.yml|\.pypirc|\.my\.cnf|\.s3cfg|\.boto|\.dockercfg|kubeconfig"
    r"|\.docker/config\.json|\.kube/config|\.envs/.*|[^/]*\.tf(?:vars|state)(?:\.json|\.backup)?"
    r"|\.?(?:secrets|credentials)|key(?:store)?\.properties)$|^auth\.json$",
    re.IGNORECASE,
)
# These go by a word in the name, which a mail's template or a translation may have too.
_FORMATS = r"(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|xml|csv)"
_NAMED_AS_KEY = re.compile(r"(?:^|[/._-])(?:secret|token|password|api_?key)(?:\.txt)?$", re.I)
_NAMED_AS_VALUES = re.compile(
    rf"(?:^|[/._-])(?:secrets?|credentials?|service[_-]?account)(?:[/._-][^/]*)?\.{_FORMATS}$", re.I
)
_SECRET_DOCUMENT = re.compile(r'^kind: *"?Secret\b|"private_key" *: *"-----BEGIN', re.MULTILINE)
_DOCUMENT_START = re.compile(r"^(?=---$)", re.MULTILINE)
_PRIVATE_KEY = re.compile(
    r"(?<=PRIVATE KEY-----)(?:(?!-----)[\w\s+/=:,\\-]){40,}(?=-----END|\Z)", re.ASCII
)
#: A key at the start of a line, with all of its value: quoted or indented lines belong to it.
_ENTRY = re.compile(
    r"""^(?P<key>(?P<indent>[ \t]*+)(?:\#[ ]?|-[ ]|export[ ]|\{[ ]?)?
        ["']?[A-Za-z_][\w.-]{0,100}+["']?
        [ \t]*+(?:=|:(?=[\s"'\[{])))[ \t]*+
        (?P<value>
            \"{3}(?s:.*?)(?:\"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z)
            | "(?:[^"\\]|\\(?s:.))*+"? | '[^']*+'? | `[^`]*+`?
            | <<-?(?P<end>\w+)(?s:.*?)(?:^[ \t]*(?P=end)$|\Z)
            | [{\[]?[ \t]*$
            | (?:.*\\\n)*+.*(?:\n+(?P=indent)[ \t]+\S.*)*+
        ).*
    |^.+""",
    re.MULTILINE | re.VERBOSE,
)


def without_secrets(path: str, text: str) -> str:
    """A text that is not source, on the same lines. A file of secrets keeps only its keys."""
    is_prose = role_by_kind(path) == "templates" or role_by_place(path) in ("locales", "docs")
    if _KEY_FILE.search(path) or (not is_prose and _NAMED_AS_KEY.search(path)):
        return ""
    if _VALUES_FILE.search(path) or (not is_prose and _NAMED_AS_VALUES.search(path)):
        return _keys_alone(text)
    if "Secret" not in text and "PRIVATE KEY-----" not in text:
        return text
    return "".join(
        _keys_alone(document) if _SECRET_DOCUMENT.search(document) else _without_keys(document)
        for document in _DOCUMENT_START.split(text)
    )


def _without_keys(text: str) -> str:
    return _PRIVATE_KEY.sub(lambda key: "\n" * key[0].count("\n"), text)


def _keys_alone(text: str) -> str:
    return _ENTRY.sub(_key_alone, _without_keys(text))


def _key_alone(entry: re.Match[str]) -> str:
    key, value = entry["key"] or "", (entry["value"] or "").strip("{[ \t")
    # The last line of a value in base64 looks like a key that is set to nothing.
    if key.endswith("=") and not value.strip("=") and (value or not key.isupper()):
        key = value = ""
    space = " " * key.endswith(":")
    return key + f"{space}{HIDDEN_VALUE}" * bool(value) + "\n" * entry[0].count("\n")
