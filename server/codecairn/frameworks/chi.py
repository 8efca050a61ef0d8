"""chi, and Fiber, which is written like it."""

from dataclasses import replace

from codecairn.frameworks.kit.framework import Framework, Mount, argument, by_verb
from codecairn.frameworks.kit.handlers import is_function
from codecairn.frameworks.kit.routing import METHODS
from codecairn.frameworks.net_http import HINTS

CHI = Framework(
    name="chi",
    family="go",
    hints=HINTS,
    library="go-chi",
    # `Get` and `Post` are also what clients and maps have.
    guess=lambda call, handler: is_function(handler),
    chained=("With",),
    mounts=[
        Mount("Mount", router=argument(1), prefix=argument(0)),
        Mount("Route", router=argument(1), prefix=argument(0), is_function=True),
        Mount("Group", router=argument(0), is_function=True),
    ],
    routes=by_verb((*map(str.title, METHODS), "All"), argument(0), argument(-1)),
    strict_slashes=True,
)
FIBER = replace(CHI, name="fiber", library="gofiber", guess=None)
