"""Which files an index holds, and why it lacks the others. It takes no lock."""

from codecairn.files.paths import is_within
from codecairn.files.settings import SETTINGS_FILE
from codecairn.files.tree import Tree
from codecairn.index.contents import Contents
from codecairn.languages.registry import language_for

_SEARCHED = "; any text in it is still searched"


def skipped(tree: Tree, contents: Contents) -> dict[str, str]:
    entries = contents.disk.copy().items()
    return tree.skipped | {path: entry.skipped for path, entry in entries if entry.skipped}


def partly_parsed(contents: Contents) -> dict[str, str]:
    entries, files = contents.disk.copy().items(), contents.table.graph.files.copy().items()
    manifests = {path: entry.problem for path, entry in entries if entry.problem}
    return manifests | {path: file.problem for path, file in files if file.problem}


def explain(tree: Tree, contents: Contents, path: str) -> str:
    if reason := tree.explain(path):
        return f"left out: {reason}"
    entry, files = contents.disk.get(path), contents.table.graph.files
    if entry is not None and entry.skipped:
        return f"left out: {entry.skipped}" + ("" if "binary" in entry.skipped else _SEARCHED)
    if (file := files.get(path)) is not None:
        return f"indexed as {file.language}" + (file.problem and f", partly: {file.problem}")
    if path not in tree.files:
        return f"a folder with {sum(is_within(p, path) for p in list(files)):,} indexed files"
    if language_for(path, tree.settings.extensions):
        return "not reached yet"
    if entry is not None and entry.manifest is not None:
        return f"a manifest with a {entry.problem}" if entry.problem else "read as a manifest"
    advice = f"`extensions` in {SETTINGS_FILE} maps one"
    return f"left out: no language has its extension; {advice}{_SEARCHED}"
