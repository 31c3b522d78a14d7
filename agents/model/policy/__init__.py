"""The network that plays: its inputs, its PyTorch module and its compiled pass."""
