"""What the Lift page shows, free of any toolkit."""
