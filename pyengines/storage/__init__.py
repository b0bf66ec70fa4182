"""Stored files: their envelope, and writes that a crash cannot leave half done."""
