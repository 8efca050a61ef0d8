"""A model on loopback that speaks Anthropic's Messages API, and makes the calls it was given."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def scripted_model(*calls):
    """Each call is a tool's name and input. Yields the URL, and the requests that offered tools."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            call = None
            if request.get("tools") and request.get("stream"):
                call = calls[len(requests)] if len(requests) < len(calls) else None
                requests.append(request)
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for kind, fields in _events(call, f"turn_{len(requests)}"):
                data = json.dumps({"type": kind, **fields})
                self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def _events(call, name):
    usage = {"input_tokens": 1, "output_tokens": 1}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": name, "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    message = {"id": name, "role": "assistant", "model": "mock", "content": [], "usage": usage}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield "message_start", {"message": {"type": "message", **message}}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": stop, "usage": usage}
    yield "message_stop", {}
