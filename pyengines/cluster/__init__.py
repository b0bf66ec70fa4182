"""Training across machines, on Ray."""
