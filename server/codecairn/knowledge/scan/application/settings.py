"""Settings: their names, harmless defaults, and what they govern."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codecairn.analysis.keys import Setting, is_only_used, settings_of
from codecairn.facts.edges import via_name
from codecairn.facts.roles import role_by_place, role_of
from codecairn.facts.spaces import key_space
from codecairn.facts.symbols import LOCAL, REFERS, VALUE_KINDS, Symbol
from codecairn.facts.syntax import Kind, Node
from codecairn.frameworks.contracts.variables import (
    binding_at,
    may_name_a_variable,
    variable_named_by,
)
from codecairn.frameworks.settings.environment import ENVIRONMENT
from codecairn.index.graph import Graph
from codecairn.knowledge.harmless import is_harmless_value, is_limit
from codecairn.knowledge.redaction import WITHHELD, names_a_secret
from codecairn.knowledge.scan.application.code import (
    Code,
    Finding,
    entry_of,
    sentence,
    with_purpose,
)
from codecairn.knowledge.scan.documentation import comment_above, sentences_of
from codecairn.knowledge.scan.environment import defaults_in
from codecairn.knowledge.scan.reading import is_product
from codecairn.knowledge.scan.source import Source, runs_code
from codecairn.languages.registry import packs

#: Scripts, and the configuration of a build or a test tool that is written as code.
_TOOLING = re.compile(r"(?:\.config\.\w+|\.(?:ba)?sh|(?:^|/)[^./]+)$")


class Place(NamedTuple):
    file: str
    line: int
    column: int


class Known(NamedTuple):
    """What the graph says of one setting."""

    name: str
    is_variable: bool
    #: Where it is defined or, for an environment variable, first read.
    place: Place
    #: The definition that holds it.
    holder: Symbol | None
    #: The settings of another name that take its value.
    feeds: tuple[str, ...]
    users: tuple[Symbol, ...]


def known_settings(graph: Graph) -> list[Known]:
    """A key that only passes on an environment variable is told with that variable."""
    settings = list(settings_of(graph))
    by_symbol = {s.id: each for each in settings for s in (each.symbol, *each.holders)}
    defining = {
        s.symbol.file for s in settings if _is_defined(s.symbol) and not _is_variable(s.symbol)
    }

    def is_ours(path: str) -> bool:
        is_code = role_of(path) in ("source", "templates") or path in defining
        return is_code and is_product(path) and not (role_by_place(path) or _TOOLING.search(path))

    def readers(setting: Setting) -> list[Symbol]:
        found = (graph.symbol(edge.source) for edge in setting.reads)
        others = (s for s in found if s.id not in by_symbol and s.kind != "setting")
        return [_user(graph, s) for s in others if is_ours(s.file)]

    known, fed = [], set[int]()
    for setting in settings:
        reads = [(graph.symbol(edge.source), edge) for edge in setting.reads]
        from_environment = sorted(
            (Place(reader.file, edge.line, edge.column), reader.id)
            for reader, edge in reads
            if via_name(edge.via) == ENVIRONMENT.via and is_ours(reader.file)
        )
        holder = next((s for s in setting.holders if is_ours(s.file) and not s.flags & LOCAL), None)
        holders = (by_symbol.get(reader, setting) for _, reader in from_environment)
        feeds = list({s.name: s for s in holders if s is not setting}.values())
        fed.update(each.symbol.id for each in feeds)
        users = tuple(dict.fromkeys(user for s in (setting, *feeds) for user in readers(s)))
        own = holder or setting.symbol
        if from_environment:
            place = from_environment[0][0]
        elif is_ours(own.file) and _is_defined(own) and not _is_variable(own):
            place, holder = Place(own.file, own.line, own.column), own
        else:
            continue
        names = tuple(each.name for each in feeds)
        known.append(Known(setting.name, bool(from_environment), place, holder, names, users))
    return [k for k in known if k.is_variable or (k.holder and k.holder.id not in fed)]


def settings_by_reader(known: Iterable[Known]) -> dict[int, list[str]]:
    found = defaultdict(list)
    for setting in known:
        for user in setting.users:
            found[user.id].append(setting.name)
    return found


def setting_findings(code: Code, known: Sequence[Known]) -> list[Finding]:
    """They are all in one file."""
    path = known[0].place.file
    if packs()[code.graph.files[path].language].is_configuration:
        return list(filter(None, map(_in_configuration, known)))
    defaults = defaults_in(code.scanned(path))
    found = (_in_code(code, setting, defaults) for setting in known)
    return [] if code.is_generated(path) else [finding for finding in found if finding]


def named_variables(graph: Graph, path: str) -> Iterator[tuple[Symbol, Place]]:
    """The constants of a file that may name a variable, each with its first use."""
    for constant in filter(may_name_a_variable, graph.files[path].symbols):
        uses = (
            Place(graph.symbol(edge.source).file, edge.line, edge.column)
            for edge in graph.incoming(constant)
            if edge.kind == REFERS
        )
        if own := sorted(use for use in uses if is_product(use.file)):
            yield constant, own[0]


def named_variable_findings(
    code: Code, constants: Sequence[tuple[Symbol, Place]], told: frozenset[str]
) -> list[Finding]:
    found = []
    for constant, use in constants:
        name = variable_named_by(code.sources[constant.file], constant)
        if name and name not in told:
            source = code.sources[use.file]
            binding = binding_at(source, source.syntax.at(use.line, use.column))
            feeds = (binding.target.dotted.partition(".")[2],) if binding else ()
            default = _shown(code, binding.default, " ".join([*feeds, name])) if binding else ""
            setting = Known(name, True, use, None, feeds, ())
            found.append(_finding(setting, default, code.sentences(constant)))
    return found


def _in_code(code: Code, setting: Known, defaults: dict[int, Node | None]) -> Finding | None:
    (path, line, column), holder = setting.place, setting.holder
    source = code.scanned(path)
    at = source.syntax.at(line, column)
    declared = ""
    if at.start in defaults:
        default = defaults[at.start]
    else:
        pair = next(
            (n for n in (at, *at.ancestors()) if n.kind in (Kind.PAIR, Kind.ASSIGNMENT)), at
        )
        default = pair.child("value")
        if holder and holder.parent > 0 and holder.kind in VALUE_KINDS:
            declared = f"Declared as `{source.quote.signature(holder)}`."
    purpose = [] if names_a_secret(setting.name) else _comment(source, line)
    shown = _shown(code, default, setting.name)
    is_told = bool(re.search(r"\d", shown)) and is_limit(setting.name)
    if default and default.kind == Kind.MAP and not setting.is_variable:
        return None  # each of its keys is a setting
    if not (setting.is_variable or setting.users or is_told):
        return None
    return _finding(setting, shown, purpose, declared)


def _comment(source: Source, line: int) -> list[str]:
    """One that stands above several lines, or is only a heading, is not about this setting."""
    following = source.syntax.source[source.syntax.offset(line + 1, 0) :].partition(b"\n")[0]
    comment = comment_above(source.syntax, line)
    if re.match(rb"""\s*["'\w]+\s*(?:=|:)""", following) or len(comment.split()) < 4:
        return []
    return sentences_of(source.quote.prose(comment))


def _in_configuration(setting: Known) -> Finding | None:
    written = "" if setting.is_variable or not setting.holder else setting.holder.signature
    value = "".join(re.split(r"\s*[=:]\s*", written, maxsplit=1)[1:]).strip("\"', ")
    shown = value if is_harmless_value(value, setting.name) else ""
    return _finding(setting, shown, []) if shown or setting.is_variable or setting.users else None


def _shown(code: Code, default: Node | None, name: str) -> str:
    if default is None:
        return ""
    shown = code.quote(default, 80, about=name) if default.kind != Kind.MAP else WITHHELD
    return WITHHELD if WITHHELD in shown else shown


def _finding(setting: Known, default: str, purpose: list[str], declared: str = "") -> Finding:
    subject = f"Setting {setting.name}"
    if setting.is_variable:
        subject += " is an environment variable"
        subject += (
            ", with a default" if default == WITHHELD else f", default `{default}`" * bool(default)
        )
    elif default and default != WITHHELD:
        subject += f" is `{default}`"
    summary, rest = with_purpose(subject, purpose)
    path, line, _ = setting.place
    users = [user.qualified if user.index else user.file for user in setting.users]
    users = [name for name in users if name != path]
    detail = [
        rest,
        declared,
        sentence("It sets", (f"`{name}`" for name in setting.feeds), 3),
        sentence("Used by", users, 8),
        f"{path}:{line}.",
    ]
    entry = entry_of("assumption", summary, detail, 0.9, [path], [setting.name])
    holder = setting.holder
    return Finding(path, entry, covers=((holder.file, holder.qualified),) if holder else ())


def _user(graph: Graph, symbol: Symbol) -> Symbol:
    """A local variable that is given the value is not who uses it."""
    while symbol.kind in VALUE_KINDS and (parent := graph.parent(symbol)) and runs_code(parent):
        symbol = parent
    return symbol


def _is_defined(symbol: Symbol) -> bool:
    return not is_only_used(symbol) and is_product(symbol.file)


def _is_variable(symbol: Symbol) -> bool:
    return symbol.space == key_space(ENVIRONMENT.name)
