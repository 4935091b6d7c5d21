"""Browser steps written in YAML."""
