"""A worker: a process that reads requests on its input and answers each on its output.

It greets once it has started, and ends when its input does.
It is expendable: a crash or a hang here costs one file.
"""

import faulthandler
import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import BinaryIO

from msgspec import Struct, structs
from msgspec.msgpack import Decoder, encode

from codecairn.facts.files import File, Packed, pack, text_digest, unpack
from codecairn.files.secrets import without_secrets
from codecairn.frameworks import conventions_for, key_readers
from codecairn.index.saved.packing import pack_resolution
from codecairn.languages.extract import Earlier, extract, extract_syntax, has_pieces
from codecairn.languages.mending import mend
from codecairn.languages.registry import dialect_of, grammar_problem, packs
from codecairn.resolve.linker import Batch
from codecairn.resolve.lookup import RECURSION_LIMIT
from codecairn.resolve.tables import Tables

if sys.platform == "win32":
    TIMED_OUT = 1
else:
    TIMED_OUT = -signal.SIGPROF
MEMORY_BYTES = 2 * 1024**3


class Request(Struct, array_like=True, gc=False):
    language: str
    source: bytes
    good: bytes | None = None  # the last version that parsed, to mend this one with
    path: str = ""  # only where it has a bearing on the facts, so that other files share theirs
    earlier: Packed | None = None  # another version, whose unchanged parts need not be read again

    @property
    def digest(self) -> bytes:
        marked = f"{self.path}\0".encode(errors="replace") if self.path else b""
        return text_digest(self.language, marked + self.source)

    @property
    def can_reuse(self) -> bool:
        """Whether `earlier` is worth fetching."""
        return has_pieces(self.language, self.source)


def request_for(path: str, language: str, text: str, good: bytes | None = None) -> Request:
    if packs()[language].may_hold_secrets:
        text = without_secrets(path, text)
    language = dialect_of(language, source := text.encode())
    by_path = any(reader.paths for reader in key_readers(language, path))
    return Request(language, source, good, path if by_path else "")


class Parse(Struct, array_like=True, tag=True):
    """Answered once for each request, with its `Packed` or why there is none."""

    requests: Sequence[Request]
    seconds: float  # for each


class ReadSyntax(Parse):
    """Answered once for each request, with its `PackedSyntax` or why there is none."""


class PackedSyntax(Struct, array_like=True, gc=False):
    packed: bytes


class Load(Struct, array_like=True, tag=True):
    """The project that later `Resolve` messages are about. Not answered."""

    files: dict[str, Packed]
    manifests: dict[str, str]


class Resolve(Struct, array_like=True, tag=True):
    """Answered with the list of these files' resolutions."""

    paths: list[str]


_Reader = Callable[[Request], Packed | PackedSyntax]


def send(stream: BinaryIO, message: object) -> None:
    data = encode(message)
    stream.write(len(data).to_bytes(8) + data)
    stream.flush()


def receive(stream: BinaryIO) -> bytes:
    """Raises EOFError if the other side has gone."""
    size = int.from_bytes(stream.read(8))
    data = stream.read(size)
    if not size or len(data) < size:
        raise EOFError
    return data


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(RECURSION_LIMIT)
    gc.disable()  # the collector is run between batches, when little is alive
    _cap_memory()
    try:
        _serve(sys.stdin.buffer, answers)
    except (EOFError, OSError):
        os._exit(0)


def _serve(messages: BinaryIO, answers: BinaryIO) -> None:
    decoder: Decoder[Parse | ReadSyntax | Load | Resolve] = Decoder(
        Parse | ReadSyntax | Load | Resolve
    )
    tables = Tables()
    batch = Batch(tables, conventions_for)
    packs()  # while nobody waits, if the worker was started ahead of its work
    send(answers, "ready")
    while True:
        match decoder.decode(receive(messages)):
            case ReadSyntax(requests, seconds):
                _answer_all(_syntax, requests, answers, seconds)
            case Parse(requests, seconds):
                _answer_all(_facts, requests, answers, seconds)
            case Load(files, manifests):
                for path, text in manifests.items():
                    tables.put_manifest(path, text)
                for path, packed in files.items():
                    tables.put(path, File(path, packed))
            case Resolve(paths):
                send(answers, [pack_resolution(batch.resolve(tables.files[p])) for p in paths])


def _answer_all(
    read: _Reader, requests: Sequence[Request], answers: BinaryIO, seconds: float
) -> None:
    for request in requests:
        _end_after(seconds)
        send(answers, _answer(read, request))
    _end_after(0)
    gc.collect(0)


def _end_after(seconds: float) -> None:
    """End this process with the status TIMED_OUT, even if it is stuck in C. With 0, do not."""
    if sys.platform != "win32":
        # This counts processor time, so neither a busy machine nor a pause is blamed on a file.
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _answer(read: _Reader, request: Request) -> Packed | PackedSyntax | str:
    try:
        return read(request)
    except Exception as error:
        return grammar_problem(request.language) or f"extraction failed: {error!r}"[:300]


def _facts(request: Request) -> Packed:
    language, source = request.language, request.source
    read = partial(
        extract, language, readers=key_readers(language, request.path), path=request.path
    )
    if request.good is not None:
        facts = mend(language, request.good, source, read)
    elif request.earlier is not None and request.earlier.language == language:
        facts = read(source, earlier=Earlier(*unpack(request.earlier)))
    else:
        facts = read(source)
    packed = pack(language, source, facts)
    return structs.replace(packed, digest=request.digest) if request.path else packed


def _syntax(request: Request) -> PackedSyntax:
    return PackedSyntax(extract_syntax(request.language, request.source))


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        if most == resource.RLIM_INFINITY or most > MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, most))


if __name__ == "__main__":
    main()
