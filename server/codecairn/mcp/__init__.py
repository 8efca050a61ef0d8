"""Translates MCP, in both its eras, to and from the tools. The only user of the MCP SDK."""

from pydantic import BaseModel

# The SDK defines some hundreds of models, of which a server uses a few. Building each one's
# validator on first use takes a third off the time that it needs to import.
BaseModel.model_config["defer_build"] = True
