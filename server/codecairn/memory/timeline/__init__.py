"""The timeline: one HTML file that needs no network, and treats every memo as text."""

from codecairn.memory.timeline.browser import show
from codecairn.memory.timeline.page import page_of, write

__all__ = ["page_of", "show", "write"]
