"""Files that hold secrets. Their values are dropped as they are read, so none can be shown."""

import re

HIDDEN_VALUE = "[hidden]"

#: Files in which no part of a line is safe to show.
_KEY_FILE = re.compile(
    r"(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*|[._]netrc|\.pgpass|\.?htpasswd|\.git-credentials"
    r"|\.vault[_-](?:pass|token)[^/]*|\.?(?:[^/]*[._-])?(?:secret|token|password)(?:\.txt)?"
    r"|[^/]*\.(?:pem|key|p8|ppk|pkcs8|jwk|asc|gpg|enc|age))$",
    re.IGNORECASE,
)
_FORMATS = r"(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|xml|csv)"
_VALUES_FILE = re.compile(
    r"(?:^|/)(?:\.env(?:[._-][^/]*)?|[^/]*\.env(?:\.(?!j2$)[^/.]+)?|\.envrc|\.flaskenv|\.dev\.vars"
    r"|\.npmrc|\.yarnrc\.yml|\.pypirc|\.my\.cnf|\.s3cfg|\.boto|\.dockercfg|kubeconfig|auth\.json"
    r"|\.docker/config\.json|\.kube/config|\.envs/.*|[^/]*\.tf(?:vars|state)(?:\.json|\.backup)?"
    r"|\.?(?:secrets|credentials)|key(?:store)?\.properties"
    rf"|(?:[^/]*[._-])?(?:secrets?|credentials?|service[_-]?account)(?:[._-][^/]*)?\.{_FORMATS}"
    rf"|\.?secrets/[^/]*\.{_FORMATS})$",
    re.IGNORECASE,
)
_IN_SECRETS_FOLDER = re.compile(r"(?:^|/)\.?secrets/[^/.]+$")
_SECRET_CONTENT = re.compile(r'^kind: *"?Secret\b|"private_key" *: *"-----BEGIN', re.MULTILINE)
_PRIVATE_KEY = re.compile(
    r"(?<=PRIVATE KEY-----)(?:(?!-----)[\w\s+/=:,\\-]){40,}(?=-----END|\Z)", re.ASCII
)
#: A key at the start of a line, with all of its value: quoted or indented lines belong to it.
_ENTRY = re.compile(
    r"""^(?P<key>(?P<indent>[ \t]*+)(?:\#[ ]?|-[ ]|export[ ]|\{[ ]?)?
        ["']?[A-Za-z_][\w.-]{0,100}+["']?
        [ \t]*+(?:=(?!=*[ \t]*$)|(?<=[A-Z_])(?<![a-z+/].)=$|:(?=[\s"'\[{])))[ \t]*+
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
    if _KEY_FILE.search(path) or _IN_SECRETS_FOLDER.search(path):
        return ""
    if "PRIVATE KEY-----" in text:
        is_secret = _SECRET_CONTENT.search(text)
        text = _PRIVATE_KEY.sub(lambda key: "\n" * key[0].count("\n"), text)
    else:
        is_secret = _SECRET_CONTENT.search(text) if "Secret" in text else None
    return _ENTRY.sub(_key_alone, text) if is_secret or _VALUES_FILE.search(path) else text


def _key_alone(entry: re.Match[str]) -> str:
    key, has_value = entry["key"] or "", (entry["value"] or "").strip("{[ \t")
    space = " " * key.endswith(":")
    return key + f"{space}{HIDDEN_VALUE}" * bool(has_value) + "\n" * entry[0].count("\n")
