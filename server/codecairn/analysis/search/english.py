"""What search knows of English as programmers write it: stop words, stems and joined words.

Nothing here depends on what is searched, so every search that takes a sentence can use it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from codecairn.base.words import is_unspaced, split_words, word_set

_STOP_WORDS = """
a about also am an and any are as at be been being but by can could did do does doing for from
had has have how i if in into is it its me must my of on onto or our s shall should so some
such t than that the their them then there these they this those to us via was we were what
whats when where wheres whether which while who whom whose why will with would you your
"""
_FILLERS = """
all behind between code define defined each every find function get gets happen happens
implement implementation implemented implements just like live lives located logic method one only
other out over place responsible show thing too up use used using very way work works
"""
_REPORTING = """
actual actually already always appreciate because behavior behaviour believe bug bugs cause causes
correct correctly crash crashes currently describe description doesn don even example expect
expected following fine fix fixed hello help here hi however incorrect incorrectly instead isn issue
know let ll looks may maybe might need needs no not now patch please possible pr problem probably
project propose re really regression reproduce same see seem seems since something steps still sure
thank thanks think ticket tried try trying ve version want wrong
"""
STOP_WORDS = word_set(_STOP_WORDS)
#: Words that say that code is wanted, and little of which. They count, but not for much.
FILLERS = word_set(_FILLERS)
#: Words with which people report any fault or wish. In a report, they too count for little.
REPORTING = word_set(_REPORTING)
#: On each line, words that stand in for one another in code. A word may be on several lines.
#: Only words that programmers use interchangeably in any project belong here.
_ALIKE = """
check validate verify ensure
create make build generate construct new
delete remove clear drop purge erase destroy discard
add insert append register attach
find search look lookup locate resolve discover detect
get fetch retrieve load read
choose pick select determine decide
save store write persist
convert transform cast coerce
parse decode deserialize unmarshal
serialize encode marshal dump
send emit dispatch publish post
start begin launch run
run execute invoke call
stop abort cancel halt terminate
close shutdown teardown cleanup dispose release
end finish complete done
initialize setup
update modify change edit
show display print render list
split tokenize chunk partition
join merge combine concatenate
copy clone duplicate
compare diff equal
sort order
compute calculate
normalize clean canonical sanitize
wait delay sleep
allow permit
skip ignore omit exclude
retry repeat
cache memoize
limit throttle restrict
raise throw
catch handle recover
watch observe listen monitor
replace substitute
escape quote
reset clear
collect gather accumulate
walk traverse visit iterate
error exception failure
configuration settings options
directory folder
authenticate login
permission authorize
password credential
argument parameter
string text
integer number
attribute property
length size
url uri
prevent avoid block forbid deny reject
hide mask redact obfuscate
strip trim remove
evict expire purge prune
notify signal announce broadcast trigger fire
subscribe listen register
schedule queue enqueue defer
import load require
export dump
download fetch
open connect
extract parse
fallback default
combine compose chain
compress zip gzip deflate
decompress unzip gunzip inflate
encrypt cipher seal
hash digest checksum
lock mutex
parallel concurrent thread
ask prompt confirm
undo revert rollback restore
refresh reload
move rename
mark flag
user account
timeout deadline
"""
#: On each line, a word and the ways that names shorten it.
_SHORTENED = """
allocate alloc
application app
argument arg
attribute attr
authenticate auth
buffer buf
asynchronous async
address addr
authorize authz
callback cb
certificate cert
column col
credential cred
current cur curr
definition def
dependency dep
document doc
element elem el
evaluate eval
exception exc
execute exec
extension ext
format fmt
generate gen
identifier id ident
information info
library lib
manager mgr
object obj
option opt
pointer ptr
position pos
receive recv
repository repo
sequence seq
synchronize sync
template tmpl tpl
transaction tx txn
calculate calc
character char
command cmd
concatenate concat
configuration config conf cfg
connection conn
context ctx
database db
destination dest dst
directory dir
email mail
environment env
error err
expression expr
function func fn
image img
index idx
initialize init
integer int
length len
maximum max
memory mem
message msg
minimum min
number num
package pkg
parameter param
password passwd pwd
permission perm
previous prev
reference ref
request req
response resp
source src
statement stmt
string str
table tbl
temporary temp tmp
value val
variable var
"""
#: Chinese words that ask or link, and say nothing of the subject.
_CHINESE_STOP_WORDS = ("在哪里", "哪里", "哪儿", "在哪", "如何", "怎么", "怎样", "什么", "哪个")


def content_words(text: str) -> list[str]:
    """Its words, but for stop words. Chinese and the like give overlapping pairs."""
    words: list[str] = []
    for word in split_words(text):
        if not word.isascii() and is_unspaced(word):
            words += pairs(word)
        elif word not in STOP_WORDS and len(word) > 1:
            words.append(word)
    return words


def terms_of(text: str) -> list[str]:
    """The stems of its content words."""
    return list(map(stem, content_words(text)))


def whole_term(identifier: str) -> str:
    """One term for `QuerySet`, `query_set` and `queryset`. Empty for a name of one part."""
    parts = split_words(identifier)
    return stem("".join(parts)) if len(parts) > 1 and identifier.isascii() else ""


def joined(words: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """The terms that neighbouring words may make in code, each with those words.

    `query set` gives `queryset`, `log the user out` gives `logout`, and `time to live` `ttl`.
    """
    near = [*pairwise(words)]
    for at, word in enumerate(words):
        if word in ("in", "out", "up", "down", "back", "off"):
            near += [(verb, word) for verb in words[max(0, at - 4) : at]]
    for first, second in near:
        for together in (first + second, stem(first) + second):
            yield stem(together), (first, second)
    for size in (3, 4):
        for run in (words[at : at + size] for at in range(len(words) - size + 1)):
            if STOP_WORDS.isdisjoint((run[0], run[-1])):
                yield "".join(word[0] for word in run), run


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return str(_stemmer().stemWord(_IRREGULAR.get(word) or _american(word)))


def pairs(run: str) -> Iterable[str]:
    for word in _CHINESE_STOP_WORDS:
        run = run.replace(word, " ")
    return [part[at : at + 2] for part in run.split() for at in range(max(1, len(part) - 1))]


def alike(term: str) -> set[str]:
    """The stems that may stand in for this one."""
    return _groups(_ALIKE).get(term, set())


def respelt(term: str) -> set[str]:
    """The same word, shortened or written out."""
    return _groups(_SHORTENED).get(term, set())


_BRITISH = re.compile(r"(?<=\w{3})(?:our(?=(?:s|ed)?$)|(?<=[lmnrt])is(?=(?:e[sdr]?|ing|ation)$))")
_IRREGULAR = {
    "bound": "bind",
    "built": "build",
    "caught": "catch",
    "children": "child",
    "chosen": "choose",
    "drawn": "draw",
    "found": "find",
    "hidden": "hide",
    "indices": "index",
    "kept": "keep",
    "made": "make",
    "sent": "send",
    "shown": "show",
    "thrown": "throw",
    "written": "write",
}


def _american(word: str) -> str:
    return _BRITISH.sub(lambda found: "or" if found[0] == "our" else "iz", word)


@cache
def _groups(table: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for line in table.splitlines():
        stems = set(map(stem, line.split()))
        for one in stems:
            found.setdefault(one, set()).update(stems - {one})
    return found


@cache
def _stemmer() -> Any:
    # With no cache of its own it keeps no state between calls, which hold the interpreter's lock.
    from Stemmer import Stemmer  # type: ignore[import-not-found]

    return Stemmer("english", 0)
