"""The timeline: one HTML file that needs no network, and treats every memo as text."""

from codecairn.memory.timeline.browser import show
from codecairn.memory.timeline.page import FILE_NAME, write

__all__ = ["FILE_NAME", "show", "write"]
