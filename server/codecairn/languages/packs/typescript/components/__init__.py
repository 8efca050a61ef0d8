"""Vue, Svelte and Astro files: scripts, and markup with code in it.

The file is the definition `default`. Its props and events are symbols, to which the attributes of
its tag link in other files.
"""
