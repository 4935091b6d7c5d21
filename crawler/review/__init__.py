"""The `review` command: pages beside their originals, in a browser."""
