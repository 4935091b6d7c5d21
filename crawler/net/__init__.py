"""HTTP: requests, politeness, guards and outages."""
