"""Documentation that a script draws, made into an ordinary page."""
