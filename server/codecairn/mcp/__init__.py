"""Translates MCP, in both its eras, to and from the tools. The only user of the MCP SDK."""
