"""Files' syntax trees, read in the workers when a question needs them and kept by content."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from itertools import islice

from codecairn.base.compression import decompress
from codecairn.facts.files import File
from codecairn.facts.syntax import NO_SYNTAX, Syntax, unpack_syntax
from codecairn.index.workers.pool import shared_pool
from codecairn.index.workers.worker import Request

_MOST_KEPT = 2048
_BATCH = 64

_kept: OrderedDict[bytes, bytes] = OrderedDict()
_lock = threading.Lock()


def syntax_of(file: File) -> Syntax:
    """A file that its parser cannot read has a tree with only a root."""
    return next(syntaxes_of([file]))


def syntax_of_text(language: str, source: bytes) -> Syntax:
    """The same for a text that is no file's. It is not kept."""
    (answer,) = shared_pool().read_syntax([Request(language, source)])
    return unpack_syntax(NO_SYNTAX if isinstance(answer, str) else answer.packed, source)


def syntaxes_of(files: Iterable[File]) -> Iterator[Syntax]:
    """The same for many files, in their order, with fewer messages to the workers."""
    rest = iter(files)
    while batch := list(islice(rest, _BATCH)):
        sources = {file.digest: decompress(file.packed_text) for file in batch}
        with _lock:
            trees = {digest: _kept.pop(digest) for digest in sources if digest in _kept}
        missing = {
            f.digest: Request(f.language, sources[f.digest]) for f in batch if f.digest not in trees
        }
        answers = shared_pool().read_syntax(list(missing.values())) if missing else []
        for digest, answer in zip(missing, answers, strict=True):
            trees[digest] = NO_SYNTAX if isinstance(answer, str) else answer.packed
        with _lock:
            _kept.update(trees)
            while len(_kept) > _MOST_KEPT:
                _kept.popitem(last=False)
        yield from (unpack_syntax(trees[file.digest], sources[file.digest]) for file in batch)
