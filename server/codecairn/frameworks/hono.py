"""Hono."""

from codecairn.frameworks.express import HINTS, VERB_ROUTES, last_handler
from codecairn.frameworks.kit.framework import Framework, Mount, Route, argument

HONO = Framework(
    name="hono",
    family="typescript",
    hints=(*HINTS, "Hono"),
    library="hono",
    groups=("basePath",),
    mounts=[Mount("route", router=argument(1), prefix=argument(0))],
    routes=[*VERB_ROUTES, Route("on", argument(1), last_handler, methods=argument(0))],
)
