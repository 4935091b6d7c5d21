"""Files that the exports fill in or copy."""
