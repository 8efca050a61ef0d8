"""The files that a filter lets in, brought up to date a path or a folder at a time."""

import os
import stat
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from codecairn.base.paths import folder_of, folders_above
from codecairn.files.ignore.filter import RULE_NAMES, Filter, Rules
from codecairn.files.settings import SETTINGS_FILE
from codecairn.files.text import well_formed
from codecairn.files.watch.stamps import Stamp, stamp_of

_READABLE_BY_ALL = 0o444

NO_SUCH_FILE = "there is no such file"


class _Folder(NamedTuple):
    rules: Rules
    children: set[str]  # the paths directly in it that are in `files`, `skipped` or the folders


class Listing:
    """Not thread-safe. `watch` is called before a folder is listed, `forget` once it is gone."""

    def __init__(
        self, root: Path, watch: Callable[[str], None], forget: Callable[[str], None]
    ) -> None:
        self.files: dict[str, Stamp] = {}
        self.skipped: dict[str, str] = {}
        #: What differs since its owner last cleared it. None is a file that is gone.
        self.changed: dict[str, Stamp | None] = {}
        #: Some files are left out because there are too many.
        self.overfull = False
        self._root = root
        self._base = f"{root}{os.sep}"
        self._watch = watch
        self._forget = forget
        self._folders: dict[str, _Folder] = {}
        self._filter: Filter
        self._max_files = 0

    def rebuild(self, path_filter: Filter, max_files: int) -> None:
        """List everything again."""
        self._filter = path_filter
        if max_files < len(self.files):
            self._drop("")
        self._max_files = max_files
        self.overfull = False
        self._walk([("", Rules())])
        self._use_room()

    def recheck(self, paths: Iterable[str]) -> None:
        """Look again at these files, and at everything in these folders."""
        done: set[str] = set()
        for path in sorted({self._affected(path) for path in paths}):
            if not path:
                self.rebuild(self._filter, self._max_files)
                return
            above = folders_above(path)
            if above[0] in self._folders and done.isdisjoint(above):
                done.add(path)
                self._recheck(above[0], path)
        self._use_room()

    def explain(self, path: str) -> str:
        if path in self.files:
            return ""
        for place in reversed((path, *folders_above(path))):
            if reason := self.skipped.get(place or "."):
                return reason
        if folder := self._folders.get(path):
            rules = folder.rules
            return "" if folder.children else rules.barred or rules.ignored
        first = self._first_unlisted(path)
        parent, _, name = first.rpartition("/")
        if parent not in self._folders:
            return "the project has not been scanned yet"
        rules = self._folders[parent].rules
        if first != path or os.path.isdir(self._base + first):
            verdict = self._filter.approach(rules, first, name)
        else:
            verdict = self._filter.refuse_file(rules, first, name)
        if verdict and isinstance(verdict, str):
            return verdict
        if not os.path.lexists(self._base + path):
            return NO_SUCH_FILE
        return self._limit() if self.overfull else "it is not listed under this spelling"

    def _use_room(self) -> None:
        """Files that have gone make room for ones that were turned away."""
        if self.overfull and len(self.files) < self._max_files:
            self.rebuild(self._filter, self._max_files)

    def _affected(self, path: str) -> str:
        """The path to look at when something happened to this one."""
        parent, _, name = path.rpartition("/")
        return self._first_unlisted(parent if name in RULE_NAMES else path)

    def _first_unlisted(self, path: str) -> str:
        if folder_of(path) in self._folders:
            return path
        downwards = reversed(folders_above(path))
        return next((above for above in downwards if above not in self._folders), path)

    def _recheck(self, parent: str, path: str) -> None:
        folder = self._folders[parent]
        queue: list[tuple[str, Rules]] = []
        if self._take(folder.rules, path, path.rpartition("/")[2], None, queue):
            folder.children.add(path)
        else:
            folder.children.discard(path)
            self._drop(path)
        self._walk(queue)

    def _walk(self, queue: list[tuple[str, Rules]]) -> None:
        while queue:
            path, inherited = queue.pop()
            self._watch(path)
            try:
                with os.scandir(self._base + path) as found:
                    entries = {entry.name: entry for entry in found}
            except OSError as error:
                self._drop(path)
                if not path or not isinstance(error, FileNotFoundError | NotADirectoryError):
                    self.skipped[path or "."] = f"the folder cannot be read: {error.strerror}"
                continue
            rules = self._filter.enter(inherited, path, entries)
            prefix = f"{path}/" if path else ""
            children = set()
            for name in sorted(entries):
                child = prefix + name
                if self._take(rules, child, name, entries[name], queue):
                    children.add(child)
            if old := self._folders.get(path):
                for gone in old.children - children:
                    self._drop(gone)
            self._folders[path] = _Folder(rules, children)
            if rules.nested and not children:
                self.skipped[path] = rules.barred
            else:
                self.skipped.pop(path or ".", None)

    def _take(
        self,
        rules: Rules,
        path: str,
        name: str,
        entry: os.DirEntry[str] | None,
        queue: list[tuple[str, Rules]],
    ) -> bool:
        """Record one entry, or queue it if it is a folder. False if it is absent or left out."""
        try:
            status = None if entry else os.lstat(self._base + path)
            if _is_folder(entry, status):
                return self._take_folder(rules, path, name, queue)
            if self._filter.refuse_file(rules, path, name):
                return False
            status = entry.stat(follow_symlinks=False) if entry else status
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return False
        except OSError as error:
            return self._skip(path, f"it cannot be read: {error.strerror}")
        assert status is not None
        if reason := self._obstacle(path, status):
            return self._skip(path, reason)
        stamp = stamp_of(status)
        if (old := self.files.get(path)) is None:
            if path in self._folders or path in self.skipped:
                self._drop(path)
            if len(self.files) >= self._max_files:
                self.overfull = True
                return False
        if old != stamp:
            self.files[path] = self.changed[path] = stamp
        return True

    def _take_folder(
        self, rules: Rules, path: str, name: str, queue: list[tuple[str, Rules]]
    ) -> bool:
        inherited = self._filter.approach(rules, path, name)
        if isinstance(inherited, str):
            return False
        if well_formed(name) != name:
            return self._skip(path, "its name is not UTF-8")
        if self.overfull and path not in self._folders:
            return self._skip(path, self._limit())
        if path in self.files:
            self._drop(path)
        queue.append((path, inherited))
        return True

    def _obstacle(self, path: str, status: os.stat_result) -> str:
        mode = status.st_mode
        if not path.isascii() and well_formed(path) != path:
            return "its name is not UTF-8"
        if stat.S_ISREG(mode):
            if mode & _READABLE_BY_ALL == _READABLE_BY_ALL or os.access(self._base + path, os.R_OK):
                return ""
            return "it cannot be read: Permission denied"
        if not (stat.S_ISLNK(mode) or stat.S_ISDIR(mode)):
            return "it is a pipe, a socket or a device"
        try:
            target = Path(os.path.realpath(self._base + path, strict=True))
        except OSError:
            return "it is a link that is broken or loops"
        if not target.is_relative_to(self._root):
            return "it is a link out of the project"
        # Following it would give every definition in the target a twin.
        name = _shown(target.relative_to(self._root).as_posix())
        return f"it is a link to {name}, and links are not followed"

    def _limit(self) -> str:
        return f"the project has over {self._max_files:,} files (`max_files` in {SETTINGS_FILE})"

    def _skip(self, path: str, reason: str) -> bool:
        self._drop(path)
        self.skipped[_shown(path)] = reason
        return True

    def _drop(self, top: str) -> None:
        queue = [top]
        for path in queue:
            if self.files.pop(path, None) is not None:
                self.changed[path] = None
            elif (folder := self._folders.pop(path, None)) is not None:
                self._forget(path)
                queue += folder.children
            self.skipped.pop(_shown(path), None)


def _is_folder(entry: os.DirEntry[str] | None, status: os.stat_result | None) -> bool:
    """Not for a link to one, nor for a Windows junction, which may lead anywhere."""
    if entry and os.name != "nt":
        return entry.is_dir(follow_symlinks=False)
    status = entry.stat(follow_symlinks=False) if entry else status
    is_junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
    return status is not None and stat.S_ISDIR(status.st_mode) and not is_junction


def _shown(path: str) -> str:
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")
