"""What a question asks for: its ideas, the words that may stand for each, and a kind of fact.

The stop words, stems and synonyms are those of code search, with the vocabulary of services added.
"""

import re
from functools import cache
from typing import NamedTuple

from codecairn.analysis.search import english
from codecairn.analysis.search.english import FILLERS, STOP_WORDS, stem
from codecairn.base.words import split_words, word_set

#: By kind of fact: the words that ask for it, and what marks one, whichever tool wrote it.
_KINDS = {
    "route": (
        "endpoint route api url",
        r"^(?:Route|Operation) |\b(?:GET|POST|PUT|PATCH|DELETE) /|(?i:\bendpoints?\b)",
    ),
    "setting": (
        "setting option env environment variable configuration config configure flag",
        r"^Setting |(?i:\benv(?:ironment)? var|\bsetting\b)|^[A-Z]+_[A-Z_]+ ",
    ),
    "model": ("field column model schema relation related attribute", r"^(?:Model|Schema) "),
    "job": ("job queue listener event", r"^(?:Job|Listener) "),
    "command": ("command cli", r"^Command "),
    "failure": ("error fail", r"\b(?:HTTP [45]\d\d|raises|throws|returns an error)\b"),
}
#: Ways of asking that lean towards a kind without naming it.
_LEANINGS = {
    "route": r"^(?:how|where) (?:do|can|does) (?:i|we|you|someone)\b|^who\b"
    r"|\b(?:permission|to call)\b|^what (?:is|do i) (?:required|need|send)",
    "setting": r"\bdefault\b|^how (?:long|many|much|often)\b|\b(?:limit|maximum|largest|timeout)\b",
    "model": r"^how (?:long|short) (?:can|may)\b|\bunique\b",
    "failure": r"^what happens\b|^(?:can|may|must) ",
}
#: On each line, words that mean one thing to those who use a service. `+` joins two words.
_SAME = """
login signin log+in sign+in logon authenticate
logout signout log+out sign+out
signup sign+up register registration
enable turn+on switch+on activate allow
disable turn+off switch+off deactivate
maximum max largest biggest most limit
minimum min smallest shortest least short
email mail smtp
websocket ws socket
admin administrator superuser
address url host
"""
#: On each line, a word of a question, then what code has for it.
_ANSWERED_BY = """
long timeout lifetime expire expiry ttl age length duration seconds minutes days max
last lifetime expire expiry ttl age
valid lifetime expire expiry ttl
many limit max count
often interval period
largest size
rate throttle per
create post store add new
add post store
send post create
submit post create store
list index all get
update put patch edit
change put patch post
remove delete
disable enable
who access
permission access
authentication access
required access
my current me own
missing required
"""
_WEAK = word_set(
    "may need happen happens possible someone something there thing through use kept stay let lets "
    "give gives name names call take takes set sets"
)
_PARTICLES = ("in", "out", "up", "on", "off")


class Idea(NamedTuple):
    word: str
    #: By stem, how surely each word stands for it. Two words in a row have a space between them.
    terms: dict[str, float]
    weight: float


class Question(NamedTuple):
    ideas: list[Idea]
    #: By kind of fact, how surely it is wanted.
    kinds: dict[str, float]


def is_sentence(text: str) -> bool:
    """Keywords are sought as they are written."""
    words = [word.lower() for word in re.findall(r"(?<!\S)[A-Za-z-]+(?=[?.,!]?(?!\S))", text)]
    is_telling = (w in STOP_WORDS or w in _PARTICLES or stem(w) in _kind_of_word() for w in words)
    return text.isascii() and len(text.split()) > 1 and any(is_telling)


def question_of(text: str) -> Question:
    words = _with_particles(split_words(text))
    opening = " ".join(split_words(text))
    kinds = {kind: 0.5 for kind, pattern in _LEANINGS.items() if re.search(pattern, opening)}
    ideas, share = {}, 1.0
    for word in words:
        if kind := _kind_of_word().get(stem(word)):
            kinds[kind] = max(kinds.get(kind, 0), share)
            share = 0.8  # the first kind that is named is most likely the one that is asked for
        is_dropped = word in STOP_WORDS and word not in ("who", "my")
        if not is_dropped and len(word) > 1:
            is_weak = word in FILLERS or word in _WEAK or word in STOP_WORDS or bool(kind)
            ideas[stem(word)] = Idea(word, _terms(word), 0.3 if is_weak else 1)
    return Question(list(ideas.values()), kinds)


def kinds_of(summary: str) -> set[str]:
    return {kind for kind, (_, mark) in _KINDS.items() if re.search(mark, summary)}


def _with_particles(words: list[str]) -> list[str]:
    """`signs a user in` has the one word `sign+in`, which says all that `a user` does."""
    joined = list(words)
    for at, word in enumerate(words):
        for verb in (
            range(at - 1, max(at - 5, -1), -1) if word in _PARTICLES or word == "ups" else ()
        ):
            pair = f"{stem(words[verb])}+{stem(word)}"
            if pair in _table(_SAME, is_mutual=True):
                joined[verb], joined[at] = pair, ""
                joined[verb:at] = ["" if w in ("user", "users") else w for w in joined[verb:at]]
                break
    return list(filter(None, joined))


def _terms(word: str) -> dict[str, float]:
    own = _key(word)
    kind = _kind_of_word().get(own)
    found = dict.fromkeys(english.alike(own), 0.5)
    found |= dict.fromkeys(_table(_ANSWERED_BY, is_mutual=False).get(own, ()), 0.6)
    found |= dict.fromkeys(english.respelt(own), 0.9)
    found |= dict.fromkeys(_table(_SAME, is_mutual=True).get(own, ()), 0.9)
    found |= dict.fromkeys(map(stem, _KINDS[kind][0].split()[:3]) if kind else (), 0.5)
    return {term.replace("+", " "): sure for term, sure in (found | {own: 1.0}).items()}


def _key(word: str) -> str:
    return word if "+" in word else stem(word)


@cache
def _table(lines: str, *, is_mutual: bool) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for line in lines.strip().splitlines():
        keys = list(map(_key, line.split()))
        # Each word also answers for the phrases that mean the same.
        heads = keys if is_mutual else _table(_SAME, is_mutual=True).get(keys[0], set()) | {keys[0]}
        for head in heads:
            found.setdefault(head, set()).update(keys if is_mutual else keys[1:])
    return found


@cache
def _kind_of_word() -> dict[str, str]:
    return {stem(word): kind for kind, (words, _) in _KINDS.items() for word in words.split()}
