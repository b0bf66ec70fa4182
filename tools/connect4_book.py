#!/usr/bin/env python3
"""Builds Connect4's opening book."""

from pyengines.training.connect4_book import main

if __name__ == "__main__":
    main()
