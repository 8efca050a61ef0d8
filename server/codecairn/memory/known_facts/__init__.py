"""Known facts: the few standing rules in `known-facts.md`, and the code that they cover."""
