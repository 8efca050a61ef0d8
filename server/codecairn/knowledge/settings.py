"""Where one connection's knowledge comes from. Only its environment is read, never a project."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from codecairn.base.environment import expand_home

_ALIASES = {
    "DB_PATH": ("TESTIGO_RECALL_DB_PATH", "PR_IMPACT_DB_PATH"),
    "REPO": ("TESTIGO_RECALL_REPO", "PR_IMPACT_REPO"),
    "GITHUB_TOKEN": ("GITHUB_TOKEN", "GH_TOKEN"),
    "GITHUB_API_URL": ("GITHUB_API_URL",),
    "RELEASE_TAG": ("TESTIGO_RECALL_RELEASE_TAG",),
    "AZURE_URL": ("TESTIGO_RECALL_AZURE_URL",),
    "AZURE_SAS": ("TESTIGO_RECALL_AZURE_SAS",),
    "CA_BUNDLE": ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"),
}
# A SAS can hold a comma, in `spr=https,http`.
_SEPARATOR = re.compile(r"(?<!spr=https),|,(?!http(?:[&,\s]|$))")


@dataclass(frozen=True, kw_only=True)
class KnowledgeSettings:
    paths: tuple[Path, ...] = ()
    github_repos: tuple[str, ...] = field(default=(), repr=False)
    github_api: str = "https://api.github.com"
    github_token: str = field(default="", repr=False)
    release_tag: str = "knowledge-base"
    # An address may carry a SAS of its own.
    azure_urls: tuple[str, ...] = field(default=(), repr=False)
    azure_sas: str = field(default="", repr=False)
    ca_bundle: str = ""
    #: The `*_PROXY` variables, by the word before the underscore. One may hold a password.
    proxies: Mapping[str, str] = field(default_factory=dict, repr=False)
    sync_seconds: float = 600
    max_bytes: int = 512 << 20
    repo_name: str = ""
    #: Settings that could not be used, in words for `notes`.
    problems: tuple[str, ...] = ()

    @property
    def has_sources(self) -> bool:
        return bool(self.paths or self.github_repos or self.azure_urls)


def read_settings(environment: Mapping[str, str], cwd: Path) -> KnowledgeSettings:
    """`CODECAIRN_<NAME>` wins over its aliases, and a blank value counts as unset."""
    defaults = KnowledgeSettings()
    problems: list[str] = []

    def text(name: str) -> str:
        names = (f"CODECAIRN_{name}", *_ALIASES.get(name, ()))
        return next(filter(None, (environment.get(each, "").strip() for each in names)), "")

    def entries(name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(text(name))))))

    def place(given: str) -> Path:
        return Path(os.path.normpath(cwd / expand_home(given)))

    def number(name: str, default: float) -> float:
        try:
            value = float(text(name) or default)
        except ValueError:
            value = math.nan
        if 0 < value < 1e9:
            return value
        problems.append(f"CODECAIRN_{name} is not a positive number, so {default:g} is used.")
        return default

    # Answers name each path, and an address that is put among them by mistake may be signed.
    paths = [each for each in entries("DB_PATH") if not re.search(r"://|\bsig=", each)]
    if len(paths) < len(entries("DB_PATH")):
        problems.append("CODECAIRN_DB_PATH takes no address: use CODECAIRN_AZURE_URL.")
    return KnowledgeSettings(
        paths=tuple(dict.fromkeys(map(place, paths))),
        github_repos=entries("REPO"),
        github_api=(text("GITHUB_API_URL") or defaults.github_api).rstrip("/"),
        github_token=text("GITHUB_TOKEN"),
        release_tag=text("RELEASE_TAG") or defaults.release_tag,
        azure_urls=entries("AZURE_URL"),
        azure_sas=text("AZURE_SAS").removeprefix("?"),
        ca_bundle=text("CA_BUNDLE") and str(place(text("CA_BUNDLE"))),
        proxies={
            name.lower().removesuffix("_proxy"): value
            for name, value in sorted(environment.items())
            if name.lower().endswith("_proxy") and value
        },
        sync_seconds=max(number("SYNC_SECONDS", defaults.sync_seconds), 0.1),
        max_bytes=int(number("KB_MAX_MB", defaults.max_bytes >> 20) * (1 << 20)),
        repo_name=text("REPO_NAME"),
        problems=tuple(problems),
    )
