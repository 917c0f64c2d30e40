"""Animations: sweeps of C and γ, and the steps of SMO."""
