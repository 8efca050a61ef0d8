"""Every file that differs from a commit, with the old version of those that are code."""

import os
from collections.abc import Iterator
from typing import Literal, NamedTuple

from codecairn.analysis.diff.working_tree import Entry, WorkingTree
from codecairn.base.errors import CodecairnError
from codecairn.base.wording import counted, listed
from codecairn.facts.files import File
from codecairn.files.paths import read_bytes
from codecairn.files.text import is_binary, source_text
from codecairn.index.graph import Graph
from codecairn.index.live import Index
from codecairn.index.reading import unfit
from codecairn.languages.registry import language_for, may_be_source, packs

#: By path, the old version of each file that differs; None for one that is new.
OldFiles = dict[str, File | None]
FileChange = Literal["added", "removed", "body"]

_MOST_NAMED = 3


class Baseline(NamedTuple):
    #: Every file that differs, code or not.
    files: dict[str, FileChange]
    #: Those whose code can be compared.
    old: OldFiles
    #: Those whose text is the same, as after a change of mode or of line ends.
    same: list[str]
    #: By path, why a change that may break calls could not be judged.
    unjudged: dict[str, str]
    notes: list[str]


def baseline_at(index: Index, graph: Graph, commit: str) -> Baseline:
    def is_wanted(folder: str) -> bool:
        return index.would_take(folder) or not index.explain(folder).startswith("left out")

    tree = WorkingTree(index.root, commit, is_wanted)
    entries = dict.fromkeys(index.unsaved_paths(), Entry(None)) | tree.entries
    skipped = index.report().skipped
    # What a rule leaves out of the index would look deleted.
    sources = {
        path
        for path in entries
        if path in graph.files
        or (_is_code(index, path) and (path in skipped or index.would_take(path)))
    }
    # Whether a removed file was a script shows only in its old text.
    unsure = {
        path for path in entries.keys() - sources if may_be_source(path) and index.would_take(path)
    }
    sources |= unsure
    contents = tree.old_contents(
        path
        for path, entry in entries.items()
        if entry.existed is None or (entry.existed and path in sources)
    )
    files = {
        path: change
        for path, entry in sorted(entries.items())
        if (change := _change(index, graph, path, entry, contents.get(path)))
    }
    sources &= files.keys()
    parsed = _parsed(index, {path: contents[path] for path in sources & contents.keys()})
    old: OldFiles = {}
    unjudged, never_parsed, same = dict(tree.closed), [], []
    for path in sorted(sources - (unsure - parsed.keys())):
        was, now = parsed.get(path), graph.files.get(path)
        if (path in contents and not was) or (not was and not now):
            never_parsed.append(path)
        elif was and not now and files[path] != "removed":
            reason = skipped.get(path, "it is outside the sparse checkout")
            if _can_break_calls(was):
                unjudged[path] = f"it was not compared, as {reason}."
        elif was and now and was.digest == now.digest:
            same.append(path)
        else:
            old[path] = was
            if now and _can_break_calls(now) and stopped_parsing(was, now):
                unjudged[path] = f"it has a new {now.problem}."
    return Baseline(files, old, same, unjudged, list(_notes(index, tree, never_parsed, skipped)))


def stopped_parsing(old: File | None, new: File | None) -> bool:
    """Whether a new syntax error makes a file's definitions unfit to compare."""
    if new is None or new.errors <= (old.errors if old else 0):
        return False
    if packs()[new.language].recover or new.unsaved or new.mended:
        return True
    # Sound files of this language often have errors, so one counts only if it hides something.
    kept = {symbol.id for symbol in new.symbols}
    return old is not None and any(symbol.id not in kept for symbol in old.symbols)


def _change(
    index: Index, graph: Graph, path: str, entry: Entry, old: bytes | None
) -> FileChange | None:
    exists = path in graph.files or os.path.lexists(index.root / path) or not entry.is_checked_out
    existed = old is not None if entry.existed is None else entry.existed
    if not (existed and exists):
        return "removed" if existed else "added" if exists else None
    is_same = entry.existed is None and old is not None and _holds(index, graph, path, old)
    return None if is_same else "body"


def _holds(index: Index, graph: Graph, path: str, data: bytes) -> bool:
    """Whether a file has this content, apart from the line ends that git may convert."""
    if (text := graph.texts.get(path)) and (path in graph.files or text.unsaved):
        return text.text == source_text(data)
    try:
        present = read_bytes(index.root, path, 2 * len(data))
    except CodecairnError:
        return False
    return present.replace(b"\r\n", b"\n") == data.replace(b"\r\n", b"\n")


def _parsed(index: Index, contents: dict[str, bytes]) -> dict[str, File]:
    texts = {
        path: source_text(data)
        for path, data in contents.items()
        if len(data) <= index.settings.max_file_bytes and not is_binary(data)
    }
    return index.parse_all({path: text for path, text in texts.items() if not unfit(text.encode())})


def _is_code(index: Index, path: str) -> bool:
    return language_for(path, index.settings.extensions) is not None


def _can_break_calls(file: File) -> bool:
    return packs()[file.language].has_links


def _notes(
    index: Index, tree: WorkingTree, never_parsed: list[str], skipped: dict[str, str]
) -> Iterator[str]:
    if never_parsed:
        yield f"Changed, but not parsed, so not compared: {listed(never_parsed, _MOST_NAMED)}."
    if absent := [path for path in tree.absent if _is_code(index, path)]:
        count = counted(len(absent), "source file")
        yield f"The sparse checkout leaves out {count}, whose calls were not checked."
    # A link to a folder of the project hides nothing: that folder is compared under its own name.
    folders = [path for path in sorted(skipped) if (index.root / path).is_dir()]
    if hidden := [path for path in folders if not skipped[path].startswith("it is a link to")]:
        named = listed([f"{path} ({skipped[path]})" for path in hidden], _MOST_NAMED)
        yield f"Changes in these folders are not seen: {named}."
