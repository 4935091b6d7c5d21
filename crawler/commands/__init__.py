"""The command line, and the code of each command."""
