"""The trained player: its networks, their inputs, and the files that hold their weights."""
