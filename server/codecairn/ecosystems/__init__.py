"""Build systems: what their manifests say, where they put modules, and how they run tests.

Each is one module in `systems`, which `registry` finds. Nothing here opens a file or runs a
program: a manifest's text is handed in, and commands are handed back as text.
"""
