"""The timeline: one HTML file that needs no network, and treats every memo as text."""

from codecairn.memory.timeline.browser import show
from codecairn.memory.timeline.page import write

__all__ = ["show", "write"]
