"""What frameworks are written with. It names no framework and no language."""
