"""A project's files as they are on disk: its root, settings, encodings, git and changes.

Paths are relative to the root and use "/". Nothing here reads outside the project on a user's
word, runs the project's code or knows a programming language. Importing the package loads
nothing, because parse workers and the relay use single modules of it.
"""
