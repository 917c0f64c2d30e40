"""A lesson or a scene as one web page, recorded from the window's own parts."""
