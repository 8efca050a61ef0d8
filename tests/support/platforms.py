"""Marks for tests that cannot run on every system."""

import os
import sys

import pytest

linux_only = pytest.mark.skipif(
    sys.platform != "linux",
    reason="needs inotify, /proc, or file names that are just bytes",
)
posix_only = pytest.mark.skipif(
    os.name != "posix", reason="needs links, modes, pipes, terminals, Unix sockets or a shell"
)
