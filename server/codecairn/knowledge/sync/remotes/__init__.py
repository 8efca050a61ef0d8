"""Stores of knowledge files: GitHub releases, Azure containers and folders.

Each lists, downloads and conditionally replaces files, and knows nothing of what is in them. No
error or label holds a credential. The HTTP libraries are imported on first use.
"""
