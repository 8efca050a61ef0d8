"""The tools, each declared once for MCP, the command line and the reference.

`project`, `code`, `memory`, `knowledge` and `persona` are the toolsets. The other modules are
the framework: a call through `calling.call_tool` gives a result that fits its schema and its
size, or a `CodecairnError`.
"""
