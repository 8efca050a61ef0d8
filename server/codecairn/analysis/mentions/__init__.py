"""Where a name is written that no link explains.

`occurrences` finds a name as a whole word in one text. `unexplained` keeps those that the graph
does not account for, and `mentions_of` gathers them for one definition, likeliest first.
"""
