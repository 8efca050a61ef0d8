"""A diff's findings in the formats that code review and CI read."""
