"""What a fit shows about the mathematics, as numbers for the teaching aids."""
