"""The widgets of the user's own line."""
