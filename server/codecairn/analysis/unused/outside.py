"""The definitions that are used without being named: by a library, a framework or a user."""

import re
from collections.abc import Iterator
from functools import cache

from codecairn.analysis.entrypoints.catalogue import entry_points
from codecairn.analysis.unused.definitions import Definition, is_found, matches, usage_of
from codecairn.analysis.unused.strings import Strings
from codecairn.analysis.unused.uses import Uses
from codecairn.base.paths import folder_of, folders_above, join, name_of, stem_of
from codecairn.base.words import word_set
from codecairn.ecosystems.libraries import Candidate, Library
from codecairn.ecosystems.registry import is_manifest, library_of
from codecairn.facts.files import File
from codecairn.facts.roles import role_by_place
from codecairn.facts.symbols import ABSTRACT, EXTENDS, PRIVATE, STATIC, Symbol, is_type
from codecairn.frameworks.habits import HABITS
from codecairn.index.graph import Graph
from codecairn.languages.packs.namings import NAMINGS
from codecairn.languages.packs.usages import USAGES
from codecairn.languages.registry import packs
from codecairn.languages.usage import Habits
from codecairn.resolve.spaces import rules_of


class Libraries:
    """Which of a project's folders are published for others to use."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        texts = graph.texts.all()
        self.manifests = {path: texts[path].text for path in sorted(texts) if is_manifest(path)}
        programs = {
            folder
            for entry in entry_points(graph)
            if not role_by_place(entry.file)
            for folder in folders_above(entry.file)
        }
        self._found: dict[tuple[str, str], tuple[str, Library] | None] = {}
        for path, text in self.manifests.items():
            folder = folder_of(path)

            def read(name: str, folder: str = folder) -> str:
                return found.text if (found := texts.get(join(folder, name))) else ""

            if told := library_of(path, Candidate(text, read, folder in programs)):
                family, library = told
                if not self._found.get((folder, family)):
                    self._found[folder, family] = None if library is None else (path, library)

    def publishes(self, path: str) -> bool:
        """Whether a file of any kind lies in a library."""
        above = folders_above(path)
        return any(found and folder in above for (folder, _), found in self._found.items())

    def around(self, file: File) -> tuple[str, Library] | None:
        """The manifest that publishes a file, and how."""
        keys = ((folder, rules_of(file).family) for folder in folders_above(file.path))
        found = next((self._found[key] for key in keys if key in self._found), None)
        is_closed = found and is_found(found[1].closed, file.path[len(folder_of(found[0])) :])
        return None if is_closed else found


class Outside:
    def __init__(self, graph: Graph, uses: Uses, strings: Strings, libraries: Libraries) -> None:
        self._graph, self._uses, self._strings, self._libraries = graph, uses, strings, libraries
        self.handlers = {e.handler.id for e in entry_points(graph) if e.handler}
        #: The manifests for whose sake something counted as used.
        self.published: set[str] = set()
        self.habits = cache(self._habits)
        self.ancestry = cache(lambda symbol: graph.inspect(symbol.file).ancestry(symbol))
        self._library_bases = cache(self._find_library_bases)
        self._is_handed_over = cache(self._find_if_handed_over)
        self._is_offered = cache(self._find_if_offered)
        self._loaded = cache(self._loaded_names)
        self._publisher = cache(libraries.around)
        self._is_front = cache(self._find_if_front)

    def uses(self, definition: Definition) -> bool:
        """For a member, whether it is used if its type is."""
        symbol, usage = definition.symbol, definition.usage
        return (
            symbol.id in self.handlers
            or self._is_public_api(definition)
            or self._is_looked_for(definition)
            or is_found(usage.used_heading, definition.preamble)
            or is_found(usage.used_heading, definition.heading)
            or is_found(usage.used_text, definition.text)
            or self._is_spelt_otherwise(definition)
            or self._may_be_registered(definition)
            or self._implements(definition)
            or (definition.is_member and self._may_override(definition))
        )

    def is_inert_call(self, file: File, name: str) -> bool:
        return any(matches(h.inert_calls, name) for h in self.habits(rules_of(file).family))

    def _habits(self, family: str) -> list[Habits]:
        manifests = self._libraries.manifests.values()
        every = (USAGES[family].habits, *HABITS.get(family, ()))
        return [
            h for h in every if not h.required or any(is_found(h.required, t) for t in manifests)
        ]

    def _loaded_names(self, file: File) -> str:
        loaded = (pair for h in self.habits(rules_of(file).family) for pair in h.loaded.items())
        return "|".join(names for paths, names in loaded if re.search(paths, file.path))

    def _is_looked_for(self, definition: Definition) -> bool:
        symbol, file = definition.symbol, definition.file
        naming = NAMINGS[rules_of(file).family]
        special = naming.special_members if definition.is_member else naming.special_functions
        return (
            matches(special, symbol.name)
            or matches(self._loaded(file), symbol.name)
            or symbol.qualified in word_set(naming.open_types)
        )

    def _is_public_api(self, definition: Definition) -> bool:
        if definition.is_private:
            return False
        if not (found := self._publisher(definition.file)):
            return self._is_offered(definition.file)
        if found[1].has_front and not definition.is_member and not self._is_front(definition.file):
            return False
        self.published.add(found[0])
        return True

    def _find_if_offered(self, file: File) -> bool:
        """Whether it is in a package that others can import, and that the program does not."""
        usage, folder = usage_of(file), folder_of(file.path)
        if not (usage and is_found(usage.offered, f"{file.path} {file.package}")):
            return False
        return not any(
            folder_of(user) != folder
            for path, users in self._uses.importers.items()
            if folder_of(path) == folder
            for user in users
        )

    def _find_if_front(self, file: File) -> bool:
        """Whether a manifest may name the file, or a file of which that is so passes it all on."""
        found = self._publisher(file)
        text = self._libraries.manifests[found[0]] if found else ""
        seen, queue = {file.path}, [file]
        for each in queue:
            stem = stem_of(each.path)
            if (
                not self._uses.importers.get(each.path)
                or f"/{stem}." in text
                or f'"{stem}.' in text
            ):
                return True
            for other in self.passers(each):
                if other.path not in seen:
                    seen.add(other.path)
                    queue.append(other)
        return False

    def passers(self, file: File) -> Iterator[File]:
        """The files that may pass on all of a file's names."""
        stem = stem_of(file.path)
        names = (
            (stem, name_of(folder_of(file.path))) if stem in rules_of(file).package_files else ()
        )
        for path in sorted(self._uses.importers.get(file.path, ())):
            other = self._graph.files[path]
            if (usage := usage_of(other)) and is_found(usage.passes_all, text := other.text):
                lines = (line for line in text.split("\n") if is_found(usage.passes_all, line))
                if any(name in line for line in lines for name in names or (stem,)):
                    yield other

    def _is_spelt_otherwise(self, definition: Definition) -> bool:
        word, settings = definition.word, self._strings.settings
        for getter in _getters() if definition.is_member else ():
            rest = word.removeprefix(getter).lstrip("_")
            if rest != word and rest[:1].lower() + rest[1:] in settings:
                return True
        return not definition.is_private and self._strings.respell(word)

    def _may_be_registered(self, definition: Definition) -> bool:
        """By a decorator, or by a base as it is inherited from."""
        symbol, file = definition.symbol, definition.file
        habits = self.habits(rules_of(file).family)
        for decorator in file.declarations.details[symbol.index].decorators:
            spelt = self._graph.inspect(file.path).spelling(decorator)
            name = spelt.replace("()", "").rpartition(".")[2]
            if not any(matches(h.inert_decorators, name) for h in habits):
                return True
        if not is_type(symbol) or symbol.kind == "type" or rules_of(file).structural:
            return False
        inert = [pattern for h in habits for pattern in h.inert_bases]
        bases = self._library_bases(symbol, False)
        return not all(any(matches(pattern, base) for pattern in inert) for base in bases)

    def _implements(self, definition: Definition) -> bool:
        """Whether it stands in a block that implements an interface, which needs all of them."""
        parent, details = (
            self._graph.parent(definition.symbol),
            definition.file.declarations.details,
        )
        return bool(parent and parent.kind == "extension" and details[parent.index].bases)

    def _may_override(self, definition: Definition) -> bool:
        symbol, owner, usage = definition.symbol, definition.owner, definition.usage
        assert owner is not None
        family = rules_of(definition.file).family
        if symbol.id in self._uses.overriding or symbol.flags & (ABSTRACT | EXTENDS):
            return True
        if is_found(NAMINGS[family].override_mark, definition.preamble):
            return True
        if usage.marks_overrides or (usage.enforces_privacy and definition.is_private):
            return False
        known = [
            pair
            for h in self.habits(family)
            for pair in (*h.inert_bases.items(), *h.registering_bases.items())
        ]
        for base in self._library_bases(owner, True):
            hooks = next((hooks for pattern, hooks in known if matches(pattern, base)), ".*")
            if matches(hooks, symbol.name):
                return True
        is_public = not (
            definition.is_private or symbol.flags & STATIC or symbol.kind == "constant"
        )
        return is_public and not self._library_bases(owner, True) and self._is_handed_over(owner)

    def _find_if_handed_over(self, owner: Symbol) -> bool:
        """A type whose methods are mostly not called here is there for a library to call."""
        rules = rules_of(self._graph.files[owner.file])
        if not (rules.structural or NAMINGS[rules.family].duck_typed):
            return False
        methods = [
            member
            for member in self._graph.members(owner)
            if member.kind in ("method", "property") and not member.flags & PRIVATE
            if not matches(USAGES[rules.family].private_name, member.name)
        ]
        return 2 * sum(method.id in self._uses.linked for method in methods) < len(methods)

    def _find_library_bases(self, symbol: Symbol, with_heirs: bool) -> list[str]:
        """A mixin's methods override those of its heirs' other bases."""
        naming = NAMINGS[rules_of(self._graph.files[symbol.file]).family]
        plain = word_set(naming.plain_bases)
        types = (symbol, *(self._graph.descendants(symbol) if with_heirs else ()))
        names = (base for each in types for base in self.ancestry(each) if isinstance(base, str))
        return [name for name in dict.fromkeys(names) if name.rpartition(".")[2] not in plain]


@cache
def _getters() -> frozenset[str]:
    return frozenset(getter for pack in packs().values() for getter in pack.getters if getter)
