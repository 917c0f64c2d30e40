"""From a Dataset and a Recipe to a Model: the one fitting path."""
