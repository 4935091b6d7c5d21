"""HTML in, Markdown out, with no network and no database."""
