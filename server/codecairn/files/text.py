"""Bytes to text, however the file was saved, and back again in the same form."""

import codecs
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codecairn.base.errors import InvalidFile, StorageFailed

MAX_DOCUMENT_BYTES = 16 * 1024 * 1024

_SUPERSEDED = ("iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14")
_WIDE = ("utf-16", "utf-32")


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

    def respelt(self, text: str) -> bytes | None:
        """As `encode`, for a text with as many lines: each keeps its own line end.

        None if the encoding cannot hold a changed line, or would not give it back as it was.
        """
        parts = [self.bom]
        try:
            for saved, old, new in zip(
                self._saved_lines(), _lines(self.text), _lines(text), strict=True
            ):
                if old != new:
                    before = old.removesuffix("\n").encode(self.encoding)
                    if not saved.startswith(before):
                        return None
                    saved = new.removesuffix("\n").encode(self.encoding) + saved[len(before) :]
                parts.append(saved)
        except ValueError:
            return None
        return b"".join(parts)

    def _saved_lines(self) -> list[bytes]:
        body = self.data[len(self.bom) :]
        if not self.encoding.startswith(_WIDE):
            return body.splitlines(keepends=True)
        return [
            line.encode(self.encoding) for line in _lines(body.decode(self.encoding, "replace"))
        ]

    def _encode_plainly(self, text: str) -> bytes:
        return text.replace("\n", self.newline).encode(self.encoding)

    def _encode_by_line(self, text: str) -> bytes:
        from difflib import SequenceMatcher

        saved = self._saved_lines()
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


def encoding_of(data: bytes) -> str:
    """The name of a Python codec. Where chardet names none, as for escape bytes, it is UTF-8."""
    import chardet

    # A file may have one short comment to judge by, so disused encodings must not compete.
    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(
        data,
        encoding_era=eras,
        exclude_encodings=_SUPERSEDED,
        max_bytes=len(data) + 1,
        compat_names=False,
        no_match_encoding="utf-8",
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    """Never fails and never yields a lone surrogate. Line ends are left as they are."""
    # Zero bytes and escapes are how other encodings show in bytes that are all ASCII.
    if data.isascii() and b"\0" not in data and b"\x1b" not in data:
        return data.decode()
    return data.decode(encoding_of(data), "replace")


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
    start = data[:8000]
    return b"\0" in start and not (_may_be_wide(start) and encoding_of(start).startswith(_WIDE))


def parse_document(data: bytes) -> Document:
    name = encoding_of(data).removesuffix("-sig")
    if name in _WIDE:
        # Python would write these in the machine's byte order, and not in the file's.
        name += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    mark = "\ufeff".encode(name, "ignore")
    bom = mark if data.startswith(mark) else b""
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
    """Readers see the old bytes or the new. A link stays a link, and a file keeps its mode.

    Replacing a file would part it from its hard links, or take it from its owner. Such a file is
    overwritten in place instead, so a reader can catch it half written.
    """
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
            owner = os.fstat(file.fileno()).st_uid
        if existing and (existing.st_nlink > 1 or existing.st_uid != owner):
            # The draft has shown that there is room, and holds the text if this process dies.
            _overwrite(target, data)
            draft.unlink()
        else:
            draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise StorageFailed(
            f"{path} cannot be written: {error.strerror}",
            "Check its permissions and the free space on its disk; it was left as it was.",
        ) from error


def _overwrite(path: Path, data: bytes) -> None:
    with path.open("r+b") as file:
        # It grows first, so that a full disk stops it before any old byte is touched.
        size = file.seek(0, os.SEEK_END)
        file.write(data[size:])
        file.seek(0)
        file.write(data[:size])
        file.truncate(len(data))
        os.fsync(file.fileno())


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def _may_be_wide(data: bytes) -> bool:
    """Spares most binary files the slow guessing: unmarked text holds no zero character."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return True
    for encoding in ("utf-32-le", "utf-32-be"):
        with suppress(UnicodeDecodeError):
            return "\0" not in data[: len(data) & ~3].decode(encoding)
    return "\0" not in data.decode("utf-16-le", "replace")
