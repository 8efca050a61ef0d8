"""Bytes to text, however the file was saved, and back again in the same form."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codecairn.base.errors import InvalidFile, StorageFailed
from codecairn.files.encodings import detect, marked, unmarked_utf16

MAX_DOCUMENT_BYTES = 16 * 1024 * 1024


class Document(NamedTuple):
    """A file that people edit. Write a new text back with `write_document(path, text, like)`."""

    text: str = ""  # with "\n" as its only line end, and no byte-order mark
    encoding: str = "utf-8"
    bom: bytes = b""
    newline: str = "\n"  # the commonest line end
    data: bytes = b""  # exactly as saved

    def encode(self, text: str) -> bytes:
        """`text` in this document's form. Lines that it shares with it keep their exact bytes.

        If the encoding cannot hold the text, the result is UTF-8.
        """
        text = unix_lines(text)
        try:
            whole = self._encode_plainly(text)
            if self.bom + self._encode_plainly(self.text) == self.data:
                return self.bom + whole
        except UnicodeEncodeError:
            pass
        try:
            return self.bom + self._encode_by_line(text)
        except UnicodeEncodeError:
            return text.replace("\n", self.newline).encode(errors="replace")

    def _encode_plainly(self, text: str) -> bytes:
        return text.replace("\n", self.newline).encode(self.encoding)

    def _encode_by_line(self, text: str) -> bytes:
        from difflib import SequenceMatcher

        body = self.data[len(self.bom) :]
        if self.encoding.startswith(("utf-16", "utf-32")):
            lines = _lines(body.decode(self.encoding, "replace"))
            saved = [line.encode(self.encoding) for line in lines]
        else:
            saved = body.splitlines(keepends=True)
        old, new = _lines(self.text), _lines(text)
        if len(saved) != len(old):
            return self._encode_plainly(text)
        parts: list[bytes] = []
        for change, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
            if change == "equal":
                parts += saved[old_start:old_end]
            else:
                parts += map(self._encode_plainly, new[start:end])
        return b"".join(parts)


def decode(data: bytes) -> str:
    """Never fails and never yields a lone surrogate. Line ends are left as they are."""
    name, bom = detect(data)
    return data[len(bom) :].decode(name, "replace")


def source_text(data: bytes) -> str:
    """As `decode`, with `\\n` as the only line end."""
    return unix_lines(decode(data))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, as from a file name or a JSON escape."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def is_binary(data: bytes) -> bool:
    """As git decides it, by a zero byte near the start, but UTF-16 and UTF-32 are text."""
    return b"\0" in data[:8000] and not (marked(data) or unmarked_utf16(data))


def parse_document(data: bytes) -> Document:
    # A heading such as "# Encoding: latin-1" is prose here, so declarations are not read.
    name, bom = detect(data, declared=False)
    text = data[len(bom) :].decode(name, "replace")
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return Document(unix_lines(text), name, bom, max(counts, key=counts.__getitem__), data)


def read_document(path: Path, limit: int = MAX_DOCUMENT_BYTES) -> Document | None:
    """None if there is no such file. Links are followed: see `paths.real_path` for projects."""
    try:
        data = read_regular(path, limit)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InvalidFile(
            f"{path} cannot be read: {error.strerror}", "Mend or move that file, then try again."
        ) from error
    if is_binary(data):
        raise InvalidFile(f"{path} is not a text file", "Save it as UTF-8 text, or move it away.")
    return parse_document(data)


def write_document(path: Path, text: str, like: Document | None = None) -> None:
    """Replace a file's text at once, in the form of `like`, the document as it was read."""
    write_atomically(path, (like or Document()).encode(text))


def read_regular(path: Path | str, limit: int) -> bytes:
    """Raises OSError, without blocking, for a pipe, a device or a file over `limit` bytes."""
    flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    descriptor = os.open(path, flags)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(0, "it is not a regular file")
        if status.st_size > limit:
            raise OSError(0, f"it has {status.st_size:,} bytes, over the limit of {limit:,}")
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall()
    finally:
        os.close(descriptor)


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Readers see the old bytes or the new. A link stays a link, and a file keeps its mode."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        existing = target.stat() if target.exists() else None
        if existing and not (stat.S_ISREG(existing.st_mode) and os.access(target, os.W_OK)):
            raise OSError(0, "it is read-only, or not a regular file")
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if existing:
                draft.chmod(stat.S_IMODE(existing.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise StorageFailed(
            f"{path} cannot be written: {error.strerror}",
            "Check its permissions and the free space on its disk; it was left as it was.",
        ) from error


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)
