"""What a page says about itself, apart from its content."""
