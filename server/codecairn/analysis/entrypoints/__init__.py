"""Where a program is entered: HTTP routes, console commands and `main` functions.

They are read from the facts of the index. A path that is computed at run time is not known.
"""

from codecairn.analysis.entrypoints.catalogue import entry_points
from codecairn.analysis.entrypoints.reach import EntryRow, entry_rows, reaching
from codecairn.frameworks.kit.entries import EntryPoint

__all__ = ["EntryPoint", "EntryRow", "entry_points", "entry_rows", "reaching"]
