"""The language server: translates LSP to and from questions about a workspace.

URIs, 0-based lines and the editor's column unit exist only here. Document changes are applied on
the event loop as they are read, so the next question from any client sees them. Whatever waits
for the index runs on a thread.
"""
