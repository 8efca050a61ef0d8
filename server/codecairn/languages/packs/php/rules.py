"""How PHP's qualified names find their definitions."""

from pathlib import Path

from codecairn.facts.spaces import namespace
from codecairn.facts.symbols import is_type
from codecairn.languages.rules import Located, Project, Rules


class PhpRules(Rules):
    family = "php"
    prelude = Path(__file__).with_name("prelude.txt")
    separate_names = True
    mixins = True
    flows = True
    call_member = "__invoke"
    index_method = "offsetGet"

    def space(self, path: str, package: str) -> str:
        """Namespaces do not nest, so the class `A\\B` and the namespace `A\\B` stay apart."""
        return namespace(self.family, package)

    def locate(self, project: Project, path: str, specifier: str) -> Located | None:
        """The specifier is a kind of symbol and the qualified names to try, between spaces."""
        kind, *options = specifier.split(" ")
        for option in options:
            package, _, name = option.rpartition("\\")
            space = self.space(path, package)
            found = project.members(space, name)
            if any(is_type(s) if kind == "class" else s.kind == kind for s in found):
                return Located(space, (name,))
        return None

    def imported_name(self, specifier: str) -> str:
        return specifier.rpartition(" ")[2].rpartition("\\")[2]

    def prelude_name(self, library_name: str) -> str | None:
        return library_name.rpartition(" ")[2]

    def module_name(self, project: Project, path: str, package: str) -> str:
        return package.replace("\\", ".")
