"""Turns a grammar's tree into the tree of `facts.syntax`, by a table that each pack gives."""
