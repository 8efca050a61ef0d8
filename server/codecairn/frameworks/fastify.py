"""Fastify."""

from codecairn.frameworks.express import ALL_VERBS, HINTS, last_handler
from codecairn.frameworks.kit.framework import Framework, Mount, Route, argument, by_verb, option
from codecairn.frameworks.kit.values import Call, Value


def _handler(call: Call) -> Value:
    """It comes last, or is among the options."""
    return call.argument(-1).field("handler") or last_handler(call)


FASTIFY = Framework(
    name="fastify",
    family="typescript",
    hints=(*HINTS, r"\.register\(", r"\.route\("),
    library="fastify",
    guess=lambda call, handler: call.receiver.written == "fastify",
    chained=("withTypeProvider",),
    mounts=[Mount("register", argument(0), option(1, "prefix"), is_function=True)],
    routes=[
        *by_verb(ALL_VERBS, argument(0), _handler),
        Route("route", option(0, "url", "path"), option(0, "handler"), methods=option(0, "method")),
    ],
)
