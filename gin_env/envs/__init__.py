"""The PettingZoo, Gymnasium and batched adapters, and what they share."""
