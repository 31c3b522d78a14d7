"""Compiled rule-based players."""
