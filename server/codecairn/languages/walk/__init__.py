"""The kit for a language whose syntax tree is walked by hand."""
