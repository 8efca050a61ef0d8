"""Small changes to source text that several packs make."""

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_LONGEST_VARIABLE_SIGNATURE = 120


def spaces(text: bytes | bytearray) -> bytes:
    """As many blanks, with the line ends where they were."""
    return bytes(text.translate(_SPACES))


def short(signature: str) -> str:
    """A variable's signature, which would otherwise hold all of its initialiser."""
    limit = _LONGEST_VARIABLE_SIGNATURE
    return signature if len(signature) <= limit else signature[: limit - 1] + "…"
