"""The panels beside the canvas. Each watches the Workspace and knows no other."""
