"""Arguments and terminal output. Everything else is loaded only when a command needs it.

Exit status: 0 done, 1 failed, 2 wrong usage.
"""

import os
import sys
from collections.abc import Sequence

from codecairn.cli.parsing import parse
from codecairn.cli.terminal import complain, prepare_streams
from codecairn.model.errors import CodecairnError, InvalidArgument

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        try:
            args = parse(sys.argv[1:] if argv is None else argv)
            return args.run(args) or 0
        finally:
            sys.stdout.flush()
    except CodecairnError as error:
        complain(str(error))
        return 2 if isinstance(error, InvalidArgument) else 1
    except BrokenPipeError:
        # The reader has seen enough. Without this, the flush at exit would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        complain(f"storage_failed: {error}. Check the path, its permissions and the free space.")
        return 1
    except KeyboardInterrupt:
        return 130
