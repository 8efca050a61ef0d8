"""Protobuf and HCL: their definitions only."""

from dataclasses import replace

from codecairn.languages.pack import Pack, WalkTree
from codecairn.languages.query.context import QueryWalker, Reading, Setup
from codecairn.languages.query.definitions import read_definition
from codecairn.languages.query.description import Description
from codecairn.languages.query.marks import Mark
from codecairn.languages.rules import Rules

MOST_SYMBOLS = 2000


class OutlineWalker(QueryWalker):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.seen: set[tuple[int, str, str]] = set()


def _read_definition(w: OutlineWalker, mark: Mark) -> Reading:
    key = (w.parent.index, mark.kind, w.language.name_of(w, mark))
    if len(w.symbols) > MOST_SYMBOLS:
        w.problem = f"only the first {MOST_SYMBOLS} definitions are listed"
    elif key not in w.seen:
        w.seen.add(key)
        yield from read_definition(w, mark)


#: Keeps the first definition of each name, up to a limit: these files can be huge.
_OUTLINE = Description(context=OutlineWalker, read_definition=_read_definition)


def _hcl_name_of(w: OutlineWalker, mark: Mark) -> str:
    """As Terraform addresses a block: by its labels."""
    return ".".join(w.text(label).strip('"') for label in mark.parts["name"])


_HCL = replace(_OUTLINE, line_comment=b"#", name_of=_hcl_name_of)


class OutlineRules(Rules):
    family = "outline"


def _pack(name: str, extensions: tuple[str, ...], walker: WalkTree) -> Pack:
    return Pack(
        name=name, level=4, extensions=extensions, walker=walker, rules=RULES, recover=False
    )


RULES = OutlineRules()
PACKS = (
    _pack("proto", (".proto",), _OUTLINE.walk),
    _pack("hcl", (".tf", ".hcl"), _HCL.walk),
)
