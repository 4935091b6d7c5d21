"""Turns blocks into Pandoc's nodes, for each flavour."""
