"""What an editor can do, and which features its user wants."""

from typing import Any, Literal, get_args

Switch = Literal["hover", "codeLens", "diagnostics", "navigation", "rename"]


class Options:
    """Anything missing or of the wrong type counts as not given."""

    def __init__(self, initialize: Any = None) -> None:
        given = lookup(initialize, "initializationOptions")
        self.on: set[Switch] = set(get_args(Switch))
        self.client_commands = lookup(given, "clientCommands") is True
        self.status = lookup(given, "status") is True
        #: Rename is offered in programs too, where another server may offer its own.
        self.rename_in_code = lookup(given, "renameInCode") is True
        self._capabilities = lookup(initialize, "capabilities")
        offered = self.capability("general.positionEncodings")
        known = [e for e in offered if e in _ENCODINGS] if isinstance(offered, list) else []
        self.encoding: str = known[0] if known else "utf-16"
        self.update(given)
        self.update(lookup(given, "codecairn"))

    def capability(self, path: str) -> Any:
        return lookup(self._capabilities, path)

    def update(self, settings: Any) -> None:
        for switch in get_args(Switch):
            for value in (lookup(settings, switch), lookup(settings, f"{switch}.enabled")):
                if value is True:
                    self.on.add(switch)
                elif value is False:
                    self.on.discard(switch)


def lookup(value: Any, path: str) -> Any:
    """The part of plain JSON at a dotted path, or None."""
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


_ENCODINGS = ("utf-8", "utf-16", "utf-32")
