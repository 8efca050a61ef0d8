"""What an editor asks of a project, in the index's own units and free of any protocol.

Paths are relative to a root, lines count from 1 and columns count UTF-8 bytes from 0. Functions
that take a graph or a view are called inside `Index.fresh`.
"""
