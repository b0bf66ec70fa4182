"""What the games show: tallies, Elo, sequential tests and ratings."""
