"""The live symbol table: it takes in changes, resolves what they affect and saves itself.

After any sequence of changes the graph equals the one that a fresh build would give.
"""
