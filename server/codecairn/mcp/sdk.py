"""Imports the part of the MCP SDK that serves a stream. All of it would take most of a launch.

Nothing is taken away: whatever is put off here is imported or built when it is first used.
"""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any

import pydantic

_NEEDED = ("mcp.types", "mcp.server.lowlevel", "mcp.server.stdio")
#: Their `__init__` imports the clients and the high-level server.
_PACKAGES = ("mcp", "mcp.server")
#: What the low-level server imports only to serve HTTP.
_FOR_HTTP = (
    "starlette",
    "mcp.server.auth",
    "mcp.server.streamable_http",
    "mcp.server.transport_security",
)

log = logging.getLogger(__name__)

_lock = threading.Lock()


def load_sdk() -> None:
    with _lock:
        if "mcp" in sys.modules:
            return
        try:
            with _validators_put_off(), _http_put_off():
                for package in _PACKAGES:
                    _open_package(package)
                for module in _NEEDED:
                    import_module(module)
        except Exception:
            log.warning("this release of the MCP SDK is imported whole", exc_info=True)
            for name in [name for name in sys.modules.copy() if name.partition(".")[0] == "mcp"]:
                del sys.modules[name]
            import_module("mcp")


def _open_package(name: str) -> None:
    """Its modules can then be imported. Its `__init__` runs when one of its names is wanted."""
    spec = find_spec(name)
    assert spec is not None
    package = sys.modules[name] = module_from_spec(spec)

    def initialise(wanted: str) -> Any:
        if wanted.startswith("__") and wanted != "__all__":
            raise AttributeError(wanted)
        assert spec.loader is not None
        del vars(package)["__getattr__"]
        spec.loader.exec_module(package)
        return getattr(package, wanted)

    vars(package)["__getattr__"] = initialise
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, package)


@contextmanager
def _validators_put_off() -> Iterator[None]:
    """A connection uses few of the SDK's 550 models, and one of its adapters."""
    adapter = pydantic.TypeAdapter
    build = adapter.__init__

    def put_off(self: Any, kind: Any, **options: Any) -> None:
        # A model may have no configuration but its own.
        if not isinstance(kind, type):
            options.setdefault("config", pydantic.ConfigDict(defer_build=True))
        build(self, kind, **options)

    pydantic.BaseModel.model_config["defer_build"] = True
    adapter.__init__ = put_off  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        adapter.__init__ = build  # type: ignore[method-assign]
        del pydantic.BaseModel.model_config["defer_build"]


@contextmanager
def _http_put_off() -> Iterator[None]:
    importer = _StandInImporter()
    sys.meta_path.insert(0, importer)
    try:
        yield
    finally:
        # A new list, as another thread may be going through this one.
        sys.meta_path = [finder for finder in sys.meta_path if finder is not importer]
        for name in reversed(importer.imported):
            del sys.modules[name]
            parent, _, child = name.rpartition(".")
            with suppress(KeyError):
                del vars(sys.modules[parent])[child]


class _StandInImporter:
    """Gives each module of `_FOR_HTTP` as one whose every name is a `_StandIn`."""

    def __init__(self) -> None:
        self.imported: list[str] = []

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if name.startswith(_FOR_HTTP) else None

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind of module will do."""

    def exec_module(self, module: ModuleType) -> None:
        self.imported.append(module.__name__)
        vars(module)["__getattr__"] = partial(_StandIn, module.__name__)


class _StandIn:
    """Imports the real class or function when it is called, or asked for an attribute."""

    def __init__(self, module: str, name: str) -> None:
        if name.startswith("__"):
            raise AttributeError(name)
        self._module, self._name = module, name

    def __call__(self, *arguments: object, **options: object) -> Any:
        return self._real()(*arguments, **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real(), name)

    def _real(self) -> Any:
        return getattr(import_module(self._module), self._name)
