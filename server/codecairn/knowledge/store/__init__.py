"""Knowledge in SQLite: the files that teams share, and the database that merges them."""
