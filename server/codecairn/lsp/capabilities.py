"""What the server tells an editor that it can do."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from lsprotocol import types

from codecairn.lsp.channel import Channel, Refused
from codecairn.lsp.options import Options, Switch


class _Feature(NamedTuple):
    switch: Switch
    provider: str  # its key in the server's capabilities
    client: str  # its path in the client's
    method: str
    options: dict[str, Any] | None = None


_QUICK_FIXES = {"codeActionKinds": [types.CodeActionKind.QuickFix]}
_FEATURES = (
    _Feature("hover", "hoverProvider", "textDocument.hover", types.TEXT_DOCUMENT_HOVER),
    _Feature(
        "codeLens",
        "codeLensProvider",
        "textDocument.codeLens",
        types.TEXT_DOCUMENT_CODE_LENS,
        {"resolveProvider": True},
    ),
    _Feature(
        "diagnostics",
        "codeActionProvider",
        "textDocument.codeAction",
        types.TEXT_DOCUMENT_CODE_ACTION,
        _QUICK_FIXES,
    ),
    *(
        _Feature("navigation", f"{name}Provider", f"textDocument.{name}", method)
        for name, method in (
            ("definition", types.TEXT_DOCUMENT_DEFINITION),
            ("references", types.TEXT_DOCUMENT_REFERENCES),
            ("implementation", types.TEXT_DOCUMENT_IMPLEMENTATION),
            ("callHierarchy", types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY),
            ("documentSymbol", types.TEXT_DOCUMENT_DOCUMENT_SYMBOL),
        )
    ),
    _Feature(
        "rename",
        "renameProvider",
        "textDocument.rename",
        types.TEXT_DOCUMENT_RENAME,
        {"prepareProvider": True},
    ),
    _Feature("navigation", "workspaceSymbolProvider", "workspace.symbol", types.WORKSPACE_SYMBOL),
)


def server_capabilities(options: Options, commands: Iterable[str]) -> dict[str, Any]:
    """A feature that is off is left out, so that the editor asks another server for it."""
    every_file = {"filters": [{"scheme": "file", "pattern": {"glob": "**/*"}}]}
    return {
        "positionEncoding": options.encoding,
        # Whole texts cannot drift out of step, and keep small what a relay holds for replay.
        "textDocumentSync": {
            "openClose": True,
            "change": types.TextDocumentSyncKind.Full,
            "save": {"includeText": False},
        },
        "executeCommandProvider": {"commands": list(commands)},
        "workspace": {
            "workspaceFolders": {"supported": True, "changeNotifications": True},
            "fileOperations": dict.fromkeys(("didCreate", "didRename", "didDelete"), every_file),
        },
        **{f.provider: f.options or True for f in _FEATURES if f.switch in options.on},
    }


async def register(channel: Channel, options: Options, switches: set[Switch]) -> None:
    """Offer features that were off at the start, to an editor that can take them up later."""
    registrations = [
        types.Registration(f.provider, f.method, {"documentSelector": None, **(f.options or {})})
        for f in _FEATURES
        if f.switch in switches and options.capability(f"{f.client}.dynamicRegistration")
    ]
    if not registrations:
        return
    # The server before this one may have registered them, and they would then answer twice.
    earlier = [types.Unregistration(each.id, each.method) for each in registrations]
    with suppress(Refused):
        await channel.request(
            types.CLIENT_UNREGISTER_CAPABILITY, types.UnregistrationParams(earlier)
        )
    with suppress(Refused):
        await channel.request(
            types.CLIENT_REGISTER_CAPABILITY, types.RegistrationParams(registrations)
        )
