"""Facts that can be read off source code, in any language, with no model and no key.

A fact quotes the code or its documentation and infers little. Its confidence says which: 0.95
for what a declaration states, 0.9 for a statement read with the conditions around it, 0.8 for
what a comment claims. Nothing here runs for a code question or during indexing.
"""
