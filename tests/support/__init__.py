"""A loopback server, and the command line as a user runs it."""
