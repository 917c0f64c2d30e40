"""Checking exercises from saved state, and marking a folder of them."""
