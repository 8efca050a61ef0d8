"""From a place in a file to the definition named there, and from a definition to its uses.

Paths are relative to a root, lines count from 1 and columns count UTF-8 bytes from 0.
"""
