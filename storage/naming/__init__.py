"""Chooses the name and the folder of each page's file."""
