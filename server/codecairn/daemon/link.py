"""A client's connection to the running server."""

import os
import socket
import sys
import time
from contextlib import suppress

from codecairn import __version__
from codecairn.base.errors import CodecairnError
from codecairn.daemon.hello import Hello, opening, proof, read_opening, same_secret
from codecairn.daemon.places import Address, log_file, read_address, server_is_alive

_GREETING_SECONDS = 10
_STOP_SECONDS = 30


class ServerUnavailable(CodecairnError):
    code = "server_unavailable"

    def __init__(self, what: str, next_step: str = "") -> None:
        super().__init__(what, next_step or f"Try again; the server's log is {log_file()}.")


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self.reader = connection.makefile("rb")
        self.version = __version__
        self.pid = os.getpid()
        self._connection = connection
        self._token = ""

    def greet(self, address: Address) -> None:
        """Learn the server's version, and make sure that it is the one at `address`."""
        challenge = os.urandom(16).hex()
        self.send(opening(version=__version__, challenge=challenge))
        greeting = read_opening(self.reader.readline(65536), "version", "proof")
        if not same_secret(greeting["proof"], proof(address.token, challenge)):
            raise ValueError("not our server")
        self.version, self.pid, self._token = greeting["version"], address.pid, address.token
        self._connection.settimeout(None)

    def say_hello(self, hello: Hello) -> None:
        self.send(hello._replace(token=self._token).line())

    def send(self, data: bytes) -> None:
        self._connection.sendall(data)

    def hang_up(self) -> None:
        """Wake the thread that is reading, which then closes the link."""
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.hang_up()
        self.reader.close()
        self._connection.close()


def dial() -> Link | None:
    """A link to the server, awaiting its hello, or None if none answers. Starts nothing."""
    address = read_address()
    if address is None:
        return None
    link = None
    try:
        target: str | tuple[str, int] = ("127.0.0.1", address.port)
        family = socket.AF_INET
        if sys.platform != "win32" and address.socket:
            family, target = socket.AF_UNIX, address.socket
        connection = socket.socket(family)
        link = Link(connection)
        connection.settimeout(_GREETING_SECONDS)
        connection.connect(target)
        if family == socket.AF_INET:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link.greet(address)
    except (OSError, ValueError, OverflowError):
        if link is not None:
            link.close()
        return None
    return link


def stop_server(link: Link) -> None:
    """Ask the server to end, and wait until it has."""
    with suppress(OSError):
        link.say_hello(Hello("stop"))
        link.reader.read()
    link.close()
    deadline = time.monotonic() + _STOP_SECONDS
    while server_is_alive():
        address = read_address()
        if address is not None and address.pid != link.pid:
            return
        if time.monotonic() > deadline:
            raise unresponsive(link.pid)
        time.sleep(0.01)


def unresponsive(pid: int | None) -> ServerUnavailable:
    process = f" (process {pid})" if pid else ""
    what = f"The server{process} is running but does not answer"
    return ServerUnavailable(what, f"End that process; its log is {log_file()}.")
