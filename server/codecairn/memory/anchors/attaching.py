"""Attaching a new record to the code as it is now."""

from collections.abc import Sequence
from typing import NamedTuple

from codecairn.base.errors import for_reader
from codecairn.facts.symbols import Symbol
from codecairn.languages.registry import language_for
from codecairn.memory.anchors import plain_files
from codecairn.memory.anchors.definitions import name_of
from codecairn.memory.anchors.targets import find_target, is_identifier
from codecairn.memory.anchors.tracking import Tracker
from codecairn.memory.store.location import Location
from codecairn.memory.store.records import Anchor, Look, stamp
from codecairn.memory.values import Attachment

_RIVALS_NAMED = 4
_UNSAVED = "it anchors once its file is saved"


class Anchoring(NamedTuple):
    anchors: tuple[Anchor, ...] = ()
    line: int = 0
    remark: str = ""  # why it is not what the writer may have expected


def anchor_all(
    tracker: Tracker | None, location: Location, subjects: Sequence[tuple[str, str]]
) -> list[Anchoring]:
    """For each path and entity. They are taken file by file, as each file must be read."""
    found = {
        (p, entity): anchor_to(tracker, location, entity, p) for p, entity in sorted(set(subjects))
    }
    return [found[subject] for subject in subjects]


def anchor_to(tracker: Tracker | None, location: Location, entity: str, path: str) -> Anchoring:
    """`path` is as stored. While the index is not ready, the anchor must wait."""
    local = location.local(path) if path else ""
    if local is None:
        return Anchoring(remark="its path is outside the project")
    if not (entity or local):
        return Anchoring()
    if tracker is None or not tracker.complete:
        if not language_for(local) and (plain := _on_plain_file(location, local)):
            return plain
        look = Look(path=path or location.prefix, name=entity)
        return Anchoring(
            (Anchor(look=look, pending=stamp()),), 0, "it anchors once the index is ready"
        )
    symbol, rivals = find_target(tracker.definitions.graph, location.root, entity, local)
    remark = ""
    if rivals:
        names = ", ".join(f"{s.file}:{s.line}" for s in rivals[:_RIVALS_NAMED])
        given = for_reader(" as `entity`", shell=" as --entity", editor="")
        remark = f"{len(rivals)} definitions have that name; give one{given}: {names}"
    if symbol is not None:
        found = anchor_at(tracker, symbol)
        if entity and not symbol.index and not remark and is_identifier(entity):
            remark = f"{symbol.file} has no definition of that name"
        return found._replace(remark=found.remark or remark)
    local = local or ("" if rivals else location.local(location.stored(entity)) or "")
    missing = Anchoring(remark=remark or (f"there is no file {local}" if path else ""))
    return _on_plain_file(location, local) or missing


def anchor_at(tracker: Tracker, symbol: Symbol) -> Anchoring:
    if tracker.definitions.is_saved(symbol):
        return Anchoring((Anchor(look=tracker.definitions.look(symbol)),), symbol.line)
    look = Look(path=tracker.location.prefix + symbol.file, name=name_of(symbol), kind=symbol.kind)
    return Anchoring((Anchor(look=look, pending=stamp()),), symbol.line, _UNSAVED)


def attachment(memo_id: str, anchoring: Anchoring, location: Location) -> Attachment:
    look = anchoring.anchors[0].look if anchoring.anchors else None
    if look is None or not look.kind:
        return Attachment(id=memo_id, to="nothing", remark=anchoring.remark)
    return Attachment(
        id=memo_id,
        to="symbol" if look.name else "file",
        symbol=look.name,
        file=location.shown(look.path),
        line=anchoring.line if look.name else 0,
        remark=anchoring.remark,
    )


def _on_plain_file(location: Location, path: str) -> Anchoring | None:
    if not (fingerprint := path and plain_files.fingerprint(location.root, path)):
        return None
    look = Look(path=location.prefix + path, kind=plain_files.KIND, fingerprint=fingerprint)
    return Anchoring((Anchor(look=look),))
