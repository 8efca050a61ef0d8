"""What a question, an issue or a failing run's output says: its words, names, paths and frames."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import TypeVar

from codecairn.analysis.frames import frames_in, stack_of
from codecairn.analysis.search.english import STOP_WORDS, content_words, whole_term
from codecairn.analysis.search.postings import tokens_of
from codecairn.base.words import split_words

#: Of a longer text, the start and the end are read: a log says what failed at its end.
MOST_CHARACTERS = 40_000
_LONGEST_TITLE = 300
_OPENING = 350
_MOST_PLACES = 60

_NOISE = re.compile(r"<!--.{0,2000}?-->|\x1b\[[0-9;]*m|\r", re.DOTALL)
#: What an issue's form asks, and the versions given in answer.
_FORM_LINE = re.compile(
    r"(?:\*\*|#{2,4} )[\w ?/]{1,40}:?(?:\*\*)?:?\s*$|[-*]? ?[\w -]{0,30}(?:[Vv]ersion|OS|Browser):"
)
_ERROR_LINE = re.compile(r"E  +\S|[\w.]+(?:Error|Exception)\b|--- FAIL")
_ADDRESS = re.compile(r"https?://\S+")
_PATH = re.compile(r"(?<![\w./\\@-])[\w./\\@-]{1,300}\w\.[A-Za-z]{1,6}\b")
_DOTTED = re.compile(r"\b\w+(?:(?:\.|::|#|->)\w+)+")
_IDENTIFIER = re.compile(r"\w+")
#: A plain word is a name where it is written as code: in backticks, called, or a member.
_AS_CODE = re.compile(r"(?<=[`.:@#])\w+|\b\w+(?=[(`])")
_CODE_LINE = re.compile(r"\t|  |\s*(?:>>>|\$ |(?:from \S+ )?import |class |def )|.*(?: = |[;{]$)")
_STOP_TOKENS = frozenset(word.encode() for word in STOP_WORDS)

Phrase = tuple[bytes, ...]
T = TypeVar("T")


class Request:
    """A text, taken apart once. Its first line is its title."""

    def __init__(self, text: str) -> None:
        if len(text) > MOST_CHARACTERS:
            text = f"{text[: MOST_CHARACTERS // 2]}\n{text[-MOST_CHARACTERS // 2 :]}"
        text = _NOISE.sub("", text).strip()
        lines = text.split("\n")
        frames = dict(frames_in(text))
        #: Innermost first.
        self.frames = stack_of(text)[:_MOST_PLACES] if frames else []
        # Python quotes a frame's source under it, which says no more than the frame does.
        quoted = {at + 1 for at in frames if lines[at].lstrip().startswith('File "')}
        said = [line for at, line in enumerate(lines) if at not in frames and at not in quoted]
        said = said or [" ".join(name for frame in self.frames for name in frame.names[-1:])]
        self.paths = list(dict.fromkeys(_PATH.findall("\n".join(said))))[:_MOST_PLACES]
        said = [_ADDRESS.sub(" ", line) for line in said]
        self.title = _title(said)[:_LONGEST_TITLE]
        said[1:] = [line for line in said[1:] if not _FORM_LINE.match(line)]
        whole = "\n".join(said)
        prose = "\n".join(_prose(said))
        self.title_words = split_words(self.title)
        self.words = _counted(whole)
        #: The words of the first sentences after the title, which state the problem.
        self.opening_words = set(content_words(prose.partition("\n")[2][:_OPENING]))
        self.prose_words = _counted(prose)
        sentences = sum(word in STOP_WORDS for word in prose.partition("\n")[2].split())
        #: 1 for a program's output alone, and near 0 once a person explains it.
        self.bareness = math.exp(-sentences / 6)
        written = Counter(_IDENTIFIER.findall(whole))
        #: The same for identifiers of several parts, as single terms.
        self.wholes: Counter[str] = Counter()
        #: Identifiers as written, if they can only be meant as code.
        self.names = set(_AS_CODE.findall(whole))
        for identifier, count in written.items():
            if term := whole_term(identifier):
                self.wholes[term] += count
                self.names.add(identifier)
        self.title_names = set(_IDENTIFIER.findall(self.title))
        self.prose_names = set(_IDENTIFIER.findall(prose))
        self.dotted = [tuple(_IDENTIFIER.findall(name)) for name in set(_DOTTED.findall(whole))]
        tokens = tokens_of(whole.lower())
        says = [len(token) > 1 and token not in _STOP_TOKENS for token in tokens]
        self.pairs = set(compress(runs_of(tokens, 2), map(all, runs_of(says, 2))))
        self.phrases = set(compress(runs_of(tokens, 4), (sum(r) > 1 for r in runs_of(says, 4))))


def runs_of(tokens: list[T], size: int) -> Iterator[tuple[T, ...]]:
    return zip(*(tokens[at:] for at in range(size)), strict=False)


def _counted(text: str) -> Counter[str]:
    """A long text repeats itself, so each piece of it is split once."""
    counts: Counter[str] = Counter()
    for piece, count in Counter(text.split()).items():
        for word in content_words(piece):
            counts[word] += count
    return counts


def _title(lines: list[str]) -> str:
    """The subject of a bare traceback or of a test run is its error."""
    if lines[0].startswith(("Traceback (", "===", "___", "---")):
        errors = (line for line in reversed(lines) if _ERROR_LINE.match(line))
        return next(errors, lines[-1])
    return next((line for line in lines if any(map(str.isalpha, line))), "")


def _prose(lines: list[str]) -> Iterator[str]:
    is_fenced = False
    for at, line in enumerate(lines):
        if line.lstrip().startswith("```"):
            is_fenced = not is_fenced
        elif not is_fenced and not (at and _CODE_LINE.match(line)):
            yield line
