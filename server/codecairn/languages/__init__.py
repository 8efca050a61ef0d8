"""From one file's text to its facts: one extractor, and one pack for each language.

Extraction sees no other file and no path. Broken syntax gives partial facts, not an exception.
"""
