"""Everything that touches the network, and the loop that drives it."""
