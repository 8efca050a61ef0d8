"""`--mcp`, `--lsp` and `--mcp-only`."""

from argparse import Namespace

from codecairn.cli.terminal import note
from codecairn.daemon.dialects import Lsp, Mcp
from codecairn.daemon.hello import Hello
from codecairn.daemon.launch import Launcher
from codecairn.daemon.link import ServerUnavailable, dial
from codecairn.daemon.relay import Relay


def serve(args: Namespace) -> int:
    hello = Hello.here("lsp" if args.mode == "lsp" else "mcp", args.root, args.toolsets)
    dialect = Lsp() if args.mode == "lsp" else Mcp()
    if args.mode != "mcp-only":
        launcher = Launcher()
        try:
            link = launcher.connect()
        except ServerUnavailable as error:
            note(f"{error} Meanwhile this process serves its client alone.")
        else:
            return Relay(hello, dialect, launcher.connect, dial).run(link)
    from codecairn.daemon.alone import serve_alone

    return serve_alone(hello, dialect)
