"""Loopback servers that follow GitHub's documented API for releases and their assets.

There are three, as at GitHub: the API, the host for uploads, and the host that downloads are
redirected to, which refuses a request that still carries `Authorization`.
"""

import hashlib
import json
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit


class Reply(NamedTuple):
    status: int
    body: Any = b""
    headers: dict[str, str] = {}  # noqa: RUF012
    #: Close the connection half-way through the body.
    cut: bool = False


class Seen(NamedTuple):
    host: str
    method: str
    path: str
    authorization: str
    status: int


@dataclass
class Asset:
    id: int
    name: str
    data: bytes
    state: str = "uploaded"


@dataclass
class Fault:
    pattern: str
    #: Given the means to answer normally.
    answer: Callable[[Callable[[], Reply]], Reply]
    times: int
    after: int


@dataclass
class GitHub:
    """One repository, `team/kb`, with at most one release unless releases are immutable."""

    token: str = ""
    tag: str = "knowledge-base"
    has_release: bool = True
    immutable: bool = False
    #: With `immutable`, the further releases by id, and every tag that one was published under.
    editions: dict[int, dict[str, Any]] = field(default_factory=dict)
    used_tags: set[str] = field(default_factory=set)
    redirects: bool = True
    largest_page: int = 100
    assets: list[Asset] = field(default_factory=list)
    seen: list[Seen] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def __enter__(self) -> "GitHub":
        self._ids = iter(range(1, 1_000_000))
        self._lock = threading.RLock()
        self._servers = {host: self._serve(host) for host in ("api", "uploads", "objects")}
        self.urls = {h: f"http://127.0.0.1:{s.server_port}" for h, s in self._servers.items()}
        return self

    def __exit__(self, *_: object) -> None:
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    @property
    def settings(self) -> dict[str, str]:
        api = {"GITHUB_API_URL": self.urls["api"]}
        return api | {"TESTIGO_RECALL_REPO": "team/kb", "GITHUB_TOKEN": self.token}

    def put(self, name: str, data: bytes, state: str = "uploaded") -> Asset:
        with self._lock:
            self.assets = [asset for asset in self.assets if asset.name != name]
            self.assets.append(Asset(next(self._ids), name, data, state))
            return self.assets[-1]

    def data(self, name: str) -> bytes:
        return next(asset.data for asset in self.assets if asset.name == name)

    def fail(self, pattern: str, reply: Any, times: int = 1, after: int = 0) -> None:
        """`pattern` is looked for in "host METHOD path". `reply` is a Reply, or as Fault's."""
        self.faults.append(
            Fault(pattern, reply if callable(reply) else lambda _: reply, times, after)
        )

    def count(self, pattern: str) -> int:
        lines = (f"{s.host} {s.method} {s.path} {s.status}" for s in self.seen)
        return sum(re.search(pattern, line) is not None for line in lines)

    def _serve(self, host: str) -> ThreadingHTTPServer:
        github = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                reply = github._answer(host, self.command, self.path, self.headers, body)
                data = (
                    reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                )
                self.send_response(reply.status)
                for name, value in {"Content-Length": str(len(data)), **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data[: len(data) // 2] if reply.cut else data)

            do_POST = do_PATCH = do_DELETE = do_GET

            def log_message(self, *_: object) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    def _answer(self, host: str, method: str, path: str, headers: Any, body: bytes) -> Reply:
        def normally() -> Reply:
            with self._lock:
                return self._route(host, method, path, headers, body)

        answer = normally
        for fault in self.faults:
            if fault.times and re.search(fault.pattern, f"{host} {method} {path}"):
                fault.after -= 1
                if fault.after < 0:
                    fault.times -= 1
                    answer = lambda fault=fault: fault.answer(normally)  # noqa: E731
                    break
        reply = answer()
        self.seen.append(Seen(host, method, path, headers.get("Authorization", ""), reply.status))
        return reply

    def _route(self, host: str, method: str, url: str, headers: Any, body: bytes) -> Reply:
        path, query = unquote(urlsplit(url).path), dict(parse_qsl(urlsplit(url).query))
        missing = Reply(404, {"message": "Not Found"})
        given = headers.get("Authorization")
        every = self.assets + [a for each in self.editions.values() for a in each["assets"]]
        asset = next((a for a in every if path.endswith(f"/assets/{a.id}")), None)
        if host == "objects":
            return Reply(400) if given else Reply(200, asset.data) if asset else missing
        if path.startswith("/repos/team/old-name/"):
            return Reply(301, headers={"Location": url.replace("old-name", "kb")})
        if given and given != f"Bearer {self.token}":
            return Reply(401, {"message": "Bad credentials"})
        if not path.startswith("/repos/team/kb/") or (
            not given and (self.token or method != "GET")
        ):
            return missing
        path = path.removeprefix("/repos/team/kb")
        if self.immutable and (reply := self._immutably(method, path, query, headers, body)):
            return reply
        if (method, path) == ("POST", "/releases"):
            self.tag, self.has_release = json.loads(body)["tag_name"], True
            return Reply(201, self._release())
        if not self.has_release:
            return missing
        if path == f"/releases/tags/{self.tag}":
            return _conditional(self._release(), headers, {})
        if (host, method, path) == ("api", "GET", "/releases/7/assets"):
            return self._listing(query, headers)
        if (host, method, path) == ("uploads", "POST", "/releases/7/assets"):
            return self._taken(query["name"]) or Reply(
                201, self._json(self.put(query["name"], body))
            )
        return self._asset(asset, method, headers, body) if asset else missing

    def _immutably(self, method: str, path: str, query: Any, headers: Any, body: bytes) -> Any:
        """A draft takes assets, a published release does not, and a tag is published once."""
        number = int(found[1]) if (found := re.match(r"/releases/(\d+)", path)) else 0
        edition = self.editions.get(number)
        if path.startswith("/git/refs/tags/"):
            return Reply(204)
        if (method, path) == ("GET", "/releases"):
            return _conditional([self._edition(n) for n in self.editions], headers, {})
        if (method, path) == ("POST", "/releases") and json.loads(body).get("draft"):
            self.editions[number := 100 + next(self._ids)] = json.loads(body) | {"assets": []}
            return Reply(201, self._edition(number))
        if method == "POST" and (number == 7 or (edition and not edition["draft"])):
            return Reply(422, {"message": "Cannot upload assets to an immutable release."})
        if edition is None:
            return None
        if method == "POST":
            edition["assets"].append(Asset(next(self._ids), query["name"], body))
            return Reply(201, self._json(edition["assets"][-1]))
        if method == "DELETE":
            del self.editions[number]
            return Reply(204)
        if method == "PATCH" and edition["draft"]:
            if (tag := json.loads(body)["tag_name"]) in self.used_tags:
                cause = {"code": "custom", "message": "tag_name was used by an immutable release"}
                return Reply(422, {"message": "Validation Failed", "errors": [cause]})
            self.used_tags.add(tag)
            edition |= json.loads(body)
        shown = self._edition(number)
        return Reply(200, shown["assets"] if path.endswith("/assets") else shown)

    def _edition(self, number: int) -> dict[str, Any]:
        upload = f"{self.urls['uploads']}/repos/team/kb/releases/{number}/assets{{?name,label}}"
        assets = [self._json(asset) for asset in self.editions[number]["assets"]]
        return self.editions[number] | {"id": number, "upload_url": upload, "assets": assets}

    def _asset(self, asset: Asset, method: str, headers: Any, body: bytes) -> Reply:
        if method == "DELETE":
            self.assets.remove(asset)
            return Reply(204)
        if method == "PATCH":
            name = json.loads(body)["name"]
            if name != asset.name and (taken := self._taken(name)):
                return taken
            asset.name = name
        if headers.get("Accept") != "application/octet-stream":
            return Reply(200, self._json(asset))
        signed = f"{self.urls['objects']}/assets/{asset.id}?signature=abc"
        return (
            Reply(302, headers={"Location": signed}) if self.redirects else Reply(200, asset.data)
        )

    def _taken(self, name: str) -> Reply | None:
        if any(asset.name == name for asset in self.assets):
            return Reply(422, {"errors": [{"code": "already_exists", "field": "name"}]})
        return None

    def _release(self) -> dict[str, Any]:
        upload = f"{self.urls['uploads']}/repos/team/kb/releases/7/assets{{?name,label}}"
        embedded = [self._json(asset) for asset in self.assets[:2]]
        release = {"id": 7, "tag_name": self.tag, "immutable": self.immutable}
        return release | {"upload_url": upload, "assets": embedded}

    def _listing(self, query: dict[str, str], headers: Any) -> Reply:
        size = min(int(query.get("per_page", 30)), self.largest_page)
        page = int(query.get("page", 1))
        rows = [self._json(asset) for asset in self.assets[(page - 1) * size : page * size]]
        url = f"{self.urls['api']}/repos/team/kb/releases/7/assets?per_page={size}&page={page + 1}"
        more = {"Link": f'<{url}>; rel="next"'} if page * size < len(self.assets) else {}
        return _conditional(rows, headers, more)

    def _json(self, asset: Asset) -> dict[str, Any]:
        return {
            "id": asset.id,
            "name": asset.name,
            "state": asset.state,
            "size": len(asset.data),
            "digest": f"sha256:{hashlib.sha256(asset.data).hexdigest()}",
            "updated_at": "2026-05-01T10:00:00Z",
            "url": f"{self.urls['api']}/repos/team/kb/releases/assets/{asset.id}",
        }


def _conditional(value: object, headers: Any, more: dict[str, str]) -> Reply:
    etag = f'W/"{hashlib.sha256(json.dumps(value).encode()).hexdigest()}"'
    if headers.get("If-None-Match") == etag:
        return Reply(304, headers={"ETag": etag})
    return Reply(200, value, {"ETag": etag, **more})
