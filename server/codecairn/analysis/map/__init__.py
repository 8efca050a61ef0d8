"""A project at a glance: its folders, its main packages and its central definitions."""
