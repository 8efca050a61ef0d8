"""Environment variables and their defaults; the values of limits, timeouts and retry counts."""

import re
from collections.abc import Iterator

from codecairn.base.words import split_words
from codecairn.facts.symbols import HIDDEN, VALUE_KINDS, Symbol
from codecairn.knowledge.redaction import REDACTED, is_secret_name
from codecairn.knowledge.scan.code import Code, Span, runs_code
from codecairn.knowledge.scan.documentation import sentences_of
from codecairn.knowledge.values import Entry

_READERS = frozenset(
    "getenv Getenv LookupEnv GetEnvironmentVariable get_env fetch_env environ env ENV _ENV".split()  # noqa: SIM905
)
_READING_METHODS = ("get", "fetch", "setdefault", "var", "var_os", "str", "int", "bool", "list")
_FALLBACKS = ("or", "||", "??", "?:")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]{1,100}")
_LIMIT_WORDS = frozenset(
    "age attempts backoff burst capacity concurrency deadline debounce delay expiration expire "  # noqa: SIM905
    "expires expiry interval lifetime limit max maximum min minimum quota retries retry size "
    "threshold throttle timeout tries ttl workers".split()
)
_DURATIONS = frozenset(
    "Duration TimeSpan datetime time timedelta weeks days hours minutes seconds milliseconds Hour "  # noqa: SIM905
    "Minute Second Millisecond Microsecond ofHours ofMinutes ofSeconds ofMillis from_secs "
    "from_millis FromHours FromMinutes FromSeconds FromMilliseconds".split()
)
_ARITHMETIC = frozenset(["*", "**", "+", "-", "/", "<<", "(", ")", ".", "::", "=", ","])
_ASSIGNMENTS = frozenset(["=", ":", ":="])
_FIXED = re.compile(r"\b(?:const|final|readonly|val)\b")
_ANNOTATION_LENGTH = 12


def environment_facts(code: Code) -> Iterator[Entry]:
    seen = set()
    for at in code.positions(_READERS):
        for name, default, remark in _environment_uses(code, at):
            owner = code.owner(at)
            if not _VARIABLE.fullmatch(name) or (owner.index, name) in seen:
                continue
            seen.add((owner.index, name))
            line = f"Line {code.tokens[at].line}."
            subject = owner.qualified if runs_code(owner) else code.file.symbols[0].name
            if remark == "set":
                summary = f"{subject} sets the environment variable {name}"
                yield code.entry("behavior", summary, line, 0.9, owner)
                continue
            summary = f"{subject} reads the environment variable {name}"
            if default is not None:
                shown = code.quote(default, 80)
                is_literal = re.search(r"""\d|["'`][^"'`]""", shown) is not None
                is_hidden = is_secret_name(name) and is_literal
                is_hidden = is_hidden and not (
                    _is_limit(name) and re.fullmatch(r"\W?\d+\W?", shown)
                )
                summary += f", default {REDACTED}" if is_hidden else f", default `{shown}`"
                statement = ""
            else:
                whole = code.line_at(code.line_index(at))
                statement = f"`{code.quote(whole, 140).rstrip(' {:;')}`. "
                statement = "" if is_secret_name(name) else statement
            yield code.entry("assumption", summary, f"{remark}{statement}{line}", 0.9, owner)


def limit_facts(code: Code) -> Iterator[Entry]:
    constants = {
        (s.line, s.name): s
        for s in code.file.symbols
        if s.kind in VALUE_KINDS | {"macro"} and not s.flags & HIDDEN
    }
    for at, token in enumerate(code.tokens):
        follower = code.word(at + 1)
        is_macro = code.word(at - 1) == "#define"
        if follower == "in" and (entry := _retry_loop(code, at)):
            yield entry
        if not (follower in _ASSIGNMENTS or is_macro or (token.line, token.text) in constants):
            continue
        name = code.string(at) if token.kind == "string" else token.text
        if not _VARIABLE.fullmatch(name) or not _is_limit(name):
            continue
        value = code.expression(at + 1) if is_macro else _assigned(code, at)
        if value is None or not _is_quantity(code, value):
            continue
        if entry := _limit(code, at, name, value, constants.get((token.line, name))):
            yield entry


def _environment_uses(code: Code, at: int) -> Iterator[tuple[str, Span | None, str]]:
    """Each variable's name, its default, and a remark."""
    word, owner = code.words[at], code.word(at - 2) if code.word(at - 1) == "." else ""
    if word == "environ" and owner != "os" and (owner or not _imports_environ(code)):
        return  # a WSGI request's, say
    if word == "env":
        is_global = owner in ("process", "meta", "Deno", "Bun") or code.reads(at + 1, "::")
        is_helper = not owner and code.file.language in ("php", "python")
        if not (is_global or (is_helper and re.fullmatch(r"[A-Z_0-9]+", _first_string(code, at)))):
            return
    after = at + 1
    if code.word(after) in (".", "::") and code.word(after + 1) in _READING_METHODS:
        after += 2
    default, remark = None, ""
    if code.word(after) in ("(", "[") and (arguments := code.arguments(after)):
        name, end = _constant_text(code, arguments[0]), code.partner[after] + 1
        if len(arguments) > 1 and code.word(arguments[1].start + 1) != "=":
            default = arguments[1]
        for argument in arguments[1:]:
            if code.reads(argument.start, "default", "="):
                default = Span(argument.start + 2, argument.end)
        if word == "environ" and code.words[after] == "[":
            remark = "A missing one raises KeyError here. "
    elif word == "env" and owner and code.word(after) == ".":
        name, end = code.word(after + 1), after + 2
    else:
        yield from _destructured(code, at) if word == "env" else ()
        return
    if code.word(end) == "=" or code.word(code.dotted_start(at) - 1) in ("del", "delete"):
        yield from [(name, None, "set")] if code.word(end) == "=" else ()
        return
    if default is None and code.word(end) in _FALLBACKS and _is_value(code, at):
        default = code.expression(end + 1, frozenset([",", ";", "if", "?", "==", "===", "and"]))
    elif code.reads(end, ".", "unwrap_or", "("):
        default = next(iter(code.arguments(end + 2)), None)
    yield name, default or _later_default(code, at, end), remark


def _later_default(code: Code, at: int, end: int) -> Span | None:
    """Go's way: `port := os.Getenv("PORT")`, then `if port == "" { port = "80" }`."""
    variable = code.word(code.dotted_start(at) - 2)
    if code.reads(end, "if", variable, "==", '"', "{", variable, "=") and not code.string(end + 3):
        return code.expression(end + 7)
    return None


def _is_value(code: Code, at: int) -> bool:
    """In a condition, `or` joins tests and supplies no default."""
    line = code.line_at(code.line_index(at))
    is_negated = code.word(code.dotted_start(at) - 1) in ("!", "not")
    return not is_negated and {"if", "elif", "while"}.isdisjoint(code.words[line.start : at])


def _destructured(code: Code, at: int) -> Iterator[tuple[str, Span | None, str]]:
    """`const { PORT = 3000 } = process.env`."""
    if code.reads(at - 4, "}", "=", "process") and (at - 4) in code.partner:
        for entry in code.arguments(code.partner[at - 4]):
            has_default = code.word(entry.start + 1) == "="
            default = Span(entry.start + 2, entry.end) if has_default else None
            yield code.words[entry.start], default, ""


def _imports_environ(code: Code) -> bool:
    return re.search(r"(?m)^from os import .*\benviron\b", code.file.text) is not None


def _first_string(code: Code, at: int) -> str:
    found = [i for i in (at + 2, at + 4) if code.word(i) == '"' and code.word(i - 1) == "("]
    return code.string(found[0]) if found else ""


def _constant_text(code: Code, span: Span) -> str:
    """A string, or the string that a constant of this file holds."""
    if span.end - span.start != 1:
        return ""
    name = code.words[span.start]
    if name == '"':
        return code.string(span.start)
    lines = {s.line for s in code.file.symbols if s.name == name and s.kind == "constant"}
    for at in code.positions(frozenset([name])) if lines else ():
        value = _assigned(code, at) if code.tokens[at].line in lines else None
        if value and code.words[slice(*value)] == ['"']:
            return code.string(value.start)
    return ""


def _is_limit(name: str) -> bool:
    words = split_words(name)
    return not _LIMIT_WORDS.isdisjoint(words) or words[:1] == ["default"] or name.startswith("MAX")


def _assigned(code: Code, at: int) -> Span | None:
    """The value given to the name at `at`, past any type."""
    rest = code.expression(at + 1, frozenset([",", ";", "{"]))
    for position in code.outermost(rest):
        if code.words[position] in ("=", ":=") and position - at <= _ANNOTATION_LENGTH:
            return code.expression(position + 1)
    is_entry = code.word(at + 1) == ":" and code.word(at - 1) in ("{", ",", "(")
    return Span(at + 2, rest.end) if is_entry else None


def _is_quantity(code: Code, value: Span) -> bool:
    words = code.words[slice(*value)]
    if len(words) == 1 and re.fullmatch(r"[\d\s()*<+]+(?:/[/*].*)?", words[0].strip(), re.DOTALL):
        return True  # the body of a C macro is one token
    return any(word[:1].isdigit() for word in words) and all(
        word[:1].isdigit() or word in _ARITHMETIC or word in _DURATIONS for word in words
    )


def _limit(code: Code, at: int, name: str, value: Span, symbol: Symbol | None) -> Entry | None:
    shown = code.quote(value, 80).partition("/*")[0].partition("//")[0].strip()
    if is_secret_name(name) and _LIMIT_WORDS.isdisjoint(split_words(name)):
        return None
    owner, line = code.owner(at), f"Line {code.tokens[at].line}."
    opening = code.within[at]
    is_nothing = re.fullmatch(r"-?[01](?:\.0)?", shown)
    if runs_code(owner) and code.word(opening) == "(" and _is_parameter(code, opening, owner):
        if is_nothing:
            return None
        summary = f"{owner.qualified} defaults `{name}` to `{shown}`"
        return code.entry("behavior", summary, f"A parameter's default. {line}", 0.95, owner)
    if symbol is not None and (not runs_code(owner) or owner is symbol):
        if is_nothing and symbol.kind != "constant":
            return None
        is_fixed = symbol.kind in ("constant", "macro") or _FIXED.search(symbol.signature)
        verb = "is" if is_fixed else "starts as"
        said = " ".join(sentences_of(symbol.doc)[:2])
        users = _users(code, name, at)
        detail = " ".join(filter(None, [said, users, line]))
        return code.entry("behavior", f"{symbol.qualified} {verb} `{shown}`", detail, 0.95, symbol)
    # A small number in a function is usually a counter's start, and a size is not yet a limit.
    if is_nothing or split_words(name) in (["size"], ["max"], ["min"], ["age"], ["default"]):
        return None
    callee = ""
    is_table = code.words[at] == '"' and not runs_code(owner)
    if code.word(opening) == "{" and code.word(code.within[opening]) == "(":
        opening = code.within[opening] if code.word(opening - 1) in (",", "(") else opening
    if code.word(opening) == "(" and code.word(opening - 1).isidentifier() and not is_table:
        callee = code.quote(Span(code.dotted_start(opening - 1), opening))
    target = code.quote(Span(code.dotted_start(at), at + 1)).strip("\"'")
    does = (
        f"passes `{name}` = `{shown}` to `{callee}`" if callee else f"sets `{target}` to `{shown}`"
    )
    return code.entry("behavior", f"{owner.qualified} {does}", line, 0.9, owner)


def _is_parameter(code: Code, opening: int, owner: Symbol) -> bool:
    follows_name = code.word(opening - 1) in (owner.name, ">", "]", "=")
    return follows_name and code.tokens[opening].line == owner.line


def _users(code: Code, name: str, definition: int) -> str:
    owners = (code.owner(at) for at in code.positions(frozenset([name])) if at != definition)
    names = list(dict.fromkeys(owner.qualified for owner in owners if runs_code(owner)))
    return f"Used in {', '.join(names[:4])}." if names else ""


def _retry_loop(code: Code, at: int) -> Entry | None:
    """`for attempt in range(3)`."""
    counts = re.fullmatch(r"_?(?:attempt|retry|retries|try|tries)\w*", code.words[at])
    if not (counts and code.word(at - 1) == "for" and code.reads(at + 2, "range", "(")):
        return None
    if not code.word(at + 4).isdigit() or code.word(at + 5) != ")":
        return None
    owner = code.owner(at)
    summary = f"{owner.qualified} makes up to {code.words[at + 4]} attempts"
    loop = code.quote(Span(at - 1, at + 6))
    return code.entry(
        "behavior", summary, f"A retry loop, `{loop}`. Line {code.tokens[at].line}.", 0.9, owner
    )
