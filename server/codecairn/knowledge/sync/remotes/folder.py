"""Knowledge files in a local or shared folder."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from codecairn.files.text import write_atomically
from codecairn.knowledge.sync.remotes.base import (
    Page,
    Remote,
    RemoteFile,
    conflict,
    is_knowledge_name,
)

_LOCK_SECONDS = 60


class Folder(Remote):
    kind = "local"

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self.label = self.address = str(path)

    def files(self, pages: dict[str, Page]) -> list[RemoteFile]:
        """Those in subfolders too, as in a container. Hidden files and folders are passed over."""
        found = []
        folders = [""]
        for prefix in folders:
            try:
                with os.scandir(self._path / prefix) as listing:
                    entries = {e.name: e for e in listing if not e.name.startswith(".")}
            except OSError:
                if not prefix:
                    raise
                continue
            for name, entry in entries.items():
                if entry.is_dir(follow_symlinks=False):
                    folders.append(f"{prefix}{name}/")
                elif is_knowledge_name(name):
                    with suppress(OSError):
                        found.append(described(prefix + name, entry.path, f"{name}-wal" in entries))
        return found

    def find(self, name: str) -> RemoteFile | None:
        try:
            return described(name, str(self._path / name))
        except FileNotFoundError:
            return None

    def download(self, file: RemoteFile, target: Path) -> None:
        shutil.copyfile(file.address, target)

    def upload(self, name: str, source: Path, replacing: RemoteFile | None) -> None:
        from filelock import FileLock

        self._path.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path / f".{name}.lock", timeout=_LOCK_SECONDS):
            if self.find(name) != replacing:
                raise conflict(name)
            write_atomically(self._path / name, source.read_bytes())


def described(name: str, path: str, may_have_log: bool = True) -> RemoteFile:
    """A local file as it is now. Raises OSError."""
    status = os.stat(path)
    version = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"
    if may_have_log:
        # A database in WAL mode changes there first.
        with suppress(OSError):
            log = os.stat(f"{path}-wal")
            version += f" {log.st_mtime_ns} {log.st_size}"
    return RemoteFile(name, version, status.st_size, path)


def modified(file: RemoteFile) -> float:
    """When a file from `described` was last written, in seconds since the epoch."""
    return int(file.version.partition(" ")[0]) / 1e9
