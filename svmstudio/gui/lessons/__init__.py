"""Lessons and presentations on screen."""
