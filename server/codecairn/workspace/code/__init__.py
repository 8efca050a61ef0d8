"""Questions about code. `api.Code` is the way in, and each answer is a frozen value.

An answer joins what `analysis` finds with the memos that bear on it and the index's notes.
Cutting it to a size that suits an agent is left to `tools`.
"""
