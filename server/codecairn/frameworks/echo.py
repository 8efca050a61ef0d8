"""Echo. A route's middleware comes after its handler."""

from codecairn.frameworks.kit.framework import Framework, Route, argument, by_verb
from codecairn.frameworks.kit.routing import METHODS
from codecairn.frameworks.net_http import HINTS

ECHO = Framework(
    name="echo",
    family="go",
    hints=HINTS,
    library="labstack/echo",
    groups=("Group",),
    routes=[
        *by_verb((*METHODS, "Any"), argument(0), argument(1)),
        Route("Match", argument(1), argument(2), methods=argument(0)),
    ],
    strict_slashes=True,
)
