"""The commands, the crawl loop, and all code that uses the network."""
