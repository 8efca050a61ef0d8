"""What has changed since a baseline, and which calls that has broken.

Untouched code is never flagged: a call is broken only if it fitted the old definition.
"""
