"""Taking in what MPM-Coding left, and our own exports."""
