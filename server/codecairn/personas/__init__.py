"""Personas: named tones of voice for an agent.

A persona changes wording only, never code or facts, and its instruction says so.
"""
