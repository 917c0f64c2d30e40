"""The Notation page."""
