"""From one file's text to its facts: one extractor, and one pack for each language.

Extraction sees no other file, and only the readers of keys are told the path. Broken syntax gives
partial facts, not an exception.
"""
