"""Registers codecairn with agent clients, and checks an installation.

An edit touches only our own entry in a client's file, after a backup. A file that cannot be parsed
is never written. No command that a client's file names is ever run: it may be a stranger's.
"""
