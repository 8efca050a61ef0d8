"""Imports the MCP SDK in half the time, which is most of what a launch costs."""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec

from pydantic import BaseModel

_PACKAGES = ("mcp", "mcp.server")
_USED = ("mcp.types", "mcp.server.lowlevel.server", "mcp.server.stdio")


def load() -> None:
    # The SDK defines some hundreds of models, of which a server uses a few.
    BaseModel.model_config["defer_build"] = True
    if "mcp" in sys.modules:
        return
    try:
        for package in _PACKAGES:
            _defer(package)
        for module in _USED:
            import_module(module)
    except (ImportError, AttributeError):
        # This release of the SDK needs its own order of imports.
        for name in [name for name in sys.modules if name.partition(".")[0] == "mcp"]:
            del sys.modules[name]


def _defer(name: str) -> None:
    """Run a package's `__init__`, which imports the clients too, only once it is needed."""
    spec = find_spec(name)
    if spec is None or (loader := spec.loader) is None:
        raise ImportError(name)
    package = sys.modules[name] = module_from_spec(spec)

    def load_and_get(attribute: str) -> object:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = load_and_get
    parent, _, own = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own, package)
