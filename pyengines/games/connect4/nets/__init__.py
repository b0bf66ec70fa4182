"""Connect4's opening book, and alpha4's pair of nets."""
