"""Which words change when a definition is renamed, and whether that is safe. Nothing is written.

`family` gathers the definitions that must keep one name, and `places` judges each place where the
name is written. `trial` indexes the edited texts and judges the new name in the same way: every
edit must still mean the definition, and nothing else may have come to.
"""
