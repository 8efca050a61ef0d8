"""One module for each build system. Each has an `ECOSYSTEMS` tuple."""
