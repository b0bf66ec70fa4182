"""Engines as processes: starting, pinning, talking to and ending them."""
