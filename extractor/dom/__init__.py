"""Tools for parsing, querying and editing an HTML tree."""
