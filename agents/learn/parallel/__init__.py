"""A run's processes: starting them, sharing gradients, and stopping."""
