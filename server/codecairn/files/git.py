"""Asking git, without running anything that a repository's configuration names."""

import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import NamedTuple

from codecairn.base.environment import client_environment
from codecairn.base.errors import GitFailed, InvalidArgument
from codecairn.files.root import find_checkout, prefix_of
from codecairn.files.text import decode

_CONFIGURATION = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "color.ui": "false",
    "log.showSignature": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "diff.autoRefreshIndex": "true",  # or a file that was only touched would differ
    "diff.submodule": "short",
    "gc.auto": "0",
    "maintenance.auto": "false",
}
_VARIABLES = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Other GIT_ variables, such as those that a hook inherits, would point at another repository.
_INHERITED = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_SSH", "GIT_SSL_", "GIT_ASKPASS")
_PROTOCOLS = "file:git:http:https:ssh"
#: Settings that name a program for a fetch to run.
_TRANSPORT_PROGRAM = re.compile(
    r"core\.(sshcommand|gitproxy|askpass|alternaterefscommand)"
    r"|credential\.(.*\.)?helper|remote\..*\.(uploadpack|vcs)"
)
_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_NO_DRIVERS = ("--no-ext-diff", "--no-textconv", "--no-color")
# Looking inside a submodule's working tree would use the submodule's own configuration.
_NO_SUBMODULES = "--ignore-submodules=dirty"
_OPTIONS = {
    "blame": ("--no-textconv",),
    "diff": (*_NO_DRIVERS, _NO_SUBMODULES),
    "diff-files": (*_NO_DRIVERS, _NO_SUBMODULES),
    "diff-index": (*_NO_DRIVERS, _NO_SUBMODULES),
    "diff-tree": _NO_DRIVERS,
    "log": _NO_DRIVERS,
    "show": _NO_DRIVERS,
    "status": (_NO_SUBMODULES,),
}
_FILTERING = frozenset({"blame", "diff", "diff-files", "diff-index", "hash-object", "status"})
_COMPARING = frozenset({"-m", "--modified"})  # these make `ls-files` read files too


class Repository(NamedTuple):
    """What git does not know, or cannot say because it is not installed, is ""."""

    top: Path
    common_dir: Path
    prefix: str  # of the root within the top level: "" or "services/api/"
    branch: str  # "" on a detached head
    commit: str
    origin: str  # without credentials
    author: str


def repository(root: Path) -> Repository | None:
    """The repository around a root, as it is now. Costs three short runs of git."""
    if (checkout := find_checkout(root)) is None:
        return None
    branch = git_line(root, "symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")
    listed = git_line(root, "config", "-z", "--get-regexp", r"^(user\.name|remote\..*\.url)$")
    values = {key: value for key, _, value in (e.partition("\n") for e in listed.split("\0"))}
    remotes = [value for key, value in values.items() if key.startswith("remote.")]
    origin = values.get("remote.origin.url") or next(iter(remotes), "")
    return Repository(
        top=checkout.top,
        common_dir=checkout.common_dir,
        prefix=prefix_of(root, checkout.top),
        branch=branch,
        commit=commit_of(root, "HEAD"),
        origin=re.sub(r"(?<=://)[^/]*@", "", origin),
        author=values.get("user.name", ""),
    )


def git(
    root: Path,
    command: str,
    *options: str,
    revisions: Sequence[str] = (),
    paths: Sequence[str] = (),
    feed: bytes | None = None,
    timeout: float = 60,
    fetch: bool = False,
) -> bytes:
    """The output of `git command options revisions -- paths`, run in `root`.

    Whatever a user gave belongs in `revisions`, `paths` or `feed` (standard input), where it
    cannot act as an option or a pattern. Raises GitFailed, or InvalidArgument for a revision.
    With `fetch`, a partial clone may get missing objects from its remote.
    """
    for revision in revisions:
        _check_revision(revision)
    arguments = [command, *_OPTIONS.get(command, ()), *options, *revisions]
    if paths or (revisions and command in _OPTIONS):
        arguments += ["--", *paths]
    filters = command in _FILTERING or not _COMPARING.isdisjoint(options)
    own_keys = _own_keys(root) if filters or fetch else []
    overrides = _CONFIGURATION | _without_filters(own_keys)
    obstacle = next(filter(_TRANSPORT_PROGRAM.fullmatch, own_keys), "")
    protocols = _PROTOCOLS if fetch and not obstacle else "none"
    done = _run(root, arguments, overrides, feed, timeout, protocols)
    if done.returncode:
        said = decode(done.stderr).strip()
        cause = said.partition("\n")[0].removeprefix("fatal: ")
        advice = f"Check that `git status` works in {root}, and that the revision exists."
        if "promisor remote" in said:
            why = f"it would run what its `{obstacle}` names" if obstacle else cause
            cause = f"this partial clone lacks old files, and did not fetch them: {why}"
            advice = "Run `git diff --stat` with the same base once, which fetches them."
        raise GitFailed(
            f"git {command} failed: {cause[:300] or f'status {done.returncode}'}", advice
        )
    return done.stdout


def log_stream(
    root: Path, *options: str, start: str, path: str, seconds: float
) -> Generator[bytes, None, None]:
    """The output of `git log` for one path, as it comes. Closing the generator ends git.

    Raises TimeoutError when the seconds have passed, and GitFailed.
    """
    _check_revision(start)
    arguments = ["log", *_OPTIONS["log"], *options, start, "--", path]
    command, environment = _command(root, arguments, _CONFIGURATION, "none")
    with subprocess.Popen(
        command,
        bufsize=0,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        creationflags=_NO_WINDOW,
    ) as process:
        assert process.stdout
        ends = time.monotonic() + seconds
        timer = threading.Timer(seconds, process.kill)
        timer.start()
        try:
            while chunk := process.stdout.read(65536):
                yield chunk
            status = process.wait()
        finally:
            timer.cancel()
            process.kill()
    if status and time.monotonic() >= ends:
        raise TimeoutError
    if status:
        raise GitFailed("git log failed", f"Check that `git log` works in {root}.")


def git_line(
    root: Path,
    command: str,
    *options: str,
    revisions: Sequence[str] = (),
    paths: Sequence[str] = (),
) -> str:
    """A short answer as text, or "" where git has none or fails."""
    try:
        output = git(root, command, *options, revisions=revisions, paths=paths)
    except GitFailed:
        return ""
    return output.decode(errors="replace").rstrip("\r\n")


def fields(output: bytes) -> list[str]:
    """The fields of `-z` output, spelt as the file system's names are."""
    return os.fsdecode(output).removesuffix("\0").split("\0") if output else []


def commit_of(root: Path, revision: str) -> str:
    """The full id of the commit that a revision names, or "" if it names none."""
    if not revision:
        return ""
    _check_revision(revision)
    return git_line(root, "rev-parse", "--quiet", "--verify", revisions=[f"{revision}^{{commit}}"])


def files_at(root: Path, revision: str, paths: Sequence[str]) -> dict[str, bytes]:
    """By root-relative path, the content at a revision of those files that it has.

    A partial clone fetches the ones that it lacks.
    """
    commit = revision if _OBJECT_ID.fullmatch(revision) else commit_of(root, revision)
    found = blobs(root, [f"{commit}:./{path}" for path in paths], fetch=True) if commit else {}
    return {name.partition(":./")[2]: data for name, data in found.items()}


def blobs(root: Path, names: Sequence[str], *, fetch: bool = False) -> dict[str, bytes]:
    """The content of those that exist, by their names, such as `HEAD:./a.py`."""
    asked = [name for name in names if not re.search(r"[\0\n\r]", name)]
    feed = b"".join(os.fsencode(f"{name}\n") for name in asked)
    output = git(root, "cat-file", "--batch", feed=feed, fetch=fetch) if asked else b""
    found: dict[str, bytes] = {}
    at = 0
    for name in asked:
        end = output.index(b"\n", at)
        header = re.fullmatch(rb"[0-9a-f]+ (\w+) (\d+)", output[at:end])
        at = end + 1
        if header:
            if header[1] == b"blob":
                found[name] = output[at : at + int(header[2])]
            at += int(header[2]) + 1
    return found


def is_shallow(root: Path) -> bool:
    return bool(shallow_edge(root))


def shallow_edge(root: Path) -> bytes:
    """The commits whose parents a clone lacks. A fetch that deepens it changes them, not HEAD."""
    checkout = find_checkout(root)
    try:
        return (checkout.common_dir / "shallow").read_bytes() if checkout else b""
    except FileNotFoundError:
        return b""


def is_partial(root: Path) -> bool:
    """Whether the clone leaves objects on its remote until they are needed."""
    pattern = r"^(extensions\.partialclone|remote\..*\.promisor)$"
    return bool(git_line(root, "config", "--get-regexp", pattern))


def _check_revision(revision: str) -> None:
    if not revision or revision.startswith("-") or re.search(r"[\0\n\r]", revision):
        raise InvalidArgument(
            f"{revision[:200]!r} is not a git revision", "Name a branch, a tag or a commit."
        )


def _own_keys(root: Path) -> list[str]:
    """What the repository's configuration sets, as opposed to the user's."""
    listed = fields(_run(root, ["config", "-z", "--show-scope", "--list"], {}, None, 60).stdout)
    return [
        entry.partition("\n")[0]
        for scope, entry in zip(listed[::2], listed[1::2], strict=False)
        if scope not in ("system", "global", "command")
    ]


def _without_filters(own_keys: list[str]) -> dict[str, str]:
    """Switches off the repository's own clean filters. The user's, such as Git LFS, stay."""
    return {
        f"{key.rpartition('.')[0]}.{name}": value
        for key in own_keys
        if key.startswith("filter.")
        for name, value in (("clean", ""), ("smudge", ""), ("process", ""), ("required", "false"))
    }


def _command(
    root: Path, arguments: list[str], overrides: dict[str, str], protocols: str
) -> tuple[list[str], dict[str, str]]:
    """The command line, and its environment."""
    environment = {
        name: value
        for name, value in client_environment().items()
        if not name.startswith("GIT_") or name.startswith(_INHERITED)
    }
    environment |= _VARIABLES | {"GIT_ALLOW_PROTOCOL": protocols}
    options = []
    for number, (key, value) in enumerate(overrides.items()):
        # `-c` would split a filter's name at an equals sign.
        if "=" in key:
            environment[f"CODECAIRN_GIT_{number}"] = value
            options.append(f"--config-env={key}=CODECAIRN_GIT_{number}")
        else:
            options += ["-c", f"{key}={value}"]
    program = shutil.which("git", path=environment.get("PATH"))
    # Windows looks in the working directory first, which may be the project.
    if program is None or not os.path.isabs(program):
        raise GitFailed("git was not found", "Install git and put it on PATH.")
    return [program, "--no-pager", "-C", str(root), *options, *arguments], environment


def _run(
    root: Path,
    arguments: list[str],
    overrides: dict[str, str],
    feed: bytes | None,
    timeout: float,
    protocols: str = "none",
) -> subprocess.CompletedProcess[bytes]:
    command, environment = _command(root, arguments, overrides, protocols)
    try:
        return subprocess.run(
            command,
            input=feed or b"",
            capture_output=True,
            env=environment,
            timeout=timeout,
            creationflags=_NO_WINDOW,
        )
    except subprocess.TimeoutExpired as error:
        raise GitFailed(
            f"git {arguments[0]} took more than {timeout:g} s", "Ask about less, or try again."
        ) from error
    except (OSError, ValueError) as error:
        raise GitFailed(f"git could not be run: {error}", "Check that git works here.") from error
