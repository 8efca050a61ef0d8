"""What a question sees of the index."""

from collections.abc import Iterable

from msgspec import Struct

from codecairn.index.graph import Graph

_MOST_FILE_NOTES = 3


class View(Struct):
    graph: Graph
    #: For the result's own notes: an unfinished index, a disk that changed under a buffer...
    notes: list[str]
    #: False while the first index is unfinished.
    complete: bool

    def notes_on(self, paths: Iterable[str]) -> list[str]:
        """The notes, and a word on each of these files that does not parse."""
        files = (self.graph.files.get(path) for path in dict.fromkeys(paths))
        notes = [
            f"{file.path} has a {file.problem}; the definitions there keep their last good form."
            if file.mended
            else f"{file.path} is partly indexed: {file.problem}."
            for file in files
            if file is not None and file.problem
        ]
        if rest := len(notes[_MOST_FILE_NOTES:]):
            notes[_MOST_FILE_NOTES:] = [f"{rest:,} more of these files are partly indexed."]
        return [*self.notes, *notes]


class Report(Struct, frozen=True, kw_only=True):
    files: int
    symbols: int
    #: By path, why a file is left out or has only some of its facts.
    skipped: dict[str, str]
    partial: dict[str, str]
    db_sizes: dict[str, int]
    watching: str
    notes: tuple[str, ...]
