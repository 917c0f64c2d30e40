"""Try your own line."""
