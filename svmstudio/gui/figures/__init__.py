"""Plots as files: always on white, at any size, as PNG or as vectors."""
