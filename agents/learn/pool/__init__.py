"""The opponents of training: the policy itself, its snapshots, any agents, and styled rivals."""
