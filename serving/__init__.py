"""Scorers for each transport, and the embedded server."""
