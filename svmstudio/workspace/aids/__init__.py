"""Teaching aids without Qt: what is switched on, and what there is to draw for it."""
