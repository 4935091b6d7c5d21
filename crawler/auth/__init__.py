"""Credentials, cookies and signing in."""
