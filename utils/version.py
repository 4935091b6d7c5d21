"""The release number."""

VERSION = "2.0.0"
