"""Writes the files of the vault, and reads them back."""
