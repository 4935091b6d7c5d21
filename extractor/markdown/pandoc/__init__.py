"""Runs Pandoc, with the Lua scripts that control its Markdown writer."""
