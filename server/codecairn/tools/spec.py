"""How a tool is declared: once, as data, for MCP, the command line and the reference alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from codecairn.base.errors import CodecairnError
from codecairn.base.results import Result
from codecairn.workspace.session import Session

Toolset = Literal["project", "code", "memory", "knowledge", "persona"]

#: As `Meta(extra=...)` on a number: 0 or less means the default, and is not clamped.
ZERO_IS_DEFAULT = {"zero_is_default": True}
#: The characters that a toolset's `instructions(session)` may add to the server's instructions.
INSTRUCTIONS_ROOM = 500


class Arguments(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A tool's arguments. Subclasses repeat `frozen=True, kw_only=True`.

    Fields are `Annotated[T, Meta(description=..., ge=..., le=...)]`, where T is str, int, float,
    bool, a Literal of strings, or a list of strings or of flat structs. `T | None = None` is for
    an argument whose absence differs from its empty value; the schema still shows plain T.
    """


A = TypeVar("A", bound=Arguments)
R = TypeVar("R", bound=Result)


@dataclass(frozen=True, kw_only=True)
class Tool(Generic[A, R]):
    name: str
    toolset: Toolset
    description: str
    arguments: type[A]
    result: type[R]
    run: Callable[[Session, A], R]
    errors: tuple[type[CodecairnError], ...] = ()
    #: The result's lists that may be cut to fit. `offset` pages the one that the `section`
    #: argument names, else the first. `run` applies `limit` and `offset` and sets `next_offset`.
    sections: tuple[str, ...] = ()
    read_only: bool = True
    destructive: bool = False
    idempotent: bool = True
    open_world: bool = False
    listed: bool = True


@dataclass(frozen=True, kw_only=True)
class PromptArgument:
    name: str
    description: str
    required: bool = False


@dataclass(frozen=True, kw_only=True)
class Prompt:
    """A text that the user can ask for by name. A toolset's `prompts(session)` lists them."""

    name: str
    description: str
    #: Given the arguments that the client sent, the required ones among them.
    render: Callable[[Mapping[str, str]], str]
    title: str = ""
    arguments: tuple[PromptArgument, ...] = ()
