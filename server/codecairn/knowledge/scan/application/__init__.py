"""Facts that take several files to tell: endpoints, settings, models, jobs and requests."""
