"""What one file says, and what links are: the values that the layers pass to each other."""
