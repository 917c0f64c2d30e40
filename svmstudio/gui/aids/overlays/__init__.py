"""The notes and controls of the canvas's overlays."""
