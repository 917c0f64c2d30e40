"""The widgets of the Loss page."""
