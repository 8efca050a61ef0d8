"""A live code index and project memory for coding agents, over MCP and LSP.

The supported interfaces are the command line, the MCP tools and the language server. Of the
Python modules, only `__version__` is exported.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
