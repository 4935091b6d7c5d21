"""Timing the product on loopback: python -m benchmarks --help."""
