"""Imports the MCP SDK, which is the largest part of a launch."""

from importlib import import_module

from pydantic import BaseModel


def load_sdk() -> None:
    """A connection uses few of its 550 models, so each is given its validator on first use."""
    BaseModel.model_config["defer_build"] = True
    try:
        import_module("mcp")
    finally:
        BaseModel.model_config.pop("defer_build", None)
