"""A project's optional `.codecairn.toml`."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from codecairn.base.errors import InvalidFile, OutsideProject
from codecairn.files.paths import real_path
from codecairn.files.text import read_document

SETTINGS_FILE = ".codecairn.toml"
FORMAT_VERSION = 1

_MAX_SETTINGS_BYTES = 1024 * 1024
_Pattern = Annotated[str, Meta(max_length=1000)]


class Settings(Struct, frozen=True, kw_only=True):
    version: Annotated[int, Meta(ge=1)] = FORMAT_VERSION
    #: Patterns as in .gitignore, for what is indexed although git or a built-in rule skips it.
    include: tuple[_Pattern, ...] = ()
    #: Patterns for what is left out. They win over `include`.
    exclude: tuple[_Pattern, ...] = ()
    #: From a lower-case ending with its dot, such as ".pyx", to a language's name.
    extensions: dict[str, str] = field(default_factory=dict)
    max_file_bytes: Annotated[int, Meta(ge=1, le=1024**3)] = 4 * 1024 * 1024
    max_files: Annotated[int, Meta(ge=1)] = 500_000
    repo_name: Annotated[str, Meta(max_length=200)] = ""
    watch: Literal["auto", "portable", "poll"] = "auto"


def load_settings(root: Path) -> Settings:
    """The defaults if there is no file. Raises InvalidFile, naming the line or the key."""
    try:
        document = read_document(real_path(root, SETTINGS_FILE), _MAX_SETTINGS_BYTES)
    except OutsideProject as error:
        raise _invalid("it is a link out of the project") from error
    if document is None:
        return Settings()
    try:
        # Text pasted from a web page brings no-break spaces with it.
        table = tomllib.loads(document.text.replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        raise _invalid(f"it is not valid TOML: {error}") from error
    try:
        settings = msgspec.convert(_tidy(table), Settings, strict=False)
    except msgspec.ValidationError as error:
        raise _invalid(str(error).replace("`$.", "`")) from error
    extensions = {
        "." + ending.strip().lower().lstrip("*."): language.strip().lower()
        for ending, language in settings.extensions.items()
    }
    return msgspec.structs.replace(settings, extensions=extensions)


def _tidy(table: dict[str, Any]) -> dict[str, Any]:
    """Accepts what people commonly type for the documented form, and refuses unknown keys."""
    tidy = {key.strip().lower().replace("-", "_"): value for key, value in table.items()}
    version = tidy.get("version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InvalidFile(
            f"{SETTINGS_FILE} has version {version}, and this codecairn reads {FORMAT_VERSION}",
            "Upgrade codecairn.",
        )
    known = Settings.__struct_fields__
    if unknown := [key for key in tidy if key not in known]:
        raise _invalid(f"`{unknown[0][:80]}` is not a setting; they are {', '.join(known)}")
    for key in ("include", "exclude"):
        patterns = tidy.get(key, [])
        if isinstance(patterns, str | list):
            tidy[key] = [
                _pattern(p) for p in ([patterns] if isinstance(patterns, str) else patterns)
            ]
    if isinstance(tidy.get("watch"), str):
        tidy["watch"] = tidy["watch"].strip().lower()
    return tidy


def _pattern(given: object) -> object:
    if not isinstance(given, str):
        return given
    # A backslash is a Windows separator here; `[*]` matches a special character.
    return re.sub(r"^(!?)\./", r"\1/", given.strip().replace("\\", "/"))


def _invalid(cause: str) -> InvalidFile:
    return InvalidFile(f"{SETTINGS_FILE} cannot be used: {cause}", "Correct or remove the file.")
