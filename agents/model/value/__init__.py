"""What a position is worth, with both hands seen: for training and for the search."""
