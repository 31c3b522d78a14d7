"""Doors for researchers: datasets, compiled rollouts, and a seat at OpenSpiel's table."""
