"""The widgets of the Feature space page."""
