"""Training the search's two networks, and using one of them to look ahead."""
