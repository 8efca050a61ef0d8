"""The processes that parse and resolve. They import neither pygls nor the MCP SDK."""
