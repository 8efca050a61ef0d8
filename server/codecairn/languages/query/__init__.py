"""The kit for a language that is described by a tree-sitter query."""
