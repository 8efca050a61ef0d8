"""Reads the routes and mounts that a framework's data describes."""

from codecairn.facts.syntax import Kind
from codecairn.frameworks.kit.framework import Framework, Route
from codecairn.frameworks.kit.handlers import Handler, handler_of, method_of
from codecairn.frameworks.kit.routing import METHODS, Routing
from codecairn.frameworks.kit.sources import Source
from codecairn.frameworks.kit.values import Call, Value


def read_declared(routing: Routing, framework: Framework, source: Source) -> None:
    routers = routing.routers(source)
    for call in source.calls({mount.call for mount in framework.mounts}):
        for mount in framework.mounts:
            if (child := routers.mounted_by(mount, call)) is not None:
                given = mount.prefix(call) if mount.prefix else Value(source)
                prefix = given.path() if framework.strict_slashes else given.path().rstrip("/")
                replaces = mount.replaces and bool(given)
                routing.mount(routers.under(call).key, prefix, child, replaces=replaces)
    decorators = source.decorators({route.call for route in framework.routes if not route.handler})
    calls = source.calls({route.call for route in framework.routes if route.handler})
    for call in (*decorators, *calls):
        is_call = call.node.kind == Kind.CALL
        for route in framework.routes:
            if route.call == call.name and call.receiver and bool(route.handler) == is_call:
                _add(routing, framework, route, call)


def _add(routing: Routing, framework: Framework, route: Route, call: Call) -> None:
    given = route.path(call) if route.path else None
    target = route.handler(call) if route.handler else None
    if (given is not None and not given) or (
        target is not None and (not target or target == given)
    ):
        return
    # A call whose whole path is unknown is a helper's, which adds whatever route it is given.
    items = given.items() if given else []
    paths = [item.path() for item in items if target is None or item.text() is not None]
    if given and not paths:
        return
    routers = routing.routers(call.source)
    router = routers.under(call)
    known = routers.framework_of(router.library or call.library) if framework.library else framework
    if known not in (framework, None) or not (known or framework.guess):
        return
    handler = call.owner if target is None else handler_of(target, call.owner)
    if known is None:
        paths = [path for path in paths if path.startswith(("/", "*"))]
        if (given and not paths) or not (framework.guess and framework.guess(call, handler)):
            return
    name = framework.name if known or framework.name in call.source.file.text.lower() else ""
    label = framework.label(call, handler) if framework.label else ""
    for method, answer in _answers(routing, route, call, handler).items():
        for path in paths or [""]:
            shown = path if framework.strict_slashes else path.rstrip("/")
            routing.add(name, call, router.key, [method], shown, answer, label=label)


def _answers(routing: Routing, route: Route, call: Call, handler: Handler) -> dict[str, Handler]:
    """By method. A class answers with its methods of those names."""
    members = {method: method_of(routing.sources, handler, method.lower()) for method in METHODS}
    methods = (route.methods(call).names() if route.methods else []) or [route.method]
    if methods == [""]:
        methods = [method for method in METHODS if members[method]] or ["GET"]
    return {method: members.get(method.upper()) or handler for method in methods}
