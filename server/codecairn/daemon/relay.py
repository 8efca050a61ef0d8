"""Carries one client's standard input and output to the server, and outlives any one server.

One thread reads the client and one reads each server. When a server goes, its calls in flight
fail; the next server hears the handshake and the open buffers again, and the client sees no more.
"""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from codecairn.daemon.dialects import Dialect, Message, TooLarge, parse
from codecairn.daemon.hello import SETTLED, Hello
from codecairn.daemon.link import Link, ServerUnavailable
from codecairn.daemon.places import read_address

_TICK_SECONDS = 0.25
#: How long answers are awaited after the end of input, for `echo REQUEST | codecairn`. It covers
#: a cold start and a question's wait for the first index.
_DRAIN_SECONDS = 60
#: A server that keeps crashing, or dropping us, is tried unasked only this often in a minute.
_RESTARTS_A_MINUTE = 3
_REPLAY_ID = "codecairn-replay"
_PARSE_ERROR, _INVALID_REQUEST, _INTERNAL_ERROR = -32700, -32600, -32603


def claim_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Private copies of standard input and output. Stray prints and children get neither."""
    source, sink = os.dup(0), os.dup(1)
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(source, os.O_BINARY)
        msvcrt.setmode(sink, os.O_BINARY)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.__stderr__ else nothing, 1)
    os.close(nothing)
    # Never closed: a thread may still be blocked on one when the process ends.
    return open(source, "rb", closefd=False), open(sink, "wb", closefd=False)


class Relay:
    """`connect` may start a server; `find` returns a link only if one is running."""

    def __init__(
        self,
        hello: Hello,
        dialect: Dialect,
        connect: Callable[[], Link],
        find: Callable[[], Link | None] = lambda: None,
    ) -> None:
        self._hello = hello
        self._dialect = dialect
        self._connect = connect
        self._find = find
        self._source, self._sink = claim_standard_streams()
        self._leg: _Leg | None = None
        self._crashed = False
        self._repeats: list[Message] = []
        self._restarts: deque[float] = deque(maxlen=_RESTARTS_A_MINUTE)
        self._finished = threading.Event()
        # Sending may block until the server's answers are read, so readers never wait for this.
        self._sending = threading.RLock()
        self._writing = threading.Lock()

    def run(self, link: Link | None) -> int:
        """Until the client leaves. `link` is a server that has not yet had its hello."""
        parent = os.getppid()
        if link is not None:
            with suppress(ServerUnavailable):
                self._adopt(link)
        threading.Thread(target=self._read_client, name="client", daemon=True).start()
        while not self._finished.wait(_TICK_SECONDS) and os.getppid() == parent:
            if self._leg is None:
                self._recover()
        return self._dialect.exit_status or 0

    def _read_client(self) -> None:
        try:
            while self._dialect.exit_status is None:
                try:
                    body = self._dialect.read(self._source)
                except TooLarge as error:
                    self._fail(None, _INVALID_REQUEST, str(error))
                    continue
                except OSError:
                    break
                if body is None:
                    break
                self._from_client(body)
            deadline = time.monotonic() + _DRAIN_SECONDS
            while (leg := self._leg) and leg.calls and time.monotonic() < deadline:
                time.sleep(0.01)
        finally:
            self._finished.set()

    def _from_client(self, body: bytes) -> None:
        message = parse(body)
        if message is None:
            self._fail(None, _PARSE_ERROR, "A message must be one JSON-RPC object")
            return
        with self._sending:
            if _is_request(message):
                self._request(message, self._dialect.frame(body))
            elif (leg := self._leg) is not None:
                leg.tell(message, self._dialect.frame(body))
                if "method" in message:
                    leg.forget(self._dialect.cancelled_id(message))
            if "method" in message:
                self._dialect.client_said(message)

    def _request(self, request: Message, framed: bytes) -> None:
        try:
            # A server that was already dead heard nothing, so the call can go to the next.
            if self._leg is None or not self._leg.ask(request, framed):
                leg = self._adopt(self._connect())
                if not leg.ask(request, framed):
                    raise ServerUnavailable("The server ended as soon as it had started")
        except ServerUnavailable as error:
            self._fail(request["id"], _INTERNAL_ERROR, str(error))

    def _adopt(self, link: Link) -> "_Leg":
        """Tell a new server all that the last one knew."""
        if (previous := self._leg) is not None:
            previous.link.hang_up()
            previous.ended.wait()
        self._leg = None
        try:
            link.say_hello(self._hello._replace(root=self._dialect.root or self._hello.root))
            if self._dialect.handshake is not None:
                self._shake_hands(link, self._dialect.handshake)
        except OSError as error:
            link.close()
            raise ServerUnavailable("The server ended as soon as it had started") from error
        leg = self._leg = _Leg(link)
        self._crashed = False
        threading.Thread(target=self._read_server, args=[leg], name="server", daemon=True).start()
        for message in self._dialect.replay():
            leg.tell(message, self._dialect.encode(message))
        repeats, self._repeats = self._repeats, []
        for request in repeats:
            leg.repeated.add(request["id"])
            if not leg.ask(request, self._dialect.encode(request)):
                self._fail_in_flight(request)
        return leg

    def _shake_hands(self, link: Link, handshake: Message) -> None:
        link.send(self._dialect.encode({**handshake, "id": _REPLAY_ID}))
        while (body := self._dialect.read(link.reader)) is not None:
            if (parse(body) or {}).get("id") == _REPLAY_ID:
                return
        raise ConnectionResetError

    def _read_server(self, leg: "_Leg") -> None:
        with suppress(OSError, TooLarge):
            while (body := self._dialect.read(leg.link.reader)) is not None:
                if (message := parse(body)) is not None:
                    self._from_server(leg, message, self._dialect.frame(body))
        leg.link.hang_up()
        for request in leg.abandon():
            if request["method"] in self._dialect.repeatable and request["id"] not in leg.repeated:
                self._repeats.append(request)
            else:
                self._fail_in_flight(request)
        for message in self._dialect.retractions():
            self._write(self._dialect.encode(message))
        leg.ended.set()
        with self._sending:
            leg.link.close()
            if self._leg is leg:
                self._leg = None
                self._crashed = read_address() is not None
                self._recover()

    def _from_server(self, leg: "_Leg", message: Message, framed: bytes) -> None:
        if _is_request(message):
            leg.questions.add(message["id"])
        elif "method" in message:
            self._dialect.server_said(message)
            if message["method"] == SETTLED:
                return
        else:
            request = leg.calls.get(message.get("id"))
            if request is not None:
                self._dialect.server_answered(request, message)
            # Written first: at the end of input, the relay exits once no call is left.
            self._write(framed)
            leg.forget(message.get("id"), request)
            return
        self._write(framed)

    def _recover(self) -> None:
        """After a crash, start another server. After `stop`, only join one that others start."""
        with self._sending:
            leaving = self._finished.is_set() or self._dialect.exit_status is not None
            if self._leg is not None or leaving:
                return
            if self._crashed and not self._repeats and not self._may_restart():
                return
            try:
                if link := self._connect() if self._crashed or self._repeats else self._find():
                    self._adopt(link)
            except ServerUnavailable as error:
                print(f"codecairn: {error}", file=sys.stderr)
                repeats, self._repeats = self._repeats, []
                for request in repeats:
                    self._fail(request["id"], _INTERNAL_ERROR, str(error))

    def _may_restart(self) -> bool:
        now = time.monotonic()
        if len(self._restarts) == _RESTARTS_A_MINUTE and now - self._restarts[0] < 60:
            return False
        self._restarts.append(now)
        return True

    def _fail_in_flight(self, request: Message) -> None:
        error = ServerUnavailable(
            "The server ended during this call",
            "Call again; if the call writes, first check whether it took effect. "
            "The cause is in logs/server.log in the per-user folder.",
        )
        self._fail(request["id"], _INTERNAL_ERROR, str(error))

    def _fail(self, request_id: Any, code: int, text: str) -> None:
        error = {"code": code, "message": text}
        self._write(self._dialect.encode({"jsonrpc": "2.0", "id": request_id, "error": error}))

    def _write(self, framed: bytes) -> None:
        try:
            with self._writing:
                self._sink.write(framed)
                self._sink.flush()
        except OSError:
            self._finished.set()


class _Leg:
    """The part of a client's connection that one server carries."""

    def __init__(self, link: Link) -> None:
        self.link = link
        #: The client's requests that await an answer, by id.
        self.calls: dict[Any, Message] = {}
        #: The ids of the server's requests that await an answer.
        self.questions: set[Any] = set()
        #: The ids of the calls that an earlier server left unanswered.
        self.repeated: set[Any] = set()
        self.ended = threading.Event()
        self._open = True
        self._lock = threading.Lock()

    def ask(self, request: Message, framed: bytes) -> bool:
        """False if the server did not hear the request, and nobody else will answer for it."""
        with self._lock:
            if not self._open:
                return False
            self.calls[request["id"]] = request
        try:
            self.link.send(framed)
        except OSError:
            return not self.forget(request["id"])
        return True

    def tell(self, message: Message, framed: bytes) -> None:
        """Send a notification or an answer. An answer to an earlier server's request is dropped."""
        if "method" not in message:
            if message.get("id") not in self.questions:
                return
            self.questions.discard(message["id"])
        with suppress(OSError):
            self.link.send(framed)

    def forget(self, request_id: Any, only: Message | None = None) -> bool:
        """With `only`, a later request that reuses the id is kept."""
        with self._lock:
            if not isinstance(request_id, str | int) or request_id not in self.calls:
                return False
            if only is None or self.calls[request_id] is only:
                del self.calls[request_id]
            return True

    def abandon(self) -> list[Message]:
        with self._lock:
            self._open = False
            calls, self.calls = self.calls, {}
        return list(calls.values())


def _is_request(message: Message) -> bool:
    return "method" in message and message.get("id") is not None
