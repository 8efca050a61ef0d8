"""The per-user folder, which holds indexes, downloaded knowledge, the socket and logs."""

import os
from contextlib import suppress
from pathlib import Path


def user_folder(*parts: str) -> Path:
    """A folder under the per-user one, created for its owner alone.

    XDG variables are not read: some clients strip the environment, and all must agree.
    If it cannot be created, the first write into it fails, and says what could not be stored.
    """
    named = os.environ.get("CODECAIRN_HOME")
    folder = Path(named).expanduser().absolute() if named else Path.home() / ".codecairn"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for depth in range(len(parts)):
            folder.joinpath(*parts[: depth + 1]).mkdir(mode=0o700, exist_ok=True)
    return folder.joinpath(*parts)
