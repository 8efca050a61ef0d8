"""Laying a build or a recorded change over a knowledge file that others share."""
