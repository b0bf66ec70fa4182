#!/usr/bin/env python3
"""Builds Connect4's opening book."""

from pyengines.games.connect4.training.book import main

if __name__ == "__main__":
    main()
