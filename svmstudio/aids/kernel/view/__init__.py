"""The widgets of the Kernel page."""
