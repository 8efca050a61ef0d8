"""Answers to questions about a graph: search, source, impact, flow, map and diff.

Everything here reads a `Graph` that the caller holds still, and knows no protocol. What is worked
out ahead of a question is made on first use and then follows the graph file by file.
"""
