"""The product as a typed, synchronous, thread-safe API that knows no protocol.

MCP, LSP and the command line are three translations of it.
"""
