"""A shell command's side of a "cli" connection.

A question is one line, `{"tool", "arguments", "whole"}`. Any number of `{"progress"}` lines come
back, then one `{"result"}` or `{"error"}`.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from codecairn import __version__
from codecairn.base.errors import CodecairnError, InvalidArgument
from codecairn.daemon.hello import MAX_LINE_BYTES, Hello, is_newer, json_line
from codecairn.daemon.link import Link, ServerUnavailable, dial


def connect(hello: Hello) -> Link | None:
    """None if no server runs, or only an older one, which may not know the question."""
    link = dial()
    if link is None:
        return None
    if not is_newer(__version__, link.version):
        with suppress(OSError):
            link.say_hello(hello)
            return link
    link.close()
    return None


def call_tool(
    link: Link,
    tool: str,
    arguments: Mapping[str, Any],
    progress: Callable[[int, int, str], None],
    *,
    whole: bool,
) -> dict[str, Any]:
    question = json_line({"tool": tool, "arguments": arguments, "whole": whole})
    if len(question) > MAX_LINE_BYTES:
        raise InvalidArgument(f"The arguments exceed {MAX_LINE_BYTES:,} bytes", "Send less.")
    with suppress(OSError, ValueError):
        link.send(question)
        for line in link.reader:
            reply = json.loads(line)
            if "result" in reply:
                return dict(reply["result"])
            if "error" in reply:
                raise _error(reply["error"])
            if "progress" in reply:
                progress(*reply["progress"])
    raise ServerUnavailable("The server ended before it answered")


def _error(fields: Mapping[str, str]) -> CodecairnError:
    """Of the class that the server raised, so that commands can catch it either way."""
    code = fields["code"]
    known = (kind for kind in CodecairnError.__subclasses__() if kind.code == code)
    unknown: type[CodecairnError] = type("ServerError", (CodecairnError,), {"code": code})
    kind = next(known, unknown)
    return kind(fields["what"], fields["next_step"])
