"""The Lift page of the drawer."""
