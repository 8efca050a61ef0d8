"""The index on disk. It is a cache, and is rebuilt when it does not fit."""
