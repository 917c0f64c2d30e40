"""The widgets of the Derivation page."""
