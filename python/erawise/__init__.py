"""Starts the erawise CLI, which is a Node program. There is no Python API."""
