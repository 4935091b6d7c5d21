"""Visits one task's URL. A visit reads the database and never writes it."""
