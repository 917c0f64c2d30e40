"""The plot: its items, its tools and the strips around it."""
