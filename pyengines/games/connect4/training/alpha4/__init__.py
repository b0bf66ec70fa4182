"""Connect4's AlphaGo-style recipe: a policy by REINFORCE, then a value net from its games."""
