"""Memos in SQLite. What people wrote is migrated after a backup, and never rebuilt."""
