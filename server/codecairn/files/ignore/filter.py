"""Which paths belong to a project. Scanning, watching and explaining all ask here.

In order: version-control data is out, `exclude` is out, `include` is in, the built-in skips are
out, what git tracks is in, and what git ignores is out.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codecairn.base.environment import client_environment, expand_home
from codecairn.base.home import user_folder
from codecairn.files.git import git_line
from codecairn.files.ignore.patterns import MAX_PATTERN_LENGTH, Patterns, ignore_file
from codecairn.files.ignore.tracked import Tracked
from codecairn.files.root import Checkout, checkout_at, find_checkout, prefix_of
from codecairn.files.settings import SETTINGS_FILE, Settings
from codecairn.files.text import read_regular, source_text
from codecairn.files.watch.stamps import Inputs

_IGNORE_FILE = ".gitignore"
_VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".jj", ".bzr"})
_SKIPPED_FOLDERS = frozenset(
    {
        ".codecairn",
        ".gradle",
        ".mypy_cache",
        ".nox",
        ".pytest_cache",
        ".ruff_cache",
        ".tox",
        "__pycache__",
        "node_modules",
    }
)
_MARKERS = {
    "pyvenv.cfg": "a virtual environment",
    "conda-meta": "a conda environment",
    "CACHEDIR.TAG": "a cache",
}
_MAX_IGNORE_BYTES = 4 * 1024 * 1024
_MOST_UNUSABLE_NAMED = 3

TIMELINE_FILE = "project_timeline.html"
#: Names that change the rules for the folder that they are in.
RULE_NAMES = frozenset({_IGNORE_FILE, ".git", *_MARKERS})


class _Layer(NamedTuple):
    """One ignore file. A root-relative path is `prefix + path[cut:]` to it."""

    patterns: Patterns
    source: str
    prefix: str
    cut: int


class Rules(NamedTuple):
    """What holds inside one folder."""

    layers: tuple[_Layer, ...] = ()  # the one that decides comes first
    tracked: Tracked | None = None
    fold_case: bool = False
    ignored: str = ""  # why git ignores the folder; tracked files are still in
    barred: str = ""  # why it is skipped; only `include` still lets something in
    included: bool = False  # it, or a folder above it, is named by `include`
    named: bool = False  # it is itself named by `include`
    nested: bool = False  # it is barred as another repository


class Filter:
    """Good for one set of settings, and until one of `inputs` changes."""

    def __init__(self, root: Path, settings: Settings, inputs: Inputs) -> None:
        self.inputs = inputs
        self._root = root
        self._include = Patterns(settings.include) if settings.include else None
        self._exclude = Patterns(settings.exclude) if settings.exclude else None
        self._checkouts: dict[str, Rules] = {}
        self._unusable: dict[Path, str] = {}
        self._own_folder = ""
        with suppress(OSError, ValueError):
            self._own_folder = user_folder().resolve().relative_to(root).as_posix()

    def tracked(self) -> list[Tracked]:
        return [rules.tracked for rules in self._checkouts.values() if rules.tracked]

    def problems(self) -> list[str]:
        """Where the rules in force are not all that git would apply."""
        failures = [tracked.problem for tracked in self.tracked() if tracked.problem]
        unusable = [text for file, text in self._unusable.items() if os.path.isfile(file)]
        if rest := len(unusable[_MOST_UNUSABLE_NAMED:]):
            unusable[_MOST_UNUSABLE_NAMED:] = [f"{rest:,} more ignore files are not fully applied."]
        return [
            *(f"Ignored files are left out even if tracked: {failure}." for failure in failures),
            *unusable,
        ]

    def refuse_file(self, rules: Rules, path: str, name: str) -> str:
        """Why a file in a folder with these rules is left out, or ""."""
        if reason := self._excluded(path, name, False):
            return reason
        included = rules.included
        if self._include and (rule := self._include.match(path, name, False)):
            if not rule.negated:
                return ""
            included = False
        if rules.barred or included:
            return rules.barred
        reason = rules.ignored or _ignored(rules.layers, path, name, False)
        return "" if reason and rules.tracked and rules.tracked.holds(path) else reason

    def approach(self, rules: Rules, path: str, name: str) -> Rules | str:
        """The rules that a subfolder inherits, or why nothing in it can be part of the project."""
        if reason := self._excluded(path, name, True):
            return reason
        if path == self._own_folder:
            return f"{path} is codecairn's own folder"
        rule = self._include.match(path, name, True) if self._include else None
        named = rule is not None and not rule.negated
        included = rules.included if rule is None else named
        ignored = rules.ignored or _ignored(rules.layers, path, name, True)
        barred = "" if named else rules.barred
        if name in _SKIPPED_FOLDERS and not (named or barred):
            barred = f"{name} folders are skipped"
        reason = barred or ("" if included else ignored)
        if reason and not (self._include and self._include.lead_below(path)):
            tracked = None if barred else rules.tracked
            if not (tracked and (tracked.holds_below(path) or tracked.holds(path))):
                return reason
        return Rules(rules.layers, rules.tracked, rules.fold_case, ignored, barred, included, named)

    def enter(self, rules: Rules, folder: str, names: Collection[str]) -> Rules:
        """The rules inside a folder, from those it inherits and the names that it holds."""
        if not folder:
            rules = self._root_rules()
        elif RULE_NAMES.isdisjoint(names):
            return rules
        elif not rules.barred:
            if ".git" in names:
                rules = self._nested_rules(rules, folder)
            marker = next((name for name in _MARKERS if name in names), "")
            if marker and not rules.named:
                rules = rules._replace(barred=f"{folder} is {_MARKERS[marker]} (it has {marker})")
        if _IGNORE_FILE not in names or rules.ignored:
            return rules
        base = f"{folder}/" if folder else ""
        file = self._root / folder / _IGNORE_FILE
        # Git does not follow a link to an ignore file in the working tree either.
        if os.path.islink(file):
            return rules
        return self._with_layer(rules, file, base + _IGNORE_FILE, len(base))

    def _excluded(self, path: str, name: str, is_folder: bool) -> str:
        if name in _VERSION_CONTROL:
            return f"{name} holds version-control data"
        if path == TIMELINE_FILE:
            return "it is the timeline that codecairn writes"
        rule = self._exclude.match(path, name, is_folder) if self._exclude else None
        if rule is None or rule.negated:
            return ""
        return f"excluded by `{rule.text}` in {SETTINGS_FILE}"

    def _root_rules(self) -> Rules:
        if "" not in self._checkouts:
            checkout = find_checkout(self._root)
            if checkout is None or checkout.top != self._root:
                self.inputs.add(self._root / ".git" / "HEAD")
            self._checkouts[""] = self._rules_above_root(checkout) if checkout else Rules()
        return self._checkouts[""]

    def _rules_above_root(self, checkout: Checkout) -> Rules:
        parts = self._root.relative_to(checkout.top).parts
        rules = self._checkout_rules(checkout, "")
        for depth, name in enumerate(parts):
            file = self.inputs.add(checkout.top.joinpath(*parts[:depth], _IGNORE_FILE))
            cut = sum(len(part) + 1 for part in parts[:depth])
            rules = self._with_layer(rules, file, str(file), cut)
            # Whoever opens an ignored folder as a project wants what is in it.
            if _ignored(rules.layers, "/".join(parts[: depth + 1]), name, True):
                return Rules()
        prefix = prefix_of(self._root, checkout.top)
        layers = (layer._replace(prefix=prefix[layer.cut :], cut=0) for layer in rules.layers)
        return rules._replace(layers=tuple(layers))

    def _nested_rules(self, rules: Rules, folder: str) -> Rules:
        checkout = checkout_at(self._root / folder)
        if checkout is None:
            # A clone that is under way has its `.git` before it has its HEAD.
            self.inputs.add(self._root / folder / ".git" / "HEAD")
            return rules
        is_worktree = checkout.git_dir != checkout.common_dir
        if rules.tracked is None:
            # A plain folder of clones is one project, but a second checkout of one is not in it.
            wanted = not (is_worktree and checkout.common_dir.is_relative_to(self._root))
        else:
            rules.tracked.nested.add(folder)
            if rules.tracked.holds_below(folder):
                return rules
            wanted = rules.tracked.holds(folder)
            if rules.tracked.problem:
                wanted = not is_worktree and "modules" in checkout.git_dir.parts
        if not (wanted or rules.named):
            kind = "another worktree" if is_worktree else "a separate git repository"
            return rules._replace(barred=f"{folder} is {kind}", nested=True)
        if folder not in self._checkouts:
            self._checkouts[folder] = self._checkout_rules(checkout, folder)
        # Including a repository lets it in under its own ignore rules.
        return self._checkouts[folder]

    def _checkout_rules(self, checkout: Checkout, base: str) -> Rules:
        home = Path(expand_home("~"))
        user = Path(client_environment().get("XDG_CONFIG_HOME") or home / ".config") / "git"
        for file in (checkout.common_dir / "config", home / ".gitconfig", user / "config"):
            self.inputs.add(file)
        wanted = r"^core\.(excludesfile|ignorecase)$"
        listed = git_line(checkout.top, "config", "-z", "--get-regexp", wanted).split("\0")
        values = {key: value for key, _, value in (entry.partition("\n") for entry in listed)}
        fold_case = values.get("core.ignorecase", "no").lower() in ("true", "yes", "on", "1", "")
        excludes = expand_home(values.get("core.excludesfile", user / "ignore"))
        rules = Rules(tracked=Tracked(self._root, base, checkout.git_dir), fold_case=fold_case)
        for file in (checkout.top / excludes, checkout.common_dir / "info" / "exclude"):
            if file != checkout.top:
                cut = len(base) + 1 if base else 0
                rules = self._with_layer(rules, self.inputs.add(file), str(file), cut)
        return rules

    def _with_layer(self, rules: Rules, file: Path, source: str, cut: int) -> Rules:
        self._unusable.pop(file, None)
        try:
            text = source_text(read_regular(file, _MAX_IGNORE_BYTES))
        except OSError as error:
            # Naming the null device is the usual way to have no excludes file.
            if os.path.isfile(file):
                self._unusable[file] = f"The rules in {source} are not applied: {error.strerror}."
            return rules
        if any(len(line) > MAX_PATTERN_LENGTH for line in text.split("\n") if line[:1] != "#"):
            self._unusable[file] = f"A pattern in {source} is too long, and is not applied."
        patterns = ignore_file(text, rules.fold_case)
        if not patterns.rules:
            return rules
        return rules._replace(layers=(_Layer(patterns, source, "", cut), *rules.layers))


def _ignored(layers: tuple[_Layer, ...], path: str, name: str, is_folder: bool) -> str:
    for patterns, source, prefix, cut in layers:
        if rule := patterns.match(prefix + path[cut:], name, is_folder):
            return "" if rule.negated else f"ignored by `{rule.text}` in {source}, line {rule.line}"
    return ""
