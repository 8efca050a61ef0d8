"""What a change to one definition touches."""
