"""`--mcp`, `--lsp` and `--mcp-only`."""

from argparse import Namespace

from codecairn.model.errors import CodecairnError


def serve(args: Namespace) -> int:
    raise CodecairnError("Serving is not built yet", "Use a shell command.")
