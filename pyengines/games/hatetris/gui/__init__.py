"""HATETRIS in the window."""
