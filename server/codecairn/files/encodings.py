"""Which encoding some bytes are in.

Statistical detectors need more text than a file with one comment in it gives them, so legacy
encodings are told apart by how many of the characters they yield are in everyday use.
"""

import codecs
import re
from typing import NamedTuple

_MARKS = (
    # UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARATION = rb"(?:[^\n]{0,200}\n)??[ \t\f]*(?:#|//|--|/\*|<\?xml)[^\n]{0,200}?" + (
    rb"coding[:=][ \t]*[\"']?([-\w.]{2,30})"
)
# Codecs that Python knows, but that are not a way to save a file of mostly ASCII.
_UNDECLARABLE = ("utf-16", "utf-32", "utf-7", "idna", "punycode", "unicode-escape", "raw-unicode")
_SAMPLE = 8192
_WESTERN_SIGNS = "€…‘’“”„•–—™\xa0¡£§©«®°±²³´µ·º»½¿×÷"
# By encoding, the first bytes of its everyday characters, then of its rarer ones.
_EAST_ASIAN = {
    "gb18030": ((*range(0xA1, 0xA4), *range(0xB0, 0xD8)), range(0xD8, 0xF8)),
    "cp932": ((*range(0x81, 0x84), *range(0x88, 0x99)), range(0x99, 0xA0)),
    "euc_jp": ((*range(0xA1, 0xA6), *range(0xB0, 0xD0)), range(0xD0, 0xF5)),
    "cp950": (range(0xA1, 0xC7), range(0xC9, 0xFA)),
}


class Encoding(NamedTuple):
    name: str
    bom: bytes = b""


def detect(data: bytes, *, declared: bool = True) -> Encoding:
    """By byte-order mark, coding declaration (if `declared`), UTF-16's zeros, UTF-8, then guess."""
    if found := marked(data):
        return found
    if name := unmarked_utf16(data):
        return Encoding(name)
    if data.isascii():
        return Encoding("utf-8")
    if declared and (name := _declared(data)):
        return Encoding(name)
    return Encoding("utf-8" if _is_mostly_utf8(data) else _guess(data))


def marked(data: bytes) -> Encoding | None:
    return next((Encoding(name, bom) for bom, name in _MARKS if data.startswith(bom)), None)


def unmarked_utf16(data: bytes) -> str:
    """The byte order of UTF-16 without a mark, told by the zero beside each ASCII character."""
    sample = data[:_SAMPLE]
    if b"\0" not in sample or len(data) % 2:
        return ""
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(len(sample) // 20, 2 * min(even, odd)):
        return ""
    name = "utf-16-le" if odd > even else "utf-16-be"
    text = sample.decode(name, "replace")
    # Real text has a line end, unless it is so short that nearly all of it has to be ASCII.
    if not ("\n" in text or "\r" in text or max(even, odd) >= len(text) / 2):
        return ""
    text = text[:-1]
    return "" if re.search("[\0-\x08\x0e-\x1a\ufffd]", text) else name


def _declared(data: bytes) -> str:
    if not (found := re.match(_DECLARATION, data)):
        return ""
    try:
        name = codecs.lookup(found[1].decode()).name
        if name.startswith(_UNDECLARABLE) or b"coding #".decode(name) != "coding #":
            return ""
        # Files that declare GB2312 often hold characters of its supersets.
        name = "gb18030" if name in ("gb2312", "gbk") else name
        data.decode(name)
    except (LookupError, ValueError):
        return ""
    return name


def _is_mostly_utf8(data: bytes) -> bool:
    """A few stray bytes must not turn every other character of a file into nonsense."""
    try:
        data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="replace")
        bad = text.count("\ufffd")
        # Two-byte sequences turn up by chance in East Asian encodings; longer ones seldom do.
        wide = len(re.findall("[^\0-\u07ff\ufffd]", text))
        latin = len(re.findall("(?<=[A-Za-z])[\xc0-\xff]", text))
        return wide + latin >= 2 * bad
    return True


def _guess(data: bytes) -> str:
    lines = (line[:_SAMPLE] for line in data.splitlines() if not line.isascii())
    sample = b"\n".join(line for line, _ in zip(lines, range(200), strict=False))[:_SAMPLE]
    if _is_korean(sample):
        return "cp949"
    # On a tie the earlier wins.
    scores = {"cp1252": _western(sample)}
    scores |= {name: _east_asian(sample, name) for name in _EAST_ASIAN}
    scores["cp1251"] = _cyrillic(sample)
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.25 else "cp1252"


def _western(sample: bytes) -> float:
    """The share of non-ASCII characters that stand alone or, at most three together, in a word."""
    fitting = total = 0
    text = sample.decode("cp1252", "replace")
    for found in re.finditer("[^\0-\x7f]+", text):
        run = found[0]
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
        total += len(run)
        if len(run) > 3 or not all(c in _WESTERN_SIGNS or (c.isalpha() and c != "ƒ") for c in run):
            continue
        word = "".join(c for c in before + run + after if c.isalpha())
        in_word = (before.isalpha() or after.isalpha()) and (word[1:].islower() or word.isupper())
        if len(run) == 1 or in_word or "\xa0" in run:
            fitting += len(run)
    return fitting / max(total, 1)


def _east_asian(sample: bytes, name: str) -> float:
    everyday, rarer = _EAST_ASIAN[name]
    characters = [c for c in sample.decode(name, "replace") if not c.isascii()]
    score = 0.0
    for character in characters:
        code = character.encode(name, "replace")
        if character == "\ufffd":
            score -= 1
        elif len(code) != 2:
            continue
        elif name == "gb18030" and code[1] < 0xA1:
            score += 0.3
        else:
            score += 1 if code[0] in everyday else 0.5 if code[0] in rarer else 0.3
    return score / max(len(characters), 1)


def _is_korean(sample: bytes) -> bool:
    """Hangul shares its codes with half of everyday Chinese, which puts no spaces between words."""
    text = sample.decode("cp949", "replace")
    hangul = len(re.findall(rb"[\xb0-\xc8][\xa1-\xfe]", text.encode("cp949", "ignore")))
    syllables = len(re.findall("[가-힣]", text))
    others = len(re.findall("[^\0-\x7f]", text)) - syllables
    spaced = re.search("[가-힣] [가-힣]", text) is not None
    return spaced and hangul >= syllables >= 6 and others * 20 <= syllables


def _cyrillic(sample: bytes) -> float:
    text = sample.decode("cp1251", "replace")
    words = re.findall(r"(?<![^\W\d_])[А-ЯЁІЇЄ]?[а-яёіїє]+(?![^\W\d_])", text)
    return sum(map(len, words)) / max(len(re.findall("[^\0-\x7f]", text)), 1)
