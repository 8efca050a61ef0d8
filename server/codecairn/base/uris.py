"""`file:` URIs, including those of Windows network shares, whose server is the URI's host."""

import os
import re
from pathlib import Path, PurePath
from urllib.parse import unquote, urlsplit


def file_of(uri: object) -> Path | None:
    """None for anything but a well-formed `file:` URI of an absolute path."""
    path = Path(path_in(uri, windows=os.name == "nt") if isinstance(uri, str) else "")
    return path if path.is_absolute() else None


def path_in(uri: str, *, windows: bool) -> str:
    """The path with forward slashes, or "" if the URI names no file."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return ""
    host, path = unquote(parts.netloc), unquote(parts.path)
    if parts.scheme != "file" or "\0" in host + path:
        return ""
    # `localhost` means no host, unless a share follows it, as in \\localhost\c$.
    has_drive = windows and re.match("/[A-Za-z]:", path)
    if host and (host != "localhost" or (windows and not has_drive)):
        return f"//{host}{path}"
    return path[1:] if has_drive else path


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a URI with a host, so a share's server is written as part of the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())
