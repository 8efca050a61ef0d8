"""What a request is."""

import re
from typing import Literal, NamedTuple

#: "written" is a path in a test that no known call takes, which serves only to choose tests.
RequestKind = Literal["request", "form", "link", "route name", "openapi", "written"]

HOLE = re.compile(r"\{[^{}]*\}")
#: A segment that often stands before all of an API's paths, and so is often part of a base URL.
BASE_SEGMENT = re.compile(r"_?api\w*|rest|v\d[\w.]*|backend")

_ORIGIN = re.compile(r"(?:(?:https?|wss?|\{[^{}]*\}):?)?//(?:.*[^/]@)?([^/]*)")
_OWN_HOST = re.compile(r"[\w-]*|[\d.]+|\[::1\]|.*\{.*|.*\.(localhost|test|local)|www\.example\.com")
#: An unknown start with another name, such as `page.url`, may hold any number of segments.
_BASE_NAME = re.compile(
    r"(?i:base|host|api|server|origin|prefix|root|endpoint|addr|config|env|backend|site|service)"
    r"|UR[LI]\}|\{(?:self\.|this\.)?ur[li]\}"
)
_LEADING_HOLES = re.compile(r"(?:\{[^{}]*\}:?)+")
_LONGEST = 300


class Request(NamedTuple):
    """The position is that of the URL or the name, as far as its first line goes."""

    kind: RequestKind
    #: "" if it is not known.
    method: str
    #: From its first slash, with `{name}` for each part that is not known. "" with `label`.
    path: str
    line: int
    column: int
    end_column: int
    #: The route's name, if it is asked for by that.
    label: str = ""
    #: What stands before the path and is not known, such as `settings.API_URL`.
    base: str = ""
    #: Given only if it cannot be the project's own.
    host: str = ""
    #: A base class makes it with this class's path, whether or not anything has it do so.
    is_inherited: bool = False
    #: The base class's method that does so.
    inherited_method: str = ""

    @property
    def name(self) -> str:
        return self.label or f"{self.method} {self.host}{self.path}".lstrip()


def with_url(request: Request, url: str) -> Request | None:
    """None if the URL says too little, as that of a wrapper's own request does."""
    url, base, host = re.split(r"[?#]", url.strip())[0], "", ""
    if origin := _ORIGIN.match(url):
        name = re.sub(r":\d+$", "", origin[1])
        url, host = url[origin.end() :], "" if _OWN_HOST.fullmatch(name) else name
        base = origin[1] if origin[1].endswith("}") else ""
    elif leading := _LEADING_HOLES.match(url):
        url, base = url[leading.end() :], leading[0]
        if not _BASE_NAME.search(base) and request.kind != "written":
            return None
    if not url or len(url) > _LONGEST or re.search(r"[\s<>\\^|]|^\.|^\w+:", url):
        return None
    path = re.sub(r"/+", "/", f"/{url}")
    words = [word for word in HOLE.sub("", path).lower().split("/") if word]
    if "{" in path and all(map(BASE_SEGMENT.fullmatch, words)):
        return None
    return request._replace(path=path, base=re.sub(r"[{}]", "", base), host=host)
