"""Settings and translations: where each key is set, and where it is read."""
