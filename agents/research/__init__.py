"""Tools for research: datasets, compiled rollouts, and any agent as an OpenSpiel bot."""
