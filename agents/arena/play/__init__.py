"""Playing matches: the referee, and the processes that share the work."""
