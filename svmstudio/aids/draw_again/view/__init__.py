"""The widgets of Draw again and the learning curve."""
