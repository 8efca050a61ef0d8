"""Who gets in, and what a faulty client can do to the others: nothing."""

import io
import json
import socket
import stat
import threading
from contextlib import closing, suppress

from codecairn.daemon import places
from codecairn.daemon.dialects import Lsp
from codecairn.daemon.hello import MAX_LINE_BYTES, Hello, json_line, opening
from codecairn.daemon.launch import Launcher
from codecairn.daemon.link import dial
from support.clients import PATIENCE, RawClient, server_pid
from support.platforms import posix_only

QUESTION = json_line({"tool": "check_update", "arguments": {}})


def mode(path) -> int:
    return stat.S_IMODE(path.stat().st_mode)


@posix_only
def test_the_socket_and_the_token_are_the_owners_alone():
    places.run_file(".").chmod(0o755)
    Launcher().connect().close()
    assert places.read_address().socket == str(places.run_file("server.sock"))
    assert mode(places.run_file(".")) == 0o700
    for path in (places.run_file("server.sock"), places.run_file("server.json"), places.log_file()):
        assert mode(path) == 0o600


def test_loopback_admits_only_those_with_the_token():
    with RawClient(env={"CODECAIRN_TRANSPORT": "loopback"}) as client:
        client.initialize()
        address = places.read_address()
        assert address.port and not address.socket
        for token, answers in ((address.token, 1), ("", 0), ("wrong ✗", 0)):
            with socket.create_connection(("127.0.0.1", address.port), PATIENCE) as connection:
                hello = Hello("cli", token=token)
                connection.sendall(opening(challenge="c") + hello.line() + QUESTION)
                connection.shutdown(socket.SHUT_WR)
                said = connection.makefile("rb").read()
            assert said.count(b'"result"') == answers and address.token.encode() not in said
        assert client.call("check_update")["status"] == "not_configured"


def test_a_client_tells_nothing_to_whoever_has_a_dead_servers_port():
    heard = []

    def other_program():
        with listener.accept()[0] as connection:
            connection.sendall(opening(version="0.1.0", proof="a guess"))
            heard.append(connection.makefile("rb").read())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        places.write_address(places.Address(0, "the-token", port=listener.getsockname()[1]))
        thread = threading.Thread(target=other_program)
        thread.start()
        assert dial() is None
        thread.join()
    assert set(json.loads(heard[0])) == {"codecairn", "version", "challenge"}


def test_a_folder_too_deep_for_a_socket_falls_back_to_loopback(home, monkeypatch):
    monkeypatch.setenv("CODECAIRN_HOME", str(home / ("deep" * 40)))
    Launcher().connect().close()
    assert places.read_address().port and server_pid()


def test_a_hello_from_a_later_release_is_understood():
    line = json_line({"codecairn": 7, "kind": "mcp", "root": "/r", "unheard_of": [1]})
    assert Hello.read(line) == Hello("mcp", root="/r")


def test_faulty_clients_harm_no_other():
    with RawClient() as good, RawClient() as deaf, RawClient() as dying:
        good.initialize()
        dying.initialize()
        pid = server_pid()

        about = {"capabilities": {}, "clientInfo": {"name": "deaf", "version": "1"}}
        deaf.begin("initialize", protocolVersion="2025-11-25", **about)
        for _ in range(100):
            deaf.begin("tools/list")
        dying.write(b'{"jsonrpc": "2.0", "id": 9, "method": "tools/li')
        dying.process.kill()
        silent = dial()
        for garbage in (
            b"\xff\x00\n",
            b"[]\n",
            b"[" * 100_000 + b"\n",
            b'{"codecairn":1,"kind":3}\n',
        ):
            with closing(dial()) as link:
                link.send(garbage)
                assert link.reader.read() == b""
        for kind in ("mcp", "lsp", "cli", "unknown"):
            with closing(dial()) as link, suppress(ConnectionError):
                link.say_hello(Hello(kind))
                link.send(b'\xff\x00\nContent-Length: 50\r\n\r\n{"id"')

        assert good.call("check_update")["status"] == "not_configured"
        assert server_pid() == pid
        silent.close()


def test_garbage_gets_an_error_and_the_connection_goes_on():
    with RawClient() as client:
        client.initialize()
        for garbage in (b"\xff\xfe", b"[1]", b'{"id": [], "method": "x"}', b"[" * 100_000):
            client.write(garbage + b"\n\r\n")
            assert client.reply_to(None)["error"]["code"] == -32700
        client.write(b"x" * (MAX_LINE_BYTES + 5) + b"\n")
        assert "at most" in client.reply_to(None)["error"]["message"]
        assert client.reply_to(client.begin("no/such/method"))["error"]["code"] == -32601
        long = client.request("tools/call", name="index_status", arguments={"path": "x" * 10**6})
        assert "at most 4,096 fit" in long["content"][0]["text"]
        assert client.call("check_update")["status"] == "not_configured"


def test_lsp_framing_recovers_from_garbage():
    stream = io.BytesIO(
        b"noise\r\n\r\nmore noisecontent-length: 2\r\nContent-Type: x\r\n\r\n{}"
        b"Content-Length: 9\r\n\r\n{cut"
    )
    assert [Lsp().read(stream), Lsp().read(stream)] == [b"{}", None]


def test_an_editors_replay_holds_only_what_still_matters():
    def about(method, uri, **params):
        return {"method": method, "params": {"textDocument": {"uri": uri}, **params}}

    lsp = Lsp()
    typed = about("textDocument/didChange", "a", contentChanges=[{"range": {}, "text": "x"}])
    whole = about("textDocument/didChange", "a", contentChanges=[{"text": "all"}])
    opened = about("textDocument/didOpen", "a")
    other = [about("textDocument/didOpen", "b"), about("textDocument/didClose", "b")]
    for message in (opened, typed, *other, whole, typed):
        lsp.client_said(message)
    assert lsp.replay() == [opened, whole, typed]
    lsp.client_said(about("textDocument/didSave", "a"))
    assert lsp.replay()[-1]["method"] == "textDocument/didSave"


def test_a_dead_servers_diagnostics_and_progress_are_withdrawn():
    lsp = Lsp()
    for method, params in (
        ("textDocument/publishDiagnostics", {"uri": "a", "diagnostics": [{}]}),
        ("$/progress", {"token": 1, "value": {"kind": "begin"}}),
        ("$/progress", {"token": 2, "value": {"kind": "begin"}}),
        ("$/progress", {"token": 1, "value": {"kind": "end"}}),
    ):
        lsp.server_said({"method": method, "params": params})
    assert [message["params"] for message in lsp.retractions()] == [
        {"uri": "a", "diagnostics": []},
        {"token": 2, "value": {"kind": "end"}},
    ]
