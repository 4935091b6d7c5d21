"""The commands that need the network or the extractor."""
