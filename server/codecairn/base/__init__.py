"""Errors, paging, the per-user folder and SQLite. Nothing here reads a project.

`errors` and `home` import only the standard library, because the relay uses them.
"""
