"""The variables that a client must be asked to pass on. An entry names them and holds no value."""

from collections.abc import Mapping
from typing import Any

#: These hold, or may hold, a token or a signature.
_SECRETS = (
    *("CODECAIRN_GITHUB_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"),
    *("CODECAIRN_AZURE_URL", "TESTIGO_RECALL_AZURE_URL"),
    *("CODECAIRN_AZURE_SAS", "TESTIGO_RECALL_AZURE_SAS"),
)
_SETTINGS = (
    *("CODECAIRN_HOME", "CODECAIRN_ROOT", "MPM_PROJECT_ROOT", "CODECAIRN_IDLE_SECONDS"),
    *("CODECAIRN_TRANSPORT", "CODECAIRN_WATCH", "CODECAIRN_PARSE_SECONDS", "CODECAIRN_UPDATE_REPO"),
    *("CODECAIRN_DB_PATH", "TESTIGO_RECALL_DB_PATH", "PR_IMPACT_DB_PATH"),
    *("CODECAIRN_REPO", "TESTIGO_RECALL_REPO", "PR_IMPACT_REPO", "CODECAIRN_REPO_NAME"),
    *("CODECAIRN_RELEASE_TAG", "TESTIGO_RECALL_RELEASE_TAG"),
    *("CODECAIRN_GITHUB_API_URL", "GITHUB_API_URL"),
    *("CODECAIRN_CA_BUNDLE", "CODECAIRN_SYNC_SECONDS", "CODECAIRN_KB_MAX_MB", "AZURE_CONFIG_DIR"),
    *("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"),
    *("NO_PROXY", "no_proxy", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"),
    *("XDG_CONFIG_HOME", "BROWSER", "DISPLAY", "WAYLAND_DISPLAY"),
)


def for_codex(present: Mapping[str, Any]) -> dict[str, Any]:
    """Beyond a few such as PATH and HOME, Codex passes on only what `env_vars` lists."""
    own = present.get("env_vars")
    listed = own if isinstance(own, list) else []
    return {"env_vars": [*listed, *(n for n in (*_SETTINGS, *_SECRETS) if n not in listed)]}


def for_gemini(present: Mapping[str, Any]) -> dict[str, Any]:
    """Gemini CLI withholds whatever looks like a secret, unless `env` asks for it by name."""
    own = present.get("env")
    return {"env": {name: f"${name}" for name in _SECRETS} | (own if isinstance(own, dict) else {})}
