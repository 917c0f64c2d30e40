"""The widgets of the overlays."""
