"""Rewrites that infer markup from an element's style, such as bold or code."""
