"""The Points page."""
