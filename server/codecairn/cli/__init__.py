"""Arguments and terminal output. Everything else is loaded only when a command needs it.

Exit status: 0 done, 1 failed, 2 wrong usage.
"""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence

from codecairn.base.errors import CodecairnError, InvalidArgument
from codecairn.cli.parsing import parse
from codecairn.cli.terminal import complain, prepare_streams

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    _drop_unexpanded_variables()
    # Otherwise Python spends its last half second taking a large index apart.
    atexit.register(gc.freeze)
    try:
        try:
            args = parse(sys.argv[1:] if argv is None else argv)
            return args.run(args) or 0
        finally:
            sys.stdout.flush()
    except CodecairnError as error:
        complain(str(error))
        return 2 if isinstance(error, InvalidArgument) else 1
    except OSError as error:
        if _is_closed_pipe(error):
            # The reader has seen enough.
            _discard_output()
            return 0
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        complain(f"storage_failed: {error}. Check the path, its permissions and the free space.")
        return 1
    except KeyboardInterrupt:
        return 130


def _drop_unexpanded_variables() -> None:
    """Asked to pass on a variable that is not set, some MCP clients pass `$NAME` as its value."""
    for name in [name for name, value in os.environ.items() if value == f"${name}"]:
        del os.environ[name]


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def _discard_output() -> None:
    """What could not be written is still buffered, and every later flush would fail on it."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
