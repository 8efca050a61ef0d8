"""How a command reaches the product: through the server if one runs, else in this process."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from codecairn.cli.terminal import note, progress_line, say_json, show_warnings_once
from codecairn.daemon import shell
from codecairn.daemon.hello import Hello

if TYPE_CHECKING:
    from codecairn.base.status import Progress
    from codecairn.workspace.session import Session

#: A tool's result as JSON values. Fields that have their default are absent.
Answer = dict[str, Any]
Ask = Callable[[str, Mapping[str, Any]], Answer]


def answer(
    args: Namespace, tool: str, arguments: Mapping[str, Any], show: Callable[[Answer], object]
) -> Answer:
    """Ask one tool and print the result: as JSON under `--json`, else by `show`, then its notes.

    Arguments that are None take the tool's default.
    """
    with asking(args) as ask:
        result = ask(tool, arguments)
        present(args, result, show)
    return result


def present(args: Namespace, result: Answer, show: Callable[[Answer], object]) -> None:
    if args.json:
        say_json(result)
        return
    show(result)
    for text in result.get("notes", ()):
        note(text)
    if "next_offset" in result and hasattr(args, "offset"):
        note(f"There is more: add --offset {result['next_offset']}.")


def section_rows(
    ask: Callable[[Mapping[str, Any]], Answer], first: Answer, section: str, most: int
) -> list[Any]:
    """The rows of one list in a `first` answer, then further pages until there are `most`."""
    rows = [*first.get(section, ())]
    while len(rows) < min(first.get(f"total_{section}", 0), most):
        if not (more := ask({"section": section, "limit": 100, "offset": len(rows)}).get(section)):
            break
        rows += more
    return rows[:most]


@contextmanager
def asking(args: Namespace) -> Iterator[Ask]:
    """For several questions on one connection. Only under `--json` are results cut to size."""
    with ExitStack() as stack:
        if link := shell.connect(Hello.here("cli", args.root)):
            stack.callback(link.close)
            call = partial(shell.call_tool, link)
        else:
            call = partial(_call_here, stack.enter_context(local_session(args)))

        def ask(tool: str, arguments: Mapping[str, Any]) -> Answer:
            with progress_line() as progress:
                return call(tool, arguments, progress, whole=not args.json)

        yield ask


@contextmanager
def local_session(args: Namespace) -> Iterator[Session]:
    """A session in this process, for work that is no tool's. It sees no editor's unsaved text."""
    from codecairn.workspace.host import Host
    from codecairn.workspace.session import Session

    show_warnings_once()
    hello = Hello.here("cli", args.root)
    with ExitStack() as stack:
        host = Host()
        stack.callback(host.close)
        session = Session(host, hello.root, hello.environment, cwd=hello.cwd, kind="shell")
        stack.callback(session.close)
        stack.enter_context(session.calling(stack.enter_context(progress_line())))
        yield session


def _call_here(
    session: Session, tool: str, arguments: Mapping[str, Any], progress: Progress, *, whole: bool
) -> Answer:
    from msgspec.json import decode, encode

    from codecairn.tools.calling import call_tool

    return decode(encode(call_tool(session, tool, arguments, progress, whole=whole)), type=Answer)
