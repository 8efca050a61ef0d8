"""After an edit of a large file, only the definitions that changed are parsed and walked again.

The facts are byte for byte those that reading the whole file gives. `pieces` is what is noted to
make that possible, `unchanged` finds the pieces in the new text, `walking` notes them, and
`copying` takes over their facts.
"""
