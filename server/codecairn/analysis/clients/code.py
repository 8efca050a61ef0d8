"""The requests that code makes, by a library's client, a generated one or the project's wrapper."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from codecairn.analysis.clients.urls import SELF, Bound, Urls, member_of, result_of
from codecairn.analysis.clients.values import Request, RequestKind, with_url
from codecairn.facts.syntax import Kind, Node, Syntax
from codecairn.frameworks.kit.routing import METHODS

#: As in `post`, `postJson`, `PostAsync`, `getForObject`, `$get`, `"POST"` and `MethodPost`.
_VERB = re.compile(
    rf"(?i)(?:Method|http|api|\$)?_?({'|'.join(METHODS)}|del)"
    r"(?:_?(?:from|as)?(?:json|form|string)|For(?:Object|Entity))?(?:async)?"
)
#: Calls that make a GET unless they are told otherwise.
_FETCH = re.compile(
    r"(?i)[\w$]*fetch(?:er|json|api)?|\$?(?:axios|ky|got|ajax|http|api)|(?:api|http)?_?request"
    r"|urlopen|useSWR|EventSource"
)
_NAMED_METHODS = {"WebSocket": "WS", "sendBeacon": "POST", "websocket_connect": "WS"}
_LINKS = ("redirect", "redirect_to", "visit", "RedirectResponse", "HttpResponseRedirect")
#: Receivers whose `get("users")` is a request, though its path has no slash.
_CLIENT = re.compile(r"(?i)[$_]?(?:axios\w*|ky|http|\w*api|(?:api|http|rest)_?(?:client|service))")
_MAYBE_CLIENT = re.compile(r"(?i).*(?:client|requests?|httpx|session|agent|http|api).*")
#: Clients that take a function to call back. Any other call that takes one declares a route.
_CALLING_BACK = ("$", "jQuery", "request", "superagent")
_URL_KEYS = ("url", "uri", "path", "endpoint", "resource_path")
_BASE_KEYS = ("baseURL", "baseUrl", "base_url", "prefixUrl", "base_uri")
_PATH = re.compile(r"[^\s]*/[^\s]*")
_MOST_WRAPPERS = 3
_LONGEST_WRAPPER = 80


class _Asked(NamedTuple):
    kind: RequestKind
    method: str
    url: str
    #: Where the URL is given.
    at: Node
    inherited_method: str = ""


def requests_in_code(
    syntax: Syntax, urls: Urls, only: Sequence[Node] = (), *, is_test: bool = False
) -> list[Request]:
    """With `only`, no other nodes are looked at."""
    reader, nodes = _Reader(urls), only or syntax.nodes

    def of_kind(*kinds: Kind) -> list[Node]:
        return [node for node in nodes if node.kind in kinds]

    asked = [a for node in of_kind(Kind.CALL, Kind.MAP) for a in reader.asked(Bound(node))]
    asked += [a for node in of_kind(Kind.ASSIGNMENT) for a in reader.generated(node)]
    asked += [a for node in of_kind(Kind.CLASS) for a in reader.inherited(node)]
    if is_test:
        taken = {node for each in asked for node in each.at.walk()}
        paths = (node for node in nodes if node not in taken and _is_whole_path(node))
        asked += [_Asked("written", "", urls.texts(Bound(node))[0], node) for node in paths]
        # A test that declares a route of its own asks for that one.
        own = {a.text for d in syntax.of_kind(Kind.DECORATOR) for a in d.arguments[:1]}
        own |= reader.declared
        asked = [each for each in asked if each.url not in own]
    return list(dict.fromkeys(filter(None, map(_request, asked))))


def _request(asked: _Asked) -> Request | None:
    request, method = request_at(asked.at, asked.kind, asked.method), asked.inherited_method
    return with_url(request._replace(is_inherited=bool(method), inherited_method=method), asked.url)


def request_at(node: Node, kind: RequestKind, method: str) -> Request:
    column = node.start - node.syntax.offset(node.line, 0)
    width = len(node.written.partition("\n")[0].encode())
    return Request(kind, method, "", node.line, column, column + width)


def method_around(url: Node) -> str:
    """From the call that takes a URL: its name, or its `method`."""
    for call in (node for node in islice(url.ancestors(), 2) if node.kind == Kind.CALL):
        if call.child("callee") in (url, *url.ancestors()):
            break
        options = (holder.keyword("method", "turbo_method") for holder in call.walk())
        for name in (*(option.name for option in options if option), call.name):
            if verb := _verb(name):
                return verb
        if call.name.startswith(("form_", "button_to")):
            return "POST"
    return ""


class _Reader:
    def __init__(self, urls: Urls) -> None:
        self._urls = urls
        #: The paths of the calls that turned out to declare routes.
        self.declared: set[str] = set()
        self._passed_on: dict[tuple[Node, frozenset[str]], list[Node]] = {}

    def asked(self, value: Bound, room: int = _MOST_WRAPPERS) -> list[_Asked]:
        node = value.node
        if node.kind == Kind.MAP:
            return self._described(value)
        name = node.name or "".join(callee.name for callee in node.all("callee"))
        if name in ("query", "mutation") and (found := self._endpoint(value)):
            return found
        is_known = _VERB.fullmatch(name) or _FETCH.fullmatch(name) or name in _NAMED_METHODS
        given = [argument.child("value") or argument for argument in node.all("argument")[:4]]
        if not given or not (is_known or value.given or any(map(_has_path_or_verb, given))):
            return []
        return (self._wrapped(value, given, room) if room else []) or self._direct(value, name)

    def inherited(self, heir: Node) -> Iterator[_Asked]:
        """What a base class requests with this one's paths. Each is placed at the path."""
        fields = (m.child("value") for body in heir.all("body") for m in body.children)
        if not any(f and "/" in self._urls.texts(Bound(f))[0] for f in fields):
            return
        for method in self._urls.inherited(heir):
            for call in (node for node in method.node.walk() if node.kind == Kind.CALL):
                for asked in self.asked(method.at(call), 1):
                    own = (
                        n.name for n in asked.at.walk() if n.receiver and n.receiver.text in SELF
                    )
                    if member := next(filter(None, (member_of(heir, n) for n in own)), None):
                        at = member.child("value") or member
                        yield asked._replace(at=at, inherited_method=method.node.name)

    def generated(self, assignment: Node) -> Iterator[_Asked]:
        """OpenAPI Generator's clients for axios keep the path and the method in two variables."""
        url, block = assignment.child("value"), assignment.parent
        if assignment.name == "localVarPath" and url and block:
            around = next((n for n in assignment.ancestors() if n.kind == Kind.BLOCK), block)
            methods = (n.keyword("method") for n in around.walk() if n.kind == Kind.MAP)
            if verb := next((_verb(method.text) for method in methods if method), ""):
                yield _Asked("request", verb, self._urls.texts(Bound(url))[0], url)

    def _endpoint(self, call: Bound) -> list[_Asked]:
        """RTK Query's `build.query({ query: (id) => url })`, whose result may also be a map."""
        options = call.node.arguments[:1]
        function = self._urls.entry(call.at(options[0]), "query") if options else None
        result = (
            result_of(function.node) if function and function.node.kind == Kind.FUNCTION else None
        )
        if result is None:
            return []
        url, method = result.keyword("url") or result, result.keyword("method")
        verb = _verb(method.name) if method else "GET"
        texts = [text for text in self._urls.texts(Bound(url)) if re.match(r"[/\w]", text)]
        return [_Asked("request", verb, text, url) for text in texts]

    def _wrapped(self, call: Bound, given: list[Node], room: int) -> list[_Asked]:
        """What the project's function requests with the path that this call gives it."""
        is_client = _VERB.fullmatch(call.node.name) or _FETCH.fullmatch(call.node.name)
        for node in given:
            url = self._urls.entry(call.at(node), *_URL_KEYS) or call.at(node)
            texts = [t for t in self._urls.texts(url) if "/" in t or (is_client and t[:1] != "{")]
            if texts := [text for text in texts if text and not _verb(text)]:
                # Finding the function may mean inferring types, so it waits until a path is seen.
                function = self._urls.entered(call)
                if not function or function.node.end_line - function.node.line > _LONGEST_WRAPPER:
                    return []
                takers = (name for name, value in function.given.items() if _holds(node, value))
                inner = self._passing_on(function.node, frozenset(takers))
                found = [
                    asked._replace(at=url.node if url.given is call.given else node)
                    for each in inner
                    for asked in self.asked(function.at(each), room - 1)
                    if asked.kind == "request" and any(t.strip("/") in asked.url for t in texts)
                ]
                verb = _verb(call.node.name) or self._method(call, "")
                return [asked._replace(method=asked.method or verb) for asked in found]
        return []

    def _passing_on(self, function: Node, parameters: frozenset[str]) -> list[Node]:
        """A function's calls and maps that use these parameters, or variables made from them."""
        if (function, parameters) not in self._passed_on:
            nodes, names, users = list(function.walk()), set(parameters), set[Node]()
            # A variable that is assigned in a loop may be used above its assignment.
            for node in nodes * 2:
                if node.kind == Kind.NAME and node.text in names and node not in users:
                    around = [node, *takewhile(lambda n: n is not function, node.ancestors())]
                    users.update(around)
                    targets = (t for outer in around for t in outer.all("target"))
                    names.update(n.text for t in targets for n in t.walk() if n.kind == Kind.NAME)
            found = [n for n in nodes if n.kind in (Kind.CALL, Kind.MAP) and n in users]
            self._passed_on[function, parameters] = found
        return self._passed_on[function, parameters]

    def _direct(self, call: Bound, name: str) -> list[_Asked]:
        node, urls = call.node, self._urls
        receiver = node.receiver.name if node.receiver else ""
        if name == "uri" and _verb(receiver):
            name = receiver
        method = _verb(name) or _NAMED_METHODS.get(name) or ("GET" if name in _LINKS else "")
        is_fetch = _FETCH.fullmatch(name) is not None
        method = method or self._method(call, "GET" if is_fetch else "")
        if not method and not is_fetch:
            return []
        is_client = _CLIENT.fullmatch(receiver or name) is not None
        keyword = node.keyword(*_URL_KEYS)
        for given in [keyword] if keyword else node.arguments[: 1 if _verb(name) else 3]:
            url = urls.entry(call.at(given), *_URL_KEYS) or call.at(given)
            base = self._base(call)
            may_be_relative = is_fetch or _MAYBE_CLIENT.fullmatch(receiver)
            texts = [
                text
                for text in urls.texts(url)
                if re.match(r"/|\w+://|\{[^{}]*\}.*/", text)
                or (re.match(r"\w|\{.*\}\w", text) and not _verb(text) and (is_client or base))
                or (re.match(r"[\w-]+/", text) and may_be_relative)
            ]
            if texts and receiver not in _CALLING_BACK and self._takes_handler(call, given):
                self.declared.update(texts)
                return []
            # Many tests hand a made-up request for the root straight to the code that they test.
            is_made_up = "NewRequest" in name or "factory" in receiver.lower()
            if is_made_up or url.node.kind != Kind.STRING:
                texts = [text for text in texts if text.partition("?")[0] != "/"]
            if not base and "api" in receiver.lower():
                base = "{" + receiver + "}"
            if texts:
                kind: RequestKind = "link" if name in _LINKS else "request"
                at = url.node if url.node in given.walk() else given
                return [_Asked(kind, method, _under(base, text), at) for text in texts]
        return []

    def _described(self, value: Bound) -> list[_Asked]:
        """A map with a method and a URL, as generated clients write, whatever takes it."""
        node = value.node
        url, method = node.keyword(*_URL_KEYS), node.keyword("method")
        taker = node.parent.name if node.parent and node.role == "argument" else ""
        if not url or not method or _FETCH.fullmatch(taker) or _verb(taker):
            return []
        if any(item.name in ("handler", "config", "options") for item in node.all("item")):
            return []
        verbs = filter(None, map(_verb, self._urls.texts(value.at(method))))
        texts = [text for text in self._urls.texts(value.at(url)) if "/" in text]
        return [_Asked("request", verb, text, url) for verb in verbs for text in texts]

    def _method(self, call: Bound, default: str) -> str:
        """From an argument or an option. "" if options that are not known may hold one."""
        urls, arguments = self._urls, [call.at(node) for node in call.node.arguments]
        options = [urls.entry(argument, "method", "type") for argument in arguments[:3]]
        if keyword := call.node.keyword("method"):
            options.append(call.at(keyword))
        for option in filter(None, options):
            verbs = {_verb(text.strip("{}").rpartition(".")[2]) for text in urls.texts(option)}
            return verbs.pop() if len(verbs) == 1 else ""
        for held in (urls.resolved(argument).node for argument in arguments[:3]):
            is_constant = held.kind == Kind.MEMBER and "Method" in held.dotted
            if (held.kind == Kind.STRING or is_constant) and (verb := _verb(held.name)):
                return verb
        rest = [urls.resolved(argument).node for argument in arguments[1:2]]
        is_open = any(
            n.kind != Kind.MAP or Kind.SPREAD in [c.kind for c in n.children] for n in rest
        )
        return "" if is_open else default

    def _base(self, call: Bound) -> str:
        """The base URL that the client was made with, or that this call is given."""
        client = call.node.receiver or call.node.child("callee")
        made = self._urls.resolved(call.at(client)) if client else call
        for maker in (call, made) if made.node.kind == Kind.CALL else (call,):
            maps = (maker.at(node) for node in maker.node.arguments if node.kind == Kind.MAP)
            found = next(filter(None, (self._urls.entry(m, *_BASE_KEYS) for m in maps)), None)
            if keyword := maker.node.keyword(*_BASE_KEYS):
                found = maker.at(keyword)
            if found:
                return re.sub(r"^\{", "{base ", self._urls.texts(found)[0]).replace(" ", "_")
        return ""

    def _takes_handler(self, call: Bound, url: Node) -> bool:
        later: Sequence[Node] = [n for n in call.node.arguments if n.start > url.start][-1:]
        return any(self._urls.resolved(call.at(n)).node.kind == Kind.FUNCTION for n in later)


def _holds(argument: Node, value: Bound) -> bool:
    """Whether a parameter may be given an argument, or a part of it."""
    is_apart = value.node is not argument and value.node.role == "value"
    return value.node is argument or (is_apart and argument.kind != Kind.STRING)


def _verb(name: str) -> str:
    found = _VERB.fullmatch(name)
    return "" if found is None else "DELETE" if found[1].lower() == "del" else found[1].upper()


def _under(base: str, url: str) -> str:
    return (
        f"{base.rstrip('/')}/{url.lstrip('/')}" if base and not re.match(r"\w+://|\{", url) else url
    )


def _has_path_or_verb(argument: Node) -> bool:
    """A cheap test, before any name is followed."""
    nodes = islice(argument.walk(), 12) if argument.kind != Kind.FUNCTION else ()
    return any(
        n.kind == Kind.STRING and (_PATH.fullmatch(n.text) or n.text in METHODS) for n in nodes
    )


def _is_whole_path(node: Node) -> bool:
    if node.kind not in (Kind.STRING, Kind.OPERATION) or node.parent is None:
        return False
    if node.parent.kind in (Kind.STRING, Kind.OPERATION):
        return False
    first = node.children[0] if node.text == "%" and node.children else node
    return any(isinstance(piece, str) and _PATH.fullmatch(piece) for piece in first.pieces())
