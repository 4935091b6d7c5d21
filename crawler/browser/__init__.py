"""Rendering: the adapter protocol, and Playwright behind it."""
