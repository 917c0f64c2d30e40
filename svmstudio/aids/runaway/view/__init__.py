"""The widgets of a run without a penalty."""
