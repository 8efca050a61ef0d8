"""The definitions, routes and templates that nothing uses.

A link is a use, and so is any word that no link explains: a missed link must never make code look
unused. `definitions` says what is judged, `uses` reads what each part of the project names,
`outside` knows what is used without being named, `doubts` why that may be so of the rest, and
`report` follows the uses.
"""
