"""Plain values and errors. Nothing here reads a project or knows a protocol.

`errors` and `home` import only the standard library, because the relay uses them.
"""
