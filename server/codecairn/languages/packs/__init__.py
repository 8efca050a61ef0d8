"""Each module here that has `PACKS` is found by the registry; nothing else needs to change."""
