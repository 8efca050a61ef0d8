"""What people and agents wrote about the code, kept attached to it.

Nothing written is ever deleted: a revision adds a version. A memo's state is worked out for the
present checkout and never stored. An anchor that cannot be followed with confidence is reported
as gone, not attached to a guess. This package reads a graph that it is given, and never waits
for the index.
"""
