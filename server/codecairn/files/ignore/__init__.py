"""Which paths belong to a project."""
