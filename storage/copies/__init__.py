"""Finds the pages that are copies of others, so that each is saved once."""
