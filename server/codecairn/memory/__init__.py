"""What people and agents wrote about the code, kept attached to it. `api.Memory` is the way in.

A revision adds a version, and only erasing deletes any. A memo's state is worked out for the
present checkout and never stored. An anchor that cannot be followed with confidence is reported
as gone, not attached to a guess. The memory works without the index, and then says so.
"""
