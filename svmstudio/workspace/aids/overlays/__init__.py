"""What is drawn over the canvas to explain a fit. `overlaying` keeps it all up to date."""
