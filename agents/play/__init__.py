"""Interfaces for a person to play a match."""
