"""From names and types to definitions, for every language.

The resolver reads other files only through `Lookup`, which notes each key asked for, misses
included. It asks a pack about traits and never tests a language's name. A file's edges depend on
the files present and never on the order in which they arrived or were resolved.
"""
