"""Blanks the export and attribute macros that upset the grammar, with no need of their definitions.

A declaration has one type and one name, so any further word in it must be such a macro.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codecairn.languages.packs.c.text import Text
from codecairn.languages.texts import spaces

_TYPES = frozenset(b"void char short int long float double signed unsigned bool _Bool auto".split())
_TAGS = frozenset(b"struct union enum class".split())
_QUALIFIERS = frozenset(
    b"static extern inline const volatile register restrict typedef virtual explicit friend mutable"
    b" constexpr consteval constinit thread_local typename override final noexcept throw try"
    b" _Noreturn _Atomic alignas __attribute__ __declspec".split()
)
#: The words of a declaration that has one of these cannot be counted.
_LEFT_ALONE = rb"\b(?:operator|decltype|typeof|__typeof__|requires|static_assert|using|concept)\b"
_MACRO = rb"(?:__\w+|_[A-Z]\w+_|_*[A-Z][A-Z0-9]+(?:_[A-Z0-9]*)*|[A-Za-z]+_[A-Z0-9_]{2,})"
_BRACKETS = rb"\([^()]*+(?:\([^()]*+(?:\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)[^()]*+)*+\)[^()]*+)*+\)"
_ANGLES = rb"<[^<>]*+(?:<[^<>]*+(?:<[^<>]*+>[^<>]*+)*+>[^<>]*+)*+>"
_NAME = rb"(?:::)?~?[A-Za-z_]\w*(?:\s*::\s*~?\w+|\s*" + _ANGLES + rb")*"
_TOKEN = rb"(" + _NAME + rb"|[*&])(\s*" + _BRACKETS + rb")?(\s*\()?|\[\[.*?\]\]|\[[^\]]*\]|(\S)"
#: A name in capitals with an underscore, and any arguments after it.
_SHOUTED = rb"\b_*[A-Z][A-Z0-9]*+_[A-Z0-9_]++(?:" + _BRACKETS + rb")?"
#: Where the words cannot be counted: a macro that starts a line, or follows the parameters.
_AT_EDGE = rb"(?:^|\n|\)(?: const)?)\s*+((?:" + _SHOUTED + rb"(?:\s++|$))++)(?=\w|$)"
#: An attribute after the body of a struct.
_AFTER_TYPE = rb"\s*(__(?!attr)\w++(?:" + _BRACKETS + rb")?|" + _MACRO + rb"(?= +[a-zA-Z]))"
#: A function's head in a macro's arguments: whole, as in `UNUSED(static int name(void))`, or in
#: parts, as in `EXPORT(7, int, name, (void), PURE)`. The groups are what is not the head's.
_WRAPPED = (
    rb"(" + _MACRO + rb"\()\s*+(?:\w++[\s*]++)++(?!sizeof)\w++" + _BRACKETS + rb"(\s*+\))\s*"
    rb"|(" + _MACRO + rb"\((?:\s*\d+,)?)[\w\s*]++(,)[\w\s*]++(,)\s*+"
    rb"(?=\((?:void\)|\s*\w+[\s*]+\w))" + _BRACKETS + rb"([\w\s,]*+\))\s*"
)
#: A plain declaration, as most are, in which there is nothing to blank.
_PLAIN = (
    rb"\s*+(?:(?:static|extern|inline|const|unsigned|struct|enum|union|typedef)\s++)*+"
    rb"[a-z]\w*+[\s*]++(?:\w++\s*+(?:\[[^\]]*+\]\s*+)?(?:=.*)?"
    rb"|\w++\s*+\([a-z0-9\s,*]*+(?:_[a-z0-9\s,*]++)*+\)\s*+)"
)
#: In a function: an attribute before a name, a type as a macro's argument, and a loop macro.
_IN_BODY = (
    rb"__(?<!\w__)(?:user|iomem|rcu|percpu|force|\w*unused)\b",
    rb",\s*((?:const |struct |union |enum |unsigned )++)\w+\s*(\**)(?=\s*[,)])"
    rb"|,\s*\w+\s*(\*+)(?=\s*[,)])"
    rb"|\(\s*((?:const |struct |union |enum |unsigned )*+)\w++\s*+(\**)(?=,)",
    rb"\n(?<![,:]\n)[ \t]++(?!(?:if|for|while|switch|else|return|catch|do|case)\b)\w++[ \t]*+"
    + _BRACKETS
    + rb"(?=[ \t]*\{|[ \t]*\n\s*[\w{])\n?([ \t])",
)
#: A macro that is a statement by itself, on a line with no semicolon, and the gap after it.
_BARE_STATEMENT = rb"\n[ \t]++" + _SHOUTED + rb"(?=([ \t]*+\n\s*+)[A-Za-z_])"
_LONGEST_DECLARATION = 4000
#: A parameter's default in braces, which open no body.
_BRACED_DEFAULT = rb"=\s*[\w:]*\{[^{};]*\}(?=\s*(?:,(?:[^;{}()]|\{[^{};]*\}){1,300}+)?\))"


class _Word(NamedTuple):
    text: bytes
    start: int
    end: int  # after its brackets
    brackets: bytes
    is_called: bool  # further brackets follow, as in `int (name)(void)`

    @property
    def is_macro(self) -> bool:
        return re.fullmatch(_MACRO, self.text) is not None

    @property
    def is_plain(self) -> bool:
        return not (self.text in _TYPES or self.text in _QUALIFIERS or self.text in b"*&")


def remove_decorations(text: Text) -> None:
    code = re.sub(_BRACED_DEFAULT, lambda default: spaces(default[0]), bytes(text.code))
    start = skipped = 0
    is_function = False
    classes: list[bool] = []  # for each open brace that holds declarations
    separator, brace = re.compile(rb"[;{}]").search, re.compile(rb"[{}]").search
    is_plain = re.compile(_PLAIN, re.DOTALL).fullmatch
    at = 0
    while found := (brace if skipped else separator)(code, at):
        mark, end, at = found[0], found.start(), found.end()
        if skipped:
            skipped += 1 if mark == b"{" else -1
            if not skipped:
                if is_function:
                    _repair_body(text, code, start, end)
                start = at
            continue
        start = end - len(code[start:end].lstrip())
        if 0 < end - start < _LONGEST_DECLARATION and not is_plain(code, start, end):
            _repair(text, start, end, mark, in_class=any(classes))
        if mark == b"{":
            head = re.sub(
                rb"\b(?:__attribute__|alignas)\s*" + _BRACKETS + b"|" + _ANGLES,
                b"",
                text.code[start:end],
            )
            is_function = b")" in head
            opens = re.search(rb'\b(?:(struct|union|class)|namespace|extern\s*")', head)
            if opens and not is_function and b"=" not in head:
                classes.append(bool(opens[1]))
            else:
                skipped = 1
        elif mark == b"}" and classes:
            attribute = re.compile(_AFTER_TYPE).match(code, at)
            if classes.pop() and attribute:
                text.blank(*attribute.span(1))
        start = at
    if not skipped and len(code[start:].strip()) < _LONGEST_DECLARATION:
        _repair(text, start, len(code), b"}", in_class=False)


def _repair_body(text: Text, code: bytes, start: int, end: int) -> None:
    attribute, type_argument, loop = map(re.compile, _IN_BODY)
    for match in attribute.finditer(code, start, end):
        text.blank(*match.span())
    for match in type_argument.finditer(code, start, end):
        for group in range(1, 6):
            if match[group]:
                text.blank(*match.span(group))
    for match in loop.finditer(code, start, end):
        if text.source[match.start(1)] in b" \t":
            text.put(match.start(1), b";")
    for match in re.compile(_BARE_STATEMENT).finditer(code, start, end):
        gap = text.code[match.start(1) : match.end(1)]
        follows_statement = (
            code[max(start, match.start() - 400) : match.start()].rstrip()[-1:] in b";{}:)"
        )
        if follows_statement and (room := re.search(rb"(?m)^[ \t;]", gap)):
            text.put(match.start(1) + room.start(), b";")


def _repair(text: Text, start: int, end: int, mark: bytes, *, in_class: bool) -> None:
    """One declaration, up to the `;`, `{` or `}` in `mark`."""
    if re.search(_LEFT_ALONE, text.code[start:end]):
        for match in re.finditer(_AT_EDGE, bytes(text.code[start:end])):
            text.blank(start + match.start(1), start + match.end(1))
        return
    if not in_class and (wrapped := re.fullmatch(_WRAPPED, bytes(text.code[start:end]))):
        for group in (g for g in range(1, wrapped.re.groups + 1) if wrapped[g]):
            text.blank(start + wrapped.start(group), start + wrapped.end(group))
    for words, closer in _runs(text, start, end):
        if closer in (b"namespace", b"template", b"label", b'"') or (mark == b"}" and not closer):
            _blank(text, [word for word in words if word.is_macro])
        elif mark == b"{" and closer != b"=" and _repair_class(text, words):
            return
        elif _is_macro_use(words) and not in_class and closer in (b"", b"="):
            _repair_macro_use(text, words, has_body=mark == b"{" and not closer)
        else:
            _repair_declaration(text, words, has_initialisers=closer == b":")


def _runs(text: Text, start: int, end: int) -> Iterator[tuple[list[_Word], bytes]]:
    """The words before each thing that starts a declaration anew, then the declaration's own."""
    words: list[_Word] = []
    code, token = bytes(text.code[start:end]), re.compile(_TOKEN).search
    at, closer = 0, b""
    while match := token(code, at):
        name, at = match[1], match.end(2) if match[2] else match.end(1) if match[1] else match.end()
        if name is None:
            label = words[-1].text if words and match[4] == b":" else b""
            if label in (
                b"public",
                b"private",
                b"protected",
                b"signals",
                b"slots",
                b"Q_SLOTS",
                b"Q_SIGNALS",
            ):
                if not label.startswith(b"p"):
                    is_whole = label.lower().endswith(b"signals")
                    text.blank(words[-1].start, start + at - (not is_whole))
                yield words[:-1], b"label"
            elif match[4] == b'"':
                yield words, b'"'
            elif match[4]:
                closer = match[4]
                break
            else:
                continue
            words = []
        elif name == b"namespace":
            yield words, name
            # As in `namespace std VISIBILITY(default)`.
            if attribute := re.compile(rb"\s+\w+\s+(" + _SHOUTED + rb")\s*$").match(code, at):
                text.blank(start + attribute.start(1), start + attribute.end(1))
            return
        elif name.startswith(b"template") and name.endswith(b">"):
            yield words, b"template"
            words = []
        else:
            words.append(
                _Word(
                    name,
                    start + match.start(),
                    start + at,
                    (match[2] or b"").strip(),
                    bool(match[3]),
                )
            )
    yield words, closer


def _repair_class(text: Text, words: list[_Word]) -> bool:
    """`class EXPORT Name`. False if this is not the head of a type."""
    tags = [at for at, word in enumerate(words) if word.text in _TAGS]
    names = [word for word in words[tags[-1] + 1 :] if word.is_plain] if tags else []
    if not tags or any(
        w.brackets and ((w is names[-1] and len(names) > 1) or not w.is_macro) for w in names
    ):
        return False
    if any(word.text in b"*&" for word in words):
        return False
    bare = [word for word in names if not word.brackets]
    kept = ([word for word in bare if not word.is_macro] or bare)[-1:]
    _blank(
        text, [word for word in (*words[: tags[0]], *names) if word.is_plain and word not in kept]
    )
    return True


def _is_macro_use(words: list[_Word]) -> bool:
    """As in `TEST(Suite, Case) {` or `static DEFINE_LIST(struct job, jobs);`."""
    rest = [word for word in words if word.text != b"static"]
    is_wrapped = len(rest) > 1 and rest[-1].text.startswith(b"__")  # `API(int) __name(void)`
    return bool(rest) and all(w.is_macro and w.brackets for w in rest) and not is_wrapped


def _repair_macro_use(text: Text, words: list[_Word], *, has_body: bool) -> None:
    """Make a statement of it, which the walker pairs with any block after it."""
    last = words[-1]
    for word in words[:-1]:
        text.blank(word.start, word.end)
    if _has_parameters(last) or not _TYPES.isdisjoint(re.findall(rb"\w+", last.brackets)):
        opened = last.end - len(last.brackets)
        first = re.match(rb"\(\s*\w+(?=\s*,)|\(", last.brackets)
        text.blank(opened + (first.end() if first else 1), last.end - 1)
    if has_body and text.source[last.end] in b" \t":
        text.put(last.end, b";")


def _repair_declaration(text: Text, words: list[_Word], *, has_initialisers: bool = False) -> None:
    if len(words) > 1 and _wraps_parameters(words[-1]) and not words[-2].brackets:
        _unwrap(text, words.pop())
    at = _declared_at(words)
    if at is None:
        return
    name = words[at]
    _blank(
        text,
        [
            word
            for word in words[at + 1 :]
            if word.is_plain and word.is_macro and _trails(words, at)
        ],
    )
    is_explicit = any(word.text == b"explicit" for word in words)
    if name.brackets and (has_initialisers or is_explicit or b"~" in name.text):
        _blank(text, [word for word in words[:at] if word.is_macro])  # it can have no type
    else:
        _keep_one_type(text, words[: at + name.is_called])
    if name.is_called:
        inner = re.compile(rb"\(\s*(" + _MACRO + rb")\s*\*").search(text.code, name.start, name.end)
        if inner:
            text.blank(*inner.span(1))
    elif re.search(rb"[A-Z]{2}|__|_[A-Z]", name.brackets):
        _repair_parameters(text, name)


def _wraps_parameters(word: _Word) -> bool:
    """As in `name OF((int a))`, written for compilers from before prototypes."""
    return word.brackets.startswith(b"((") and word.is_plain and not word.text.startswith(b"__a")


def _unwrap(text: Text, macro: _Word) -> None:
    text.blank(macro.start, macro.end - len(macro.brackets) + 1)
    text.blank(macro.end - 1, macro.end)


def _trails(words: list[_Word], at: int) -> bool:
    """False in `f(a) BOOL a;`, where an old-style definition declares its parameters."""
    return all(word.is_macro or word.text in _QUALIFIERS for word in words[at + 1 :])


def _declared_at(words: list[_Word]) -> int | None:
    """Which word is the declared name, or has it in its brackets."""
    best: tuple[tuple[bool, ...], int] | None = None
    bare: list[int] = []
    types = 0
    for at, word in enumerate(words):
        if word.brackets and word.text not in _QUALIFIERS:
            rank = (
                word.is_called or not word.is_macro,
                types > 0 and _has_parameters(word),
                types == 1,
            )
            if any(rank) and (best is None or rank > best[0]):
                best = rank, at
        elif word.text in _TYPES:
            types = 1
        elif word.is_plain and word.text not in _TAGS:
            bare.append(at)
            types += 1
    if best is not None:
        return best[1]
    if not bare:
        return len(words) - 1 if len(words) > 1 and _has_parameters(words[-1]) else None
    is_typed = any(word.text in _TYPES for word in words)
    named = [at for at in bare[not is_typed :] if not words[at].is_macro]
    named = named or [at for at in bare if not words[at].text.startswith(b"__")]
    return (named or bare)[-1]


def _has_parameters(word: _Word) -> bool:
    return re.search(rb"^\(\s*(?:void\s*)?\)|\w[\s*&]+\w|[*&]\s*[,)]", word.brackets) is not None


def _keep_one_type(text: Text, words: list[_Word]) -> None:
    tagged = {at + 1 for at, word in enumerate(words) if word.text in _TAGS}
    others = [
        w for at, w in enumerate(words) if w.is_plain and at not in tagged and w.text not in _TAGS
    ]
    others = [
        w._replace(end=w.start + len(w.text), brackets=b"") if w.is_called else w for w in others
    ]
    if others and not tagged and not any(word.text in _TYPES for word in words):
        star = next((word.start for word in words if word.text in b"*&"), others[-1].end)
        kept = max(
            others,
            key=lambda w: (
                w.start < star,
                not w.brackets,
                not w.is_macro,
                not w.text.startswith(b"__"),
                w.start,
            ),
        )
        if not kept.brackets:
            others.remove(kept)
        elif re.fullmatch(rb"\(\s*[A-Za-z_][\w\s*]*\)", kept.brackets):
            # `EXPORT(char *) name(void)`
            others.remove(kept)
            _unwrap(text, kept)
    _blank(text, others)


def _repair_parameters(text: Text, function: _Word) -> None:
    start = function.end - len(function.brackets)
    for match in re.finditer(rb"(?<=[(,])[\w\s*&]+(?=[,)])", function.brackets):
        if len(match[0].split()) > 2:
            for words, _ in _runs(text, start + match.start(), start + match.end()):
                if any(word.is_macro for word in words):
                    _repair_declaration(text, words)


def _blank(text: Text, words: list[_Word]) -> None:
    for word in words:
        if word.text not in _QUALIFIERS and word.text not in _TAGS:
            text.blank(word.start, word.end)
