"""Connect4's own recipes: alpha4, and building the opening book."""
