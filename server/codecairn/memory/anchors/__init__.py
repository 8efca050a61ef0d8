"""Anchors tie a memo to code: they attach to it, follow it when it moves, and notice edits.

A wrong attachment is worse than none, so an anchor that cannot be followed is reported as gone.
"""
