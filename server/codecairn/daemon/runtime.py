"""How a serving process begins and ends, whether it is shared or alone."""

import asyncio
import faulthandler
import gc
import logging
import os
import sys
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NoReturn

from codecairn.index import heap
from codecairn.workspace.host import Host

#: Questions wait on threads during a first index, and must not keep `index_status` from one.
_THREADS = 256
_CLOSING_SECONDS = 20

log = logging.getLogger(__name__)


def run_and_exit(serve: Callable[[Host], Coroutine[Any, Any, int]]) -> NoReturn:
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
    host = Host()
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS, "call"))
    status = 1
    try:
        status = loop.run_until_complete(serve(host))
    except KeyboardInterrupt:
        status = 130
    except Exception:
        log.exception("serving failed")
    finally:
        closer = threading.Thread(target=host.close, name="closer", daemon=True)
        closer.start()
        closer.join(_CLOSING_SECONDS)
        logging.shutdown()
        os._exit(status)
