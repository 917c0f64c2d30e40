"""The widgets of the Notation page."""
