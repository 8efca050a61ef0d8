"""Whether two versions of some code are the same, apart from comments and layout.

Code is compared by its syntax tree. Everything in the tree counts, unless the language's `Layout`
says that a formatter may change it. So a gap in a `Layout` reports an edit too many, and never
hides one.
"""
