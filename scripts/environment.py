"""Sets up the checkout's `.venv` for the scripts beside this file.

It uses uv when there is one, else venv and pip with the versions in uv.lock. It reads nothing
from standard input and writes nothing to standard output: they may be carrying a protocol.
The syntax suits Python 3.8, so that an old `python3` can still find a newer one.
"""

from __future__ import annotations

import hashlib
import os
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
VENV = CHECKOUT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / ("python.exe" if os.name == "nt" else "python")

_STAMP = VENV / "codecairn-synced.txt"


def ensure(*, dev: bool) -> None:
    """Install what is missing, with the development tools if `dev`. Quick when nothing is."""
    if _is_synced(dev):
        return
    # An editor and an agent often start together.
    with open(CHECKOUT / "pyproject.toml", "rb") as lock:
        if os.name != "nt":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_synced(dev):
            _sync(dev)


def become(*command: str) -> None:
    """Replace this process, so that signals and pipes reach the command itself."""
    if os.name != "nt":
        os.execv(command[0], command)
    import subprocess

    sys.exit(subprocess.call(command))


def locked_versions() -> str:
    """The versions in uv.lock, as a constraints file. This alone needs Python 3.11."""
    import tomllib

    lock = tomllib.loads((CHECKOUT / "uv.lock").read_text(encoding="utf-8"))
    pins = []
    for package in lock["package"]:
        if "registry" in package["source"]:
            markers = " or ".join(f"({each})" for each in package.get("resolution-markers", ()))
            pins.append(f"{package['name']}=={package['version']}" + (markers and f"; {markers}"))
    return "\n".join(pins) + "\n"


def _is_synced(dev: bool) -> bool:
    return PYTHON.exists() and _read_stamp() in (_stamp(dev), _stamp(True))


def _stamp(dev: bool) -> list[str]:
    inputs = b"".join((CHECKOUT / name).read_bytes() for name in ("uv.lock", "pyproject.toml"))
    return [ascii(str(CHECKOUT)), hashlib.sha256(inputs).hexdigest(), "dev" if dev else "run"]


def _read_stamp() -> list[str]:
    return _STAMP.read_text().splitlines() if _STAMP.is_file() else []


def _sync(dev: bool) -> None:
    import shutil

    print(f"codecairn: setting up {VENV}", file=sys.stderr, flush=True)
    if _read_stamp()[:1] not in ([], _stamp(dev)[:1]):
        # The checkout has moved, and an environment is full of absolute paths.
        shutil.rmtree(VENV)
    if uv := shutil.which("uv"):
        _run(uv, "sync", "--frozen", "--inexact", *([] if dev else ["--no-dev"]))
    else:
        _sync_with_pip(dev)
    _run(str(PYTHON), "-m", "compileall", "-q", str(CHECKOUT / "server"))
    _STAMP.write_text("\n".join(_stamp(dev)) + "\n")


def _sync_with_pip(dev: bool) -> None:
    if not PYTHON.exists():
        _run(_recent_python(), "-m", "venv", "--clear", "--without-pip", str(VENV))
    advice = "Install uv, or Python's venv support (python3-venv on Debian and Ubuntu)."
    _run(str(PYTHON), "-m", "ensurepip", advice=advice)
    # The environment's Python is recent enough to read TOML.
    _run(str(PYTHON), __file__, *(["dev"] if dev else []))


def _install_locked(dev: bool) -> None:
    import tomllib

    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    constraints = VENV / "constraints.txt"
    constraints.write_text(locked_versions())
    tools = project["dependency-groups"]["dev"] if dev else []
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _run(*pip, "--constraint", str(constraints), "--editable", ".", *tools)


def _recent_python() -> str:
    import shutil

    if sys.version_info[:2] >= (3, 11):  # noqa: UP036
        return sys.executable
    found = (shutil.which(f"python3.{minor}") for minor in range(11, 20))
    return next(filter(None, found), None) or sys.exit(
        "codecairn needs Python 3.11 or later, or uv."
    )


def _run(*command: str, advice: str = "Mend the fault above and run this again.") -> None:
    import subprocess

    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(VENV)}
    environment.pop("VIRTUAL_ENV", None)
    status = subprocess.call(
        command, cwd=CHECKOUT, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr
    )
    if status:
        sys.exit(f"codecairn: set-up failed. {advice}")


if __name__ == "__main__":
    _install_locked(dev="dev" in sys.argv[1:])
