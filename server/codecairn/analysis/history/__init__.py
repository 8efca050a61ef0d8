"""Why code is as it is, from git: the commits that changed a definition, and their messages.

Nothing here reads the graph, so none of it holds up other questions.
"""
