"""Learns the template of a manual from a sample of its pages."""
