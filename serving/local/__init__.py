"""Scorers that run in this process."""
