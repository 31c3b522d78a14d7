"""The trainers of the search's two networks."""
