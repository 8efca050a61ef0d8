"""The order in which to read code: what runs from a definition, what leads to it, what it touches.

Every step is a link that the index holds, with its confidence. Nothing is run, so a trace shows
what may happen, and takes both arms of every branch.
"""
