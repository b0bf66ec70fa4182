"""HATETRIS in the `pyengines` command."""
