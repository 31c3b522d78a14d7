"""The algorithm: collect decisions, estimate advantages, and improve the policy."""
