"""Gradient descent: the window of records, the losses, and the optimisers."""
