"""What matches show, with honest intervals."""
