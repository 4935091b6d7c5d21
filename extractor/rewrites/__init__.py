"""Rewrites that apply to any site, with one module for each construct."""
