"""Protobuf and HCL: their definitions only."""

from codecairn.languages.pack import Pack
from codecairn.languages.query.marks import Mark
from codecairn.languages.query.walker import QueryWalker
from codecairn.languages.rules import Rules

MOST_SYMBOLS = 2000


class OutlineWalker(QueryWalker):
    """Keeps the first definition of each name, up to a limit: these files can be huge."""

    def __init__(self, grammar: str, source: bytes, rules: Rules) -> None:
        super().__init__(grammar, source, rules)
        self._seen: set[tuple[int, str, str]] = set()

    def read_definition(self, mark: Mark) -> None:
        key = (self.parent.index, mark.kind, self.name_of(mark))
        if len(self.symbols) > MOST_SYMBOLS:
            self.problem = f"only the first {MOST_SYMBOLS} definitions are listed"
        elif key not in self._seen:
            self._seen.add(key)
            super().read_definition(mark)


class HclWalker(OutlineWalker):
    line_comment = b"#"

    def name_of(self, mark: Mark) -> str:
        """As Terraform addresses a block: by its labels."""
        return ".".join(self.text(label).strip('"') for label in mark.parts["name"])


class OutlineRules(Rules):
    family = "outline"


def _pack(name: str, extensions: tuple[str, ...], walker: type[QueryWalker]) -> Pack:
    return Pack(
        name=name, level=4, extensions=extensions, walker=walker, rules=RULES, recover=False
    )


RULES = OutlineRules()
PACKS = (
    _pack("proto", (".proto",), OutlineWalker),
    _pack("hcl", (".tf", ".hcl"), HclWalker),
)
