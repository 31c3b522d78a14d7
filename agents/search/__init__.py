"""Sampling the hidden cards, the values of moves, and the agent that searches."""
