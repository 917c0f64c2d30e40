"""The widgets of the Points page."""
