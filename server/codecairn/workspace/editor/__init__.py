"""An editor's questions that need more than the index: memos, knowledge, and git's HEAD.

Functions that take a graph or a view are called inside `Index.fresh`.
"""
