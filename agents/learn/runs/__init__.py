"""A run: its plan, its loop and its files."""
