"""A team's knowledge base: facts about many repos, from files, remote stores and the open project.

A source file is never altered and never trusted, and one that fails costs only its own facts.
Credentials stay in the settings of one connection. This package knows nothing of connections or
protocols, and code questions never pass through it.
"""
