"""The argument parser, built only as far as one command line needs."""

import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module

from codecairn import __version__
from codecairn.cli.commands import AREAS

Run = Callable[[Namespace], int | None]

_TOOLSETS = ("project", "code", "memory", "knowledge", "persona")
_MODES = {
    "--mcp": "serve MCP on standard input and output, through the shared server",
    "--lsp": "serve LSP on standard input and output, through the shared server",
    "--mcp-only": "serve MCP from this process alone",
}
_ROOT_HELP = "the project's folder (default: CODECAIRN_ROOT, else the nearest folder with .git)"


class Commands:
    """Where an area adds its commands."""

    def __init__(self, parser: ArgumentParser, *, required: bool = False) -> None:
        self._choices = parser.add_subparsers(metavar="COMMAND", required=required)

    def add(self, name: str, summary: str, run: Run, *, question: bool = False) -> ArgumentParser:
        """A command with `--root`. A question takes `--json` as well."""
        parser = self._parser(name, summary)
        if question:
            parser.add_argument(
                "--json", action="store_true", default=SUPPRESS, help="print the result as JSON"
            )
        parser.set_defaults(run=run)
        return parser

    def group(self, name: str, summary: str, default: Run | None = None) -> "Commands":
        """A command with commands of its own. `default` is the question asked if none is named."""
        if default is None:
            return Commands(self._parser(name, summary), required=True)
        return Commands(self.add(name, summary, default, question=True))

    def _parser(self, name: str, summary: str) -> ArgumentParser:
        parser = self._choices.add_parser(name, help=summary, description=summary)
        # With a default here, a `--root` before the command's name would be forgotten.
        parser.add_argument("--root", metavar="DIR", default=SUPPRESS, help=_ROOT_HELP)
        return parser


def parse(argv: Sequence[str]) -> Namespace:
    """The arguments, with the function to call as `run`."""
    if argv and argv[0] == "help":
        argv = [*argv[1:], "--help"]
    parser = build_parser(_areas_needed(argv))
    args = parser.parse_args(argv)
    if args.run and (args.mode or args.toolsets):
        parser.error("--mcp, --lsp, --mcp-only and --toolsets cannot be used with a command")
    if args.run is None:
        wants_help = not args.mode and sys.stdin is not None and sys.stdin.isatty()
        args.run = (lambda _: build_parser(AREAS).print_help()) if wants_help else _serve
    return args


def build_parser(areas: Iterable[str]) -> ArgumentParser:
    parser = ArgumentParser(
        prog="codecairn",
        description="A live code index and project memory for coding agents and editors.",
        epilog="With no arguments and a pipe as input, it behaves as --mcp.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"codecairn {__version__}")
    parser.add_argument("--root", metavar="DIR", help=_ROOT_HELP)
    modes = parser.add_mutually_exclusive_group()
    for flag, meaning in _MODES.items():
        modes.add_argument(flag, dest="mode", action="store_const", const=flag[2:], help=meaning)
    parser.add_argument(
        "--toolsets",
        type=_toolsets,
        default=(),
        metavar="LIST",
        help=f"list only the tools of these sets: {','.join(_TOOLSETS)}",
    )
    # Editors' LSP clients add this by themselves.
    parser.add_argument("--stdio", action="store_true", help=SUPPRESS)
    # A question's own `--json` is the one that help shows; this lets it come first too.
    parser.add_argument("--json", action="store_true", help=SUPPRESS)
    parser.set_defaults(run=None)
    commands = Commands(parser)
    for area in areas:
        import_module(f"codecairn.cli.commands.{area}").add_commands(commands)
    return parser


def _areas_needed(argv: Sequence[str]) -> Iterable[str]:
    words = iter(argv)
    for word in words:
        if word in ("--root", "--toolsets"):
            next(words, None)
        elif word in ("-h", "--help"):
            return AREAS
        elif not word.startswith("-"):
            return [area for area, names in AREAS.items() if word in names] or AREAS
    return ()


def _toolsets(text: str) -> tuple[str, ...]:
    names = tuple(text.lower().replace(",", " ").split())
    if not names or not set(names) <= set(_TOOLSETS):
        raise ArgumentTypeError(f"{text!r} is not a list of {', '.join(_TOOLSETS)}")
    return names


def _serve(args: Namespace) -> int:
    from codecairn.cli.serving import serve

    return serve(args)
