"""How a serving process begins and ends, whether it is shared or alone."""

import faulthandler
import gc
import logging
import os
import sys
from collections.abc import Awaitable, Callable
from typing import NoReturn

import anyio

from codecairn.index import heap
from codecairn.workspace.host import Host

#: Questions wait on threads during a first index, and must not keep `index_status` from one.
_THREADS = 256
_CLOSING_SECONDS = 20

log = logging.getLogger(__name__)


def run_and_exit(serve: Callable[[Host], Awaitable[int]]) -> NoReturn:
    """Serve, close every project and exit, without waiting for calls that nobody wants now."""
    logging.basicConfig(format="%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s")
    logging.getLogger("codecairn").setLevel(logging.INFO)
    if sys.__stderr__:
        faulthandler.enable()
    # Imports and indexes allocate much and free little; the default would rescan it constantly.
    gc.set_threshold(50_000, 20, 20)
    # A call passes between threads several times, and each would wait 5 ms behind indexing.
    sys.setswitchinterval(0.001)
    heap.share_between_threads()
    anyio.run(_serve_and_exit, serve)
    raise AssertionError("the process has exited")


async def _serve_and_exit(serve: Callable[[Host], Awaitable[int]]) -> NoReturn:
    anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
    host = Host()
    status = 1
    try:
        status = await serve(host)
    except anyio.get_cancelled_exc_class():
        status = 130  # by Ctrl-C
    except Exception:
        log.exception("serving failed")
    finally:
        with anyio.move_on_after(_CLOSING_SECONDS, shield=True):
            await anyio.to_thread.run_sync(host.close, abandon_on_cancel=True)
        logging.shutdown()
        os._exit(status)
