"""Why a definition that nothing names may be used all the same."""

import re
from collections import defaultdict
from functools import cache

from codecairn.analysis.mentions.finding import is_called_after
from codecairn.analysis.mentions.kinds import LIVE_KINDS, kind_of
from codecairn.analysis.rename.family import owner_of
from codecairn.analysis.unused.definitions import Definition, is_found, usage_of
from codecairn.analysis.unused.outside import Outside
from codecairn.analysis.unused.strings import Strings, builds
from codecairn.analysis.unused.uses import Uses
from codecairn.base.cancellation import stop_if_cancelled
from codecairn.base.words import split_words
from codecairn.facts.files import File
from codecairn.facts.roles import role_by_place
from codecairn.facts.symbols import CALLS, IMPORTS, Symbol, is_type
from codecairn.index.graph import Graph
from codecairn.languages.packs.namings import NAMINGS
from codecairn.resolve.spaces import rules_of

_ASIDE = ("vendored", "tests", "docs", "config")
_COMMENT = re.compile(r"[ \t]*(?:# |// |\* )")
_ON_ITSELF = re.compile(r"\b(?:self|this|cls)\b(?!\.\w+[,.(])")


class Doubts:
    def __init__(self, graph: Graph, uses: Uses, strings: Strings, outside: Outside) -> None:
        self._graph, self._uses, self._strings, self._outside = graph, uses, strings, outside
        hidden = (p for p in sorted(graph.texts.unsearched()) if kind_of(p) in LIVE_KINDS)
        self._unseen = next((p for p in hidden if role_by_place(f"{p}/") not in _ASIDE), "")
        #: Where names are computed: in a file, on a type's own objects, and beside a word.
        self._reflecting: dict[str, str] = {}
        self._reflecting_types: dict[Symbol, str] = {}
        self._reflected: dict[str, str] = {}
        self._pieces: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
        self._finding_heirs: dict[str, str] = {}
        for path in uses.literals:
            stop_if_cancelled()
            if (file := graph.files.get(path)) is not None:
                self._read(file)
        self._of_file = cache(self._doubt_of_file)
        self._taken_whole = cache(self._find_taken_whole)
        self._of_type = cache(self._doubt_of_members)

    def of(self, definition: Definition) -> str:
        """The reason, or "" if there is none."""
        symbol, file, owner = definition.symbol, definition.file, definition.owner
        if self._unseen:
            return f"{self._unseen} could not be searched"
        pieces = self._pieces[rules_of(file).family]
        if fitting := [piece for piece in pieces if builds(*piece, definition.word)]:
            start, end = max(fitting, key=lambda piece: len("".join(piece)))
            return f"{pieces[start, end]} may build its name from `{start}…{end}`"
        if owner is not None and definition.is_member:
            return self._of_type(owner) or self._may_be_handed_over(definition, owner)
        if is_type(symbol) and (doubt := self._doubt_of_type(definition)):
            return doubt
        if is_found(definition.usage.reads_own_names, file.text):
            return "its file looks up names that it computes"
        if call := self.effect_of(definition):
            return f"nothing reads it, but its value calls `{call}`"
        return "" if definition.is_private else self._of_file(file)

    def effect_of(self, definition: Definition) -> str:
        """What a variable or constant calls as it is made, if that may do more than give it."""
        symbol, file = definition.symbol, definition.file
        if symbol.kind not in ("variable", "constant"):
            return ""
        sites = (s for s in file.body.sites if symbol.spans(s.line))
        names = (
            s.name for s in sites if s.kind == CALLS and s.owner in (symbol.index, symbol.parent)
        )
        return next((name for name in names if not self._outside.is_inert_call(file, name)), "")

    def _read(self, file: File) -> None:
        if (usage := usage_of(file)) is None:
            return
        text = file.text
        places = re.finditer(usage.reflection, text)
        in_code = (
            p for p in places if not _COMMENT.match(text, text.rfind("\n", 0, p.start()) + 1)
        )
        for number, found in enumerate(in_code):
            line = text.count("\n", 0, found.start()) + 1
            place = f"{file.path}:{line}"
            if not number:
                pieces = sorted(self._strings.pieces(file.path, text))
                self._pieces[rules_of(file).family] |= dict.fromkeys(pieces, place)
            owner = owner_of(self._graph, file.enclosing(line))
            if owner and _ON_ITSELF.search(text, max(found.start() - 6, 0), found.end()):
                self._reflecting_types.setdefault(owner, place)
                continue
            self._reflecting.setdefault(file.path, place)
            around = text[text.rfind("\n", 0, found.start()) + 1 : found.end() + 40]
            for word in re.findall(r"\w+", around.partition("\n")[0]):
                self._reflected.setdefault(word, place)
        if is_found(usage.finds_heirs, text):
            self._finding_heirs[file.path] = text

    def _doubt_of_members(self, owner: Symbol) -> str:
        graph = self._graph
        for kin in (owner, *graph.ancestors(owner), *graph.descendants(owner)):
            if place := self._reflecting_types.get(kin) or self._reflecting.get(kin.file):
                return f"{place} computes a name"
            for word, place in self._reflected.items():
                if is_called_after(kin.name, word):
                    return f"{place} computes a name"
        users = sorted({graph.symbol(edge.source).file for edge in graph.incoming(owner)})
        place = next((self._reflecting[path] for path in users if path in self._reflecting), "")
        return place and f"{place} computes a name"

    def _may_be_handed_over(self, definition: Definition, owner: Symbol) -> str:
        """A library that is given an object may call its methods, whatever its class."""
        if definition.is_private or definition.symbol.kind == "constant":
            return ""
        if doubt := definition.usage.member_doubt:
            return doubt
        if owner.name in self._strings.segments:
            return "a string names its type, so a library may load that and call it"
        if not NAMINGS[rules_of(definition.file).family].duck_typed:
            return ""
        is_plain = len(split_words(definition.word)) < 2
        return "a library that is given the object may call it" if is_plain else ""

    def _doubt_of_type(self, definition: Definition) -> str:
        for base in self._graph.ancestors(definition.symbol):
            for path, text in self._finding_heirs.items():
                if path == base.file or re.search(rf"\b{re.escape(base.name)}\b", text):
                    return f"{path} may find the heirs of {base.name}"
        return "" if definition.is_private else definition.usage.type_doubt

    def _doubt_of_file(self, file: File) -> str:
        """Why any public name of a file may be used."""
        usage = usage_of(file)
        if usage is None or not usage.imports_files:
            return ""
        is_entry = any(symbol.id in self._outside.handlers for symbol in file.symbols)
        if not self._uses.importers.get(file.path) and not is_entry:
            return "nothing imports its file, which may be loaded by its path"
        module = self._graph.module_name(file.path)
        if "." in module and module in self._strings.whole:
            return "a string names its module"
        for each in (file, *self._outside.passers(file)):
            for path in sorted(self._uses.importers.get(each.path, ())):
                if each.path in self._taken_whole(self._graph.files[path]):
                    return f"{path} uses its module as a whole"
        return ""

    def _find_taken_whole(self, file: File) -> set[str]:
        """The modules that a file uses otherwise than by `module.name`."""
        graph, text, found = self._graph, file.text, set()
        usage, lines = usage_of(file), text.split("\n")
        for symbol in (s for s in file.symbols if s.kind == "import" and s.name.isidentifier()):
            detail = file.declarations.details[symbol.index]
            meant = graph.inspect(file.path).symbols(detail.type or detail.value)
            if modules := [module.file for module in meant if not module.index]:
                bare = re.compile(rf"(?<![\w./'\"-]){symbol.name}\b(?![./'\"-])")
                others = (line for n, line in enumerate(lines, 1) if n != symbol.line)
                is_passed = usage and is_found(usage.passes_on, lines[symbol.line - 1])
                if is_passed or any(map(bare.search, others)):
                    found.update(modules)
        for edge in file.resolution.edges if usage and usage.loads_module else ():
            if (
                usage
                and edge.kind == IMPORTS
                and is_found(usage.loads_module, lines[edge.line - 1])
            ):
                found.add(graph.symbol(edge.target).file)
        return found
