"""Finding the content of a page whose markup nobody has described."""
